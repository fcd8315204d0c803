// Starts the page, and keeps its lists current while it can be seen.
import { refreshArrays, showUsage } from "./arrays.js";
import "./completion.js";
import { refreshDevices, refreshRate } from "./devices.js";
import { byId, setText, smallButton } from "./dom.js";
import { box, clearMark, replace } from "./editor.js";
import { EXAMPLES, EXAMPLE_VIEWS } from "./examples.js";
import { loadFunctions } from "./functions.js";
import { refreshJobs } from "./jobs.js";
import { recall, remember } from "./memory.js";
import "./reference.js";
import { runProgram } from "./run.js";
import { refreshSession } from "./session.js";
import "./upload.js";

const PERIOD_MS = 1000;

function setTheme(theme) {
  document.documentElement.dataset.theme = byId("theme").value = theme;
  remember("localStorage", "theme", theme);
}

// The program that it replaces comes back with Undo.
function runExample(name, button) {
  replace(0, box.value.length, EXAMPLES[name]);
  box.setSelectionRange(0, 0);
  byId("sheet").scrollTo(0, 0);
  button.focus();
  runProgram(EXAMPLE_VIEWS[name]);
}

async function refresh() {
  showUsage(await refreshSession());
  await Promise.all([
    loadFunctions(),
    refreshDevices(),
    refreshRate(),
    refreshJobs(),
    refreshArrays(),
  ]);
}

// A server that answers slowly is asked less often.
async function poll() {
  const began = performance.now();
  try {
    if (!document.hidden) await refresh();
    setText(byId("connection"), "");
  } catch (error) {
    setText(byId("connection"), error.message);
    if (error.code === "unauthenticated") return; // a new token loads the page again
  }
  setTimeout(poll, Math.min(Math.max(PERIOD_MS, 2 * (performance.now() - began)), 10 * PERIOD_MS));
}

setTheme(recall("localStorage", "theme") ?? "");
byId("theme").addEventListener("change", ({ target }) => setTheme(target.value));
byId("examples").append(
  ...Object.keys(EXAMPLES).map((name) =>
    smallButton(name, ({ target }) => runExample(name, target)),
  ),
);
box.value = recall("sessionStorage", "program") ?? Object.values(EXAMPLES)[0];
clearMark();
poll();
