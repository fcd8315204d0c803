// Numbers, sizes and shapes as they are shown.

export const countText = (count) => count.toLocaleString("en-US");

export const plural = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;

export const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

export function bytesText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const size = bytes / 1024 ** power;
  return `${size.toFixed(power > 0 && size < 100 ? 1 : 0)} ${units[power]}`;
}

export function durationText(milliseconds) {
  if (milliseconds < 999.5) return `${Number(milliseconds.toPrecision(3))} ms`;
  const seconds = milliseconds / 1000;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export const shapeText = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;

export const typeText = ({ dtype, shape }) => `${dtype} ${shapeText(shape)}`;

export const sizeOf = (shape) => shape.reduce((size, extent) => size * extent, 1);

export const isComplex = (dtype) => dtype.startsWith("complex");

export const isWhole = (dtype) => dtype === "bool" || dtype.includes("int");

// With at most so many significant digits.
export function numberText(number, digits = 6) {
  const rounded = Number(number.toPrecision(digits));
  const size = Math.abs(rounded);
  if (!Number.isFinite(rounded)) return String(number);
  const isPlain = size === 0 || (size >= 1e-4 && size < 10 ** Math.max(digits, 7));
  return isPlain ? String(rounded) : rounded.toExponential();
}

const SPELLINGS = {
  NaN: "nan",
  Infinity: "inf",
  "-Infinity": "-inf",
  true: "True",
  false: "False",
};

// An element of a reply's data, as Python would print it. Without `digits` it is exact.
export function elementText(element, dtype, digits) {
  if (Array.isArray(element)) {
    const [real, imaginary] = element.map((part) => elementText(part, "float64", digits));
    return `${real}${imaginary.startsWith("-") ? "" : "+"}${imaginary}j`;
  }
  if (typeof element !== "number" || isWhole(dtype)) return SPELLINGS[element] ?? String(element);
  if (Object.is(element, -0)) return "-0.0";
  const text = digits ? numberText(element, digits) : String(element);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
