// One array on display: its title and actions, a choice of views, a slice, and its statistics.
import { call } from "./api.js";
import { ask } from "./dialog.js";
import { html, smallButton } from "./dom.js";
import { offerDownload } from "./download.js";
import { NAME_FIELD, createNameGuard, nameFrom } from "./naming.js";
import { Subject } from "./subject.js";
import { firstIndex, firstView, shapeViews } from "./views.js";
import {
  countText,
  isComplex,
  isWhole,
  joinFacts,
  numberText,
  shapeText,
  sizeOf,
  typeText,
} from "./words.js";

function offerKeeping(array) {
  const versionOf = createNameGuard();
  return ask({
    title: "Keep the result",
    message: "It stays on the server, and programs can use it by this name.",
    fields: [{ ...NAME_FIELD, value: nameFrom(array.key ?? "result") }],
    verb: "Keep",
    act: async ({ name }) =>
      call("POST", "v1/eval", {
        body: {
          expr: "x",
          inputs: { x: { ref: array.id } },
          store: name,
          if_version: await versionOf(name),
        },
      }),
  });
}

function createHeader(array) {
  const isResult = array.id && !array.isStored;
  return html(
    "header",
    {},
    html("h3", {}, array.key ?? array.name ?? (array.isStored ? array.id : "result")),
    html("span", { class: "quiet" }, joinFacts(typeText(array), array.device)),
    html(
      "span",
      { class: "actions" },
      isResult && smallButton("Keep", () => offerKeeping(array)),
      array.id && array.shape.length > 0 && smallButton("Download", () => offerDownload(array)),
    ),
  );
}

// What reading a table left out, from the reply to its upload.
function uploadNotes({ skipped_columns, nan_count, blank_rows, footer_rows }) {
  const notes = joinFacts(
    skipped_columns?.length > 0 && `Left out for having no numbers: ${skipped_columns.join(", ")}`,
    nan_count > 0 && `Cells read as NaN: ${countText(nan_count)}`,
    blank_rows > 0 && `Blank rows: ${countText(blank_rows)}`,
    footer_rows > 0 && `Rows of notes below the table: ${countText(footer_rows)}`,
  );
  return notes ? html("p", { class: "quiet notes" }, notes) : null;
}

async function statisticsText(subject) {
  const size = sizeOf(subject.shape);
  if (size < 2) return "";
  const { low, high, mean, count } = await subject.statistics();
  const endText = (end) =>
    isWhole(subject.dtype) && Number.isSafeInteger(end) ? end : numberText(end);
  return joinFacts(
    subject.opening && shapeText(subject.shape),
    isComplex(subject.dtype) && "of magnitudes",
    count > 0 && `min ${endText(low)} · max ${endText(high)}`,
    Number.isFinite(mean) && `mean ${numberText(mean)}`,
    count < size && `${countText(size - count)} not finite`,
  );
}

// `viewName` is the view to start with, if it suits. `closing` aborts when the card is taken away.
export function createCard(array, viewName, closing) {
  const stage = html("div", { class: "view" });
  const choices = html("span", { class: "views", role: "group", "aria-label": "View" });
  const statistics = html("p", { class: "quiet statistics" });
  const slice = html("input", {
    value: firstIndex(array.shape),
    placeholder: "such as :100",
    spellcheck: "false",
    change: () => show(),
  });
  let drawing = null;

  function offerViews(views, current) {
    const hadFocus = choices.contains(document.activeElement);
    choices.replaceChildren(
      ...(views.length < 2 ? [] : views).map(({ name }) =>
        smallButton(name, () => show(name), { "aria-pressed": String(name === current.name) }),
      ),
    );
    if (hadFocus) choices.querySelector("[aria-pressed=true]")?.focus();
  }

  async function show(wanted = viewName) {
    viewName = wanted;
    drawing?.abort();
    drawing = new AbortController();
    const signal = AbortSignal.any([drawing.signal, closing]);
    stage.ariaBusy = "true";
    try {
      const subject = await new Subject(array, slice.value.trim(), signal).describe();
      const views = shapeViews(subject.shape);
      const view = views.find(({ name }) => name === wanted) ?? firstView(subject);
      offerViews(views, view);
      const drawn = await view.draw(subject);
      signal.throwIfAborted();
      stage.replaceChildren(drawn);
      stage.ariaBusy = "false";
      statistics.textContent = await statisticsText(subject);
    } catch (error) {
      if (signal.aborted) return;
      stage.replaceChildren(html("p", { class: "problem" }, error.message));
      stage.ariaBusy = "false";
      statistics.textContent = "";
    }
  }

  show();
  const isSingle = array.shape.length === 0;
  return html(
    "article",
    { class: `panel card${isSingle ? " single" : ""}` },
    createHeader(array),
    uploadNotes(array),
    !isSingle &&
      html(
        "div",
        { class: "row" },
        choices,
        html("label", { class: "slice quiet" }, "Slice", slice),
      ),
    stage,
    statistics,
  );
}
