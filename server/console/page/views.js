// The ways to show an array, and which of them suit a shape.
import { drawHistogram, drawLines } from "./charts.js";
import { html } from "./dom.js";
import { drawPicture } from "./picture.js";
import { drawTable } from "./table.js";
import { elementText, sizeOf } from "./words.js";

const MOST_LINES = 8;
const SMALL_TABLE = [20, 12];

async function drawNumber(subject) {
  return html("p", { class: "value" }, elementText(await subject.element(), subject.dtype));
}

// `draw(subject)` resolves to an element.
const NUMBER = { name: "Number", draw: drawNumber };
const NOTHING = { name: "Empty", draw: () => html("p", { class: "quiet" }, "It has no elements.") };
const TABLE = { name: "Table", draw: drawTable };
const LINE = { name: "Line", draw: drawLines };
const HISTOGRAM = { name: "Histogram", draw: drawHistogram };
const HEAT_MAP = { name: "Heat map", draw: drawPicture, isPicture: true };
const IMAGE = { name: "Image", draw: drawPicture, isPicture: true };

export function shapeViews(shape) {
  if (shape.length === 0) return [NUMBER];
  if (sizeOf(shape) === 0) return [NOTHING];
  if (shape.length === 1) return [TABLE, LINE, HISTOGRAM];
  if (shape.length === 2)
    return [TABLE, ...(shape[1] <= MOST_LINES ? [LINE] : []), HEAT_MAP, HISTOGRAM];
  if (shape.length === 3 && shape[2] === 1) return [HEAT_MAP, HISTOGRAM];
  const isImage =
    shape.length === 3 && [3, 4].includes(shape[2]) && Math.min(shape[0], shape[1]) > 4;
  return isImage ? [IMAGE, HISTOGRAM] : [HISTOGRAM];
}

// What is small or has named columns is a table. Anything else is its first drawing.
export function firstView({ shape, columns }) {
  const views = shapeViews(shape);
  const isTabular = columns || shape.every((extent, axis) => extent <= SMALL_TABLE[axis]);
  return views[0] === TABLE && !isTabular ? views[1] : views[0];
}

// An array with more axes than any view has is shown from its first matrix or image.
export function firstIndex(shape) {
  const leading = shape.findIndex((_, axis) => shapeViews(shape.slice(axis))[0] !== HISTOGRAM);
  return Array(Math.max(leading, 0)).fill("0").join(", ");
}
