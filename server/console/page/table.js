// An array of one or two axes as a table, fetched a window at a time.
import { html, smallButton } from "./dom.js";
import { countText, elementText } from "./words.js";

const WINDOW = [100, 30]; // rows, columns
const DIGITS = 6;

function createTable({ dtype, shape, columns }, rows, [top, left]) {
  const title = (i) => columns?.[left + i] ?? (shape.length === 1 ? "value" : String(left + i));
  const cell = (element) =>
    html("td", { title: elementText(element, dtype) }, elementText(element, dtype, DIGITS));
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("td"),
        rows[0].map((_, i) => html("th", { scope: "col", title: title(i) }, title(i))),
      ),
    ),
    html(
      "tbody",
      {},
      rows.map((row, i) =>
        html("tr", {}, html("th", { scope: "row" }, String(top + i)), row.map(cell)),
      ),
    ),
  );
}

function createPager(noun, extent, step, moveTo) {
  const label = html("span", { class: "quiet" });
  let start = 0;
  const lastStart = Math.floor((extent - 1) / step) * step;
  const describe = () => {
    const end = Math.min(start + step, extent) - 1;
    label.textContent = `${noun} ${countText(start)} to ${countText(end)} of ${countText(extent)}`;
  };
  const button = (text, name, next) =>
    smallButton(
      text,
      () => {
        start = Math.min(Math.max(next(), 0), lastStart);
        describe();
        moveTo(start);
      },
      { "aria-label": `${name} ${noun}` },
    );
  describe();
  return html(
    "span",
    { class: "views" },
    button("«", "First", () => 0),
    button("‹", "Previous", () => start - step),
    button("›", "Next", () => start + step),
    button("»", "Last", () => lastStart),
    label,
  );
}

export async function drawTable(subject) {
  const scroller = html("div", {
    class: "scroller",
    tabindex: 0,
    role: "group",
    "aria-label": "Table",
  });
  let corner = [0, 0];
  const load = async () => {
    const wanted = corner;
    const rows = await subject.window(wanted[0], WINDOW[0], wanted[1], WINDOW[1]);
    if (wanted === corner) scroller.replaceChildren(createTable(subject, rows, wanted));
  };
  const pagers = subject.shape.map(
    (extent, axis) =>
      extent > WINDOW[axis] &&
      createPager(["rows", "columns"][axis], extent, WINDOW[axis], (start) => {
        corner = corner.with(axis, start);
        load().catch((error) =>
          scroller.replaceChildren(html("p", { class: "problem" }, error.message)),
        );
      }),
  );
  await load();
  return html("div", {}, scroller, pagers.some(Boolean) && html("div", { class: "row" }, pagers));
}
