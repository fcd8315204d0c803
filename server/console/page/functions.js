// What a name in a program may mean: the functions of /v1/ops, and the stored arrays.
import { call } from "./api.js";
import { shapeText } from "./words.js";

const METHOD = "ndarray.";
const NUMPY = /^(?:np|cp|numpy|cupy)\./;

// Entries are { name, signature, help }. A method's name is its own after a dot.
let functions = new Map();
let stored = [];

function entriesOf(op) {
  return [op.name, ...op.aliases].map((full) => {
    const isMethod = full.startsWith(METHOD);
    const name = isMethod ? full.slice(METHOD.length - 1) : full;
    // A method's first parameter is its array.
    const parameters = isMethod
      ? op.parameters.replace(/^[^,]*(?:, \/)?(?:, )?/, "")
      : op.parameters;
    const isAttribute = isMethod && op.traits.includes("attribute");
    return { name, signature: isAttribute ? name : `${name}(${parameters})`, help: op.help };
  });
}

export async function loadFunctions() {
  if (functions.size > 0) return;
  const { ops } = await call("GET", "v1/ops");
  functions = new Map(ops.flatMap(entriesOf).map((entry) => [entry.name, entry]));
}

export const allFunctions = () => [...functions.values()];

export function offerNames(arrays) {
  stored = arrays
    .filter((array) => array.name)
    .map(({ name, dtype, shape }) => ({
      name,
      signature: name,
      help: `A stored array: ${dtype} ${shapeText(shape)}.`,
    }));
}

const asMethod = (name) => (name.includes(".") ? name.slice(name.lastIndexOf(".")) : null);

export function findFunction(name) {
  return functions.get(name.replace(NUMPY, "")) ?? functions.get(asMethod(name));
}

// The entries that could finish a dotted name, each with the `rest` that it adds. `locals` are the
// program's own names.
export function finishName(typed, locals) {
  const bare = typed.replace(NUMPY, "");
  const finishing = (start, entries) =>
    entries
      .filter(({ name }) => name.startsWith(start) && (start !== "" || name[0] !== "."))
      .map((entry) => ({ ...entry, rest: entry.name.slice(start.length) }))
      .sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name));
  const own = bare === typed ? [...stored, ...locals.map((name) => ({ name }))] : [];
  const found = [...finishing(bare, own), ...finishing(bare, allFunctions())];
  const entries =
    found.length > 0 || !asMethod(bare) ? found : finishing(asMethod(bare), allFunctions());
  return entries.filter((entry, i) => entries.findIndex(({ name }) => name === entry.name) === i);
}
