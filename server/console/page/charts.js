// Line plots and histograms. The device reduces the array to what they draw.
import { html, svg } from "./dom.js";
import { createPlot, widen } from "./plot.js";
import { countText, isWhole, numberText, plural } from "./words.js";

const MOST_POINTS = 1000;
const MOST_DOTS = 60;
const BINS = 64;

const hasNumber = (ends) => ends !== undefined && ends[0] <= ends[1];

// Each stretch without a gap is a shape: along its greatest values, and back along its least.
function linePaths(envelope, xs, toY, series) {
  const point = (i, end) => `${xs[i].toFixed(1)},${toY(envelope[i][end]).toFixed(1)}`;
  const stretches = [];
  envelope.forEach((ends, i) => {
    if (hasNumber(ends) && !hasNumber(envelope[i - 1])) stretches.push([]);
    if (hasNumber(ends)) stretches.at(-1).push(i);
  });
  const outline = (stretch) =>
    `M${[...stretch.map((i) => point(i, 1)), ...stretch.toReversed().map((i) => point(i, 0))].join("L")}Z`;
  const dotted = stretches
    .filter(({ length }) => length === 1 || envelope.length <= MOST_DOTS)
    .flat();
  return [
    svg("path", { class: `line series-${series}`, d: stretches.map(outline).join("") }),
    svg("path", {
      class: `dots series-${series}`,
      d: dotted.map((i) => `M${point(i, 0)}h0`).join(""),
    }),
  ];
}

function endsText(ends) {
  if (!hasNumber(ends)) return "none";
  return ends[0] === ends[1]
    ? numberText(ends[0])
    : ends.map((end) => numberText(end)).join(" to ");
}

export async function drawLines(subject) {
  const length = subject.shape[0];
  const run = Math.ceil(length / MOST_POINTS);
  const envelopes = await subject.envelope(run);
  const rows = envelopes[0].map((_, i) => [i * run, Math.min((i + 1) * run, length) - 1]);
  const stops = rows.map(([first, last]) => (first + last) / 2);
  const ends = envelopes.flat().filter(hasNumber).flat();
  const title = (i) => subject.columns?.[i] ?? (envelopes.length > 1 ? `column ${i}` : "value");
  const entry = (i, text) =>
    html("span", {}, html("span", { class: `series-${i}` }, `● ${title(i)}`), text);
  return createPlot({
    label: `Line plot of ${plural(length, "row")}`,
    x: { range: widen([0, length - 1]), isWhole: true },
    y: { range: widen([Math.min(...ends), Math.max(...ends)]), isWhole: isWhole(subject.dtype) },
    marks: (toX, toY) =>
      envelopes.flatMap((envelope, i) => linePaths(envelope, stops.map(toX), toY, i)),
    stops,
    caption: envelopes.length > 1 ? envelopes.map((_, i) => entry(i, "")) : [],
    explain: (at) => [
      `[${run === 1 ? at : `${rows[at][0]}:${rows[at][1] + 1}`}]`,
      ...envelopes.map((envelope, i) => entry(i, ` ${endsText(envelope[at])}`)),
    ],
  });
}

// Each bin of integers gets the same number of them, or some would stand out for having one more.
function chooseBins({ low, high }, dtype) {
  if (!isWhole(dtype) || Math.max(-low, high) >= 2 ** 51)
    return { range: widen([low, high]), bins: BINS };
  const each = Math.ceil((high - low + 1) / (2 * BINS));
  const bins = Math.ceil((high - low + 1) / each);
  return { range: [low - 0.5, low - 0.5 + bins * each], bins, each };
}

export async function drawHistogram(subject) {
  const { range, bins, each } = chooseBins(await subject.statistics(), subject.dtype);
  const counts = await subject.counts(...range, bins);
  const edge = (i) => range[0] * (1 - i / bins) + range[1] * (i / bins);
  const binText = (i) => {
    if (!each) return endsText([edge(i), edge(i + 1)]);
    const first = range[0] + 0.5 + i * each;
    return each === 1 ? String(first) : `${first} to ${first + each - 1}`;
  };
  const bar = (toX, toY, count, i) => {
    const [left, width] = [toX(edge(i)), toX(edge(i + 1)) - toX(edge(i))];
    const height = Math.max(toY(0) - toY(count), count > 0 ? 1 : 0); // one that is not empty shows
    return svg("rect", {
      class: "bar",
      x: left,
      y: toY(0) - height,
      width: width - (width >= 4 ? 1 : 0),
      height,
    });
  };
  return createPlot({
    label: `Histogram with ${plural(bins, "bin")}`,
    x: { range, isWhole: Boolean(each) },
    y: { range: [0, Math.max(...counts, 1)], isWhole: true },
    marks: (toX, toY) => counts.map((count, i) => bar(toX, toY, count, i)),
    stops: counts.map((_, i) => edge(i + 0.5)),
    explain: (i) => [`${binText(i)}: ${countText(counts[i])}`],
  });
}
