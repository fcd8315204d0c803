// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.

export const byId = (id) => document.getElementById(id);

const isGiven = (value) => value !== undefined && value !== null && value !== false;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (isGiven(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter(isGiven));
  return node;
}

// An attribute that is a function listens for the event of that name.
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function smallButton(text, click, attributes = {}) {
  return html("button", { class: "small", type: "button", click, ...attributes }, text);
}

// Text that is the same stays, so that it can be selected and is not announced again.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Returns a function that makes `list` show some items. A row lasts as long as its key does, so
// that a refresh never takes the focus away. `createRow(item)` gives { node, update(item) }.
export function keyedList(list, keyOf, createRow) {
  let rows = new Map();
  return (items) => {
    const before = rows;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? createRow(item)]));
    for (const [key, row] of before) if (!rows.has(key)) row.node.remove();
    items.forEach((item, place) => {
      const { node, update } = rows.get(keyOf(item));
      update(item);
      if (list.children[place] !== node) list.insertBefore(node, list.children[place] ?? null);
    });
  };
}
