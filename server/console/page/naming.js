// Chooses the name under which something is stored, without replacing an array unawares.
import { call } from "./api.js";
import { KEYWORDS } from "./syntax.js";

const MAX_LENGTH = 128;
const RESERVED = new Set([...KEYWORDS, "np", "cp", "pi", "inf", "nan"]);

export const NAME_FIELD = {
  label: "Name",
  name: "name",
  required: true,
  pattern: `[A-Za-z_][A-Za-z0-9_]{0,${MAX_LENGTH - 1}}`,
  title: "Letters, digits and underscores, not starting with a digit",
};

// The valid name that is nearest to any text.
export function nameFrom(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const name = plain.replace(/\W+/g, "_").replace(/^_+|_+$/g, "") || "data";
  return (/^\d/.test(name) ? `_${name}` : RESERVED.has(name) ? `${name}_` : name).slice(
    0,
    MAX_LENGTH,
  );
}

// Returns a function that gives the `if_version` with which to store under a name. It throws the
// first time that it finds an array there, and lets the user replace that one by asking again.
export function createNameGuard() {
  const warnedOf = new Set();
  return async (name) => {
    const taken = await call("GET", `v1/arrays/${encodeURIComponent(name)}`).catch((error) => {
      if (error.code !== "not_found") throw error;
    });
    if (!taken || warnedOf.has(taken.id)) return taken?.version ?? 0;
    warnedOf.add(taken.id);
    throw new Error(`'${name}' exists. Go on to replace it, or choose another name.`);
  };
}
