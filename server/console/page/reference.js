// The list of all functions, with search.
import { byId, html } from "./dom.js";
import { allFunctions } from "./functions.js";

function show() {
  const words = byId("function-search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (text) => words.every((word) => text.toLowerCase().includes(word));
  const found = allFunctions().filter(({ name, help }) => hasWords(`${name} ${help}`));
  found.sort((a, b) => hasWords(b.name) - hasWords(a.name));
  byId("functions").replaceChildren(
    ...found.map(({ signature, help }) =>
      html("li", {}, html("code", {}, signature), html("p", { class: "quiet" }, help)),
    ),
  );
}

byId("reference").addEventListener("toggle", show);
byId("function-search").addEventListener("input", show);
