// Saves an array as a file.
import { address, send, token } from "./api.js";
import { ask } from "./dialog.js";
import { html } from "./dom.js";
import { shapeViews } from "./views.js";
import { bytesText, isComplex, typeText } from "./words.js";

const BLOB_LIFETIME_MS = 60000;

function formatsOf({ dtype, shape }) {
  return [
    "npy",
    shape.length <= 2 && !isComplex(dtype) && "csv",
    "json",
    (shape.length === 1 || shapeViews(shape).some((view) => view.isPicture)) &&
      !shape.includes(0) &&
      "png",
    dtype !== "complex128" && "safetensors",
    "npz",
    "raw",
  ].filter(Boolean);
}

// A link streams to the disk, but cannot carry a token. With one, the file is fetched whole.
async function save(array, format) {
  const ref = array.name ?? array.id;
  const path = `v1/arrays/${ref}/data`;
  let href = address(path, { format });
  if (token.get()) {
    href = URL.createObjectURL(await (await send("GET", path, { query: { format } })).blob());
    setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
  } else {
    await send("GET", `v1/arrays/${ref}`); // a link would fail without a reason
  }
  html("a", { href, download: `${array.name ?? "result"}.${format}` }).click();
}

export function offerDownload(array) {
  return ask({
    title: `Download ${array.name ?? "the result"}`,
    message: `${typeText(array)}, ${bytesText(array.nbytes)}`,
    fields: [{ label: "Format", name: "format", options: formatsOf(array) }],
    verb: "Download",
    act: ({ format }) => save(array, format),
  });
}
