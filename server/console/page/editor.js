// The program box: its colours, line numbers, indentation, and the mark of an error.
import { byId, html } from "./dom.js";
import { remember } from "./memory.js";
import { offsetOf, tokenize } from "./syntax.js";

const LONGEST_COLOURED = 50000;
const COLOURED = ["comment", "string", "number", "keyword"];

export const box = byId("program");

function colour(text) {
  if (text.length > LONGEST_COLOURED) return [text];
  return tokenize(text).map((token) =>
    COLOURED.includes(token.kind) ? html("span", { class: token.kind }, token.text) : token.text,
  );
}

// From the error's place to the end of its token. The end of a line is marked by a space.
function colourAround(text, start) {
  const [token] = tokenize(text.slice(start, start + 200).split("\n")[0]);
  const end = start + (token?.text.length ?? 0);
  return [
    ...colour(text.slice(0, start)),
    html("mark", {}, token?.text ?? " "),
    ...colour(text.slice(end)),
  ];
}

function paint(error) {
  const text = box.value;
  const pieces = error
    ? colourAround(text, offsetOf(text, error.line, error.column))
    : colour(text);
  byId("painted").replaceChildren(...pieces, "\n");
  const numbers = text.split("\n").map((_, i) => `${i + 1}\n`);
  const line = error ? Math.min(error.line, numbers.length) : 0;
  byId("gutter").replaceChildren(
    numbers.slice(0, Math.max(line - 1, 0)).join(""),
    line ? html("mark", {}, numbers[line - 1]) : "",
    numbers.slice(line).join(""),
  );
  box.ariaInvalid = String(Boolean(error));
}

export const clearMark = () => paint();

// Until the next edit.
export function markError(error) {
  paint(error);
  byId("painted").querySelector("mark").scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function goTo({ line, column }) {
  const offset = offsetOf(box.value, line, column);
  box.focus();
  box.setSelectionRange(offset, offset);
}

// As if it were typed, so that it can be undone.
export function replace(start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  if (document.execCommand("insertText", false, text)) return;
  box.setRangeText(text, start, end, "end");
  box.dispatchEvent(new Event("input"));
}

// Where a place in the text is drawn, within the editor.
export function pointAt(offset) {
  const walker = document.createTreeWalker(byId("painted"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset >= walker.currentNode.length)
    offset -= walker.currentNode.length;
  const range = document.createRange();
  range.setStart(walker.currentNode, offset);
  range.setEnd(walker.currentNode, offset + 1);
  const [place, editor] = [range, byId("editor")].map((each) => each.getBoundingClientRect());
  return { left: place.left - editor.left, bottom: place.bottom - editor.top };
}

// A new line keeps the indentation, and has more after a colon. Tab is left to move the focus.
box.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
  const indent = line.match(/^[ \t]*/)[0] + (/^[^#]*:\s*$/.test(line) ? "    " : "");
  if (!indent) return;
  event.preventDefault();
  replace(box.selectionStart, box.selectionEnd, `\n${indent}`);
});

box.addEventListener("input", () => {
  paint();
  remember("sessionStorage", "program", box.value);
});

// The sheet scrolls both layers together, so the textarea must not scroll by itself.
box.addEventListener("scroll", () => {
  byId("sheet").scrollBy(box.scrollLeft, box.scrollTop);
  box.scrollTo(0, 0);
});
