// A program as a command for a POSIX shell.
import { address, token } from "./api.js";
import { sizeOf } from "./words.js";

const MOST_PRINTED = 10000; // elements; more go to a file

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// `outcome` is { seed, parts } of the program's last run, if it has had one. The command then draws
// the same numbers. It names the token's variable, not the token, since commands get shared.
export function curlCommand(program, device, outcome) {
  const parts = outcome?.parts ?? [];
  const isLarge = parts.reduce((size, part) => size + sizeOf(part.shape), 0) > MOST_PRINTED;
  const format = isLarge ? (parts[0].key === undefined ? "npy" : "npz") : undefined;
  // The server could take an opening brace for JSON, and curl an opening @ for a file.
  const body = /^\s*[{@]/.test(program) ? JSON.stringify({ expr: program }) : program;
  return [
    `curl ${quote(address("v1/eval", { device, seed: outcome?.seed, format }).href)}`,
    token.get() && '-H "Authorization: Bearer $ARRAYD_TOKEN"',
    format && `-o result.${format}`,
    `--data-binary ${/["$`\\!]/.test(body) || !body.includes("'") ? quote(body) : `"${body}"`}`,
  ]
    .filter(Boolean)
    .join(" ");
}

// Browsers give the clipboard's API only to localhost and HTTPS. Elsewhere a selection is copied.
export async function copyText(node) {
  try {
    await navigator.clipboard.writeText(node.textContent);
    return true;
  } catch {
    getSelection().selectAllChildren(node);
    return document.execCommand("copy");
  }
}
