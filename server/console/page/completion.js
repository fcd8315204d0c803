// Offers names as they are typed, and explains the function at the caret.
import { byId, html } from "./dom.js";
import { box, pointAt, replace } from "./editor.js";
import { findFunction, finishName } from "./functions.js";
import { nameBefore, openCalls, tokenize } from "./syntax.js";

const MOST_SHOWN = 8;
const HINT =
  "Ctrl+Enter runs the program; its last line is the result. Ctrl+Space completes a name.";

const list = byId("completions");
let entries = [];
let chosen = 0;
let wasBrowsed = false; // until then, Enter starts a new line

function showHelp() {
  const [text, caret] = [box.value, box.selectionStart];
  const word = nameBefore(text, caret + text.slice(caret).match(/^\w*/)[0].length);
  const entry = [word, ...openCalls(text.slice(0, caret))].map(findFunction).find(Boolean);
  byId("help").replaceChildren(
    ...(entry ? [html("code", {}, entry.signature), " ", entry.help] : [HINT]),
  );
}

function close() {
  entries = [];
  list.hidden = true;
  box.removeAttribute("aria-activedescendant");
}

function choose(index) {
  chosen = (index + entries.length) % entries.length;
  [...list.children].forEach((item, i) => (item.ariaSelected = String(i === chosen)));
  box.setAttribute("aria-activedescendant", list.children[chosen].id);
}

function accept({ rest }) {
  if (rest) replace(box.selectionStart, box.selectionStart, rest);
  close();
}

function createItem(entry, i) {
  const mousedown = (event) => {
    event.preventDefault(); // the box keeps the focus
    accept(entry);
  };
  return html(
    "li",
    { id: `completion-${i}`, role: "option", mousedown },
    html("code", {}, entry.name),
    entry.help && html("p", { class: "quiet" }, entry.help),
  );
}

function offer(wasAsked) {
  const [text, caret] = [box.value, box.selectionStart];
  const typed = nameBefore(text, caret);
  const tokens = tokenize(text.slice(0, caret));
  const isProse = ["comment", "string"].includes(tokens.at(-1)?.kind);
  const locals = tokens
    .filter((token) => token.kind === "name" && token.start + token.text.length < caret)
    .filter((token) => text[token.start - 1] !== "." && !findFunction(token.text))
    .map((token) => token.text);
  entries =
    isProse || (typed.length < 2 && !wasAsked) ? [] : finishName(typed, [...new Set(locals)]);
  entries = entries.slice(0, MOST_SHOWN);
  if (!entries.some(({ rest }) => rest)) return close();

  list.replaceChildren(...entries.map(createItem));
  list.hidden = wasBrowsed = false;
  const { left, bottom } = pointAt(caret - typed.length);
  list.style.left = `${Math.max(Math.min(left, byId("editor").clientWidth - list.offsetWidth), 0)}px`;
  list.style.top = `${bottom + 4}px`;
  choose(0);
}

// Whether the key was for the list.
function handleKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (key === " " && ctrlKey) {
    offer(true);
    wasBrowsed = true;
  } else if (entries.length === 0 || ["Shift", "Control"].includes(key)) {
    return false;
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    choose(chosen + (key === "ArrowDown" ? 1 : -1));
    wasBrowsed = true;
  } else if (
    (key === "Tab" && !shiftKey) ||
    (key === "Enter" && wasBrowsed && !ctrlKey && !metaKey)
  ) {
    accept(entries[chosen]);
  } else {
    close();
    return key === "Escape";
  }
  return true;
}

box.addEventListener("keydown", (event) => {
  if (!event.isComposing && handleKey(event)) event.preventDefault();
});
box.addEventListener("input", (event) => {
  if (event.inputType === "insertText" && event.data?.length === 1) offer(false);
  else close();
  showHelp();
});
for (const type of ["keyup", "click"]) box.addEventListener(type, showHelp);
for (const type of ["blur", "mousedown"]) box.addEventListener(type, close);
showHelp();
