// The place below the program, which shows its results or a stored array.
import { createCard } from "./card.js";
import { byId, html } from "./dom.js";
import { hold } from "./holdings.js";
import { plural } from "./words.js";

const MOST_CARDS = 40;

let showing = null;

// The arrays of a reply. Those of a dict or tuple have a `key`.
export function partsOf(reply) {
  if (!reply.results) return [reply];
  const isTuple = Array.isArray(reply.results);
  return Object.entries(reply.results).map(([key, part]) => ({
    ...part,
    key: isTuple ? `[${key}]` : key,
  }));
}

export function showResults(parts, viewName) {
  showing?.abort();
  showing = new AbortController();
  const hidden = parts.length - MOST_CARDS;
  byId("results").replaceChildren(
    ...parts.slice(0, MOST_CARDS).map((part) => createCard(part, viewName, showing.signal)),
    ...(hidden > 0
      ? [html("p", { class: "quiet" }, `Not shown: ${plural(hidden, "more result")}.`)]
      : []),
  );
  byId("results").inert = false;
}

export function showStored(array) {
  showResults([{ ...array, isStored: true }]);
  hold([]);
  byId("results").focus();
}
