// Heat maps and images, which the server draws.
import { send } from "./api.js";
import { html } from "./dom.js";
import { numberText } from "./words.js";

const TALLEST = 440;
const RATIOS = [1 / 2, 8]; // of width to height; a longer heat map is stretched across

// The text chunks of a PNG file, which come before its pixels.
function readText(bytes) {
  const [view, decoder, text] = [new DataView(bytes), new TextDecoder("latin1"), {}];
  for (let at = 8; at < bytes.byteLength; at += view.getUint32(at) + 12) {
    const type = decoder.decode(bytes.slice(at + 4, at + 8));
    if (type === "IDAT") break;
    if (type !== "tEXt") continue;
    const [key, value] = decoder
      .decode(bytes.slice(at + 8, at + 8 + view.getUint32(at)))
      .split("\0");
    text[key] = value;
  }
  return text;
}

// The address lasts until `signal` says that the picture is no longer shown.
async function loadImage(bytes, alt, signal) {
  signal.throwIfAborted();
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const image = html("img", { src, alt });
  await image.decode();
  return image;
}

// A heat map of a ramp, so that its colours are the server's own.
let ramp = null;
async function loadRamp(signal) {
  const request = { body: { expr: "np.arange(255)[None, :]" }, query: { format: "png" } };
  ramp ??= await (await send("POST", "v1/eval", request)).arrayBuffer();
  return loadImage(ramp, "to", signal);
}

export async function drawPicture(subject) {
  const bytes = await subject.picture();
  const { Plot: plot, Range: range } = readText(bytes);
  const isHeatMap = plot === "heatmap";
  const [low, high] = range.split(",").map((end) => numberText(Number(end), 4));
  const [rows, columns] = subject.shape;
  const image = await loadImage(
    bytes,
    `${isHeatMap ? "Heat map" : "Image"} of ${rows} by ${columns}`,
    subject.signal,
  );

  const ratio = isHeatMap
    ? Math.min(Math.max(columns / rows, RATIOS[0]), RATIOS[1])
    : columns / rows;
  image.style.aspectRatio = ratio;
  image.style.width = `${TALLEST * ratio}px`;
  image.classList.toggle("enlarged", image.naturalWidth < (TALLEST * ratio) / 2);

  const block = [rows / image.naturalHeight, columns / image.naturalWidth].map(Math.ceil);
  return html(
    "figure",
    {},
    image,
    html(
      "figcaption",
      { class: "quiet" },
      isHeatMap
        ? [html("span", {}, low), await loadRamp(subject.signal), html("span", {}, high)]
        : html("span", {}, `Black is ${low} and white is ${high}.`),
      block[0] * block[1] > 1 &&
        html("span", {}, `Each pixel is the mean of ${block.join(" × ")} elements.`),
    ),
  );
}
