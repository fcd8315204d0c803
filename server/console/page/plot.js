// The frame of a chart: axes that follow its width, and a cursor for the pointer and the keys.
import { html, svg } from "./dom.js";
import { numberText } from "./words.js";

const HEIGHT = 280;
const LETTER = 7;

// A range that can serve as a scale: one without numbers, or with only one, is made up around it.
export function widen([low, high]) {
  if (!(low <= high)) return [0, 1];
  const size = Math.max(-low, high);
  if (high / 2 - low / 2 > Math.max(size * 1e-13, 1e-300)) return [low, high];
  const margin = Math.max(0.5, size / 1024);
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

// The multiples of 1, 2 or 5 times a power of ten that cut an axis into at most `parts`.
function ticksOf({ range: [low, high], isWhole }, parts) {
  const least = ((high / 2 - low / 2) / Math.max(parts, 2)) * 2;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = Math.max(
    power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10),
    isWhole ? 1 : 0,
  );
  const digits = Math.ceil(Math.log10(Math.max(-low, high) / step)) + 1;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step)
    .filter(Number.isFinite)
    .map((value) => ({ value, label: numberText(value, Math.min(Math.max(digits, 1), 17)) }));
}

const longest = (ticks) => Math.max(...ticks.map(({ label }) => label.length), 1) * LETTER;

// Halves are subtracted, since the difference of two finite numbers may overflow.
const scale =
  ([low, high], from, to) =>
  (value) =>
    from + ((value / 2 - low / 2) / (high / 2 - low / 2)) * (to - from);

function layOut({ x, y }, width) {
  const yTicks = ticksOf(y, 7);
  const [left, right, top, bottom] = [longest(yTicks) + 10, width - 20, 10, HEIGHT - 24];
  const xTicks = ticksOf(x, Math.min((right - left) / (longest(ticksOf(x, 10)) + 20), 10));
  const [toX, toY] = [scale(x.range, left, right), scale(y.range, bottom, top)];
  const axes = [
    ...yTicks.flatMap(({ value, label }) => [
      svg("path", { class: "grid", d: `M${left},${Math.round(toY(value)) + 0.5}H${right}` }),
      svg("text", { x: left - 6, y: toY(value) + 4, "text-anchor": "end" }, label),
    ]),
    ...xTicks.flatMap(({ value, label }) => [
      svg("path", { class: "grid", d: `M${Math.round(toX(value)) + 0.5},${top}V${bottom + 4}` }),
      svg(
        "text",
        {
          x: Math.min(toX(value), width - (label.length * LETTER) / 2),
          y: bottom + 18,
          "text-anchor": "middle",
        },
        label,
      ),
    ]),
  ];
  return { axes, toX, toY, top, bottom };
}

// `x` and `y` are { range, isWhole }. `marks(toX, toY)` gives the SVG elements of the data. The
// cursor rests at one of the x values in `stops`, and `explain(i)` gives what is written for it.
// `caption` is written while it rests nowhere.
export function createPlot(chart) {
  const { label, marks, stops, explain, caption = [] } = chart;
  const cursor = svg("path", { class: "cursor" });
  const readout = html("p", { class: "readout quiet", "aria-live": "polite" }, caption);
  let frame = null;
  let stop = -1;

  const rest = (index) => {
    stop = index;
    cursor.setAttribute(
      "d",
      index < 0 ? "" : `M${frame.toX(stops[index])},${frame.top}V${frame.bottom}`,
    );
    readout.replaceChildren(...(index < 0 ? caption : explain(index)));
  };
  const pointermove = (event) => {
    const at = event.clientX - image.getBoundingClientRect().left;
    const distances = stops.map((value) => Math.abs(frame.toX(value) - at));
    rest(distances.indexOf(Math.min(...distances)));
  };
  const keydown = (event) => {
    const next = { ArrowLeft: stop - 1, ArrowRight: stop + 1, Home: 0, End: stops.length }[
      event.key
    ];
    if (next === undefined) return;
    event.preventDefault();
    rest(Math.min(Math.max(next, 0), stops.length - 1));
  };
  const leave = () => rest(-1);
  const image = svg("svg", {
    class: "chart",
    role: "img",
    "aria-label": label,
    tabindex: 0,
    pointermove,
    keydown,
    pointerleave: leave,
    blur: leave,
  });

  const holder = html("div", {}, image, readout);
  new ResizeObserver(([{ contentRect }]) => {
    if (!holder.isConnected) return;
    frame = layOut(chart, contentRect.width);
    image.replaceChildren(...frame.axes, ...marks(frame.toX, frame.toY), cursor);
  }).observe(holder);
  return holder;
}
