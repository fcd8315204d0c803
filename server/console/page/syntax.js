// As much of Python's syntax as colouring and completion need. The server does the parsing.

export const KEYWORDS = new Set(
  (
    "False None True and as assert async await break class continue def del elif else except " +
    "finally for from global if import in is lambda nonlocal not or pass raise return try while " +
    "with yield"
  ).split(" "),
);

const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)/,
    /(?<number>\.?\d(?:[eE][+-]|[\w.])*)/,
    /(?<name>[A-Za-z_]\w*)/,
    /(?<other>[ \t]+|[^])/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

// Every character is in one token: { kind, text, start }.
export function tokenize(text) {
  return [...text.matchAll(TOKEN)].map((match) => {
    const kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
    return { kind: KEYWORDS.has(match[0]) ? "keyword" : kind, text: match[0], start: match.index };
  });
}

// The dotted name that ends at `end`. It starts with a dot where it follows a call or an index.
export function nameBefore(text, end) {
  let start = end;
  while (start > 0 && /[\w.]/.test(text[start - 1])) start--;
  return /^\.?\d/.test(text.slice(start, end)) ? "" : text.slice(start, end);
}

// The names of the calls whose arguments are still open at the end of the text, innermost first.
export function openCalls(text) {
  const calls = [];
  for (const token of tokenize(text)) {
    if (token.kind !== "other") continue;
    if ("([{".includes(token.text))
      calls.unshift(token.text === "(" ? nameBefore(text, token.start) : "");
    if (")]}".includes(token.text)) calls.shift();
  }
  return calls.filter(Boolean);
}

// The index in the text of an error's line and column, which count characters from 1.
export function offsetOf(text, line, column) {
  const lines = text.split("\n");
  const before = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  return Math.min(
    before + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length,
    text.length,
  );
}
