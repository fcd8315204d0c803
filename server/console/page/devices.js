// Each device's memory and queue, and the server's rate of requests.
import { call, send } from "./api.js";
import { byId, html, keyedList, setText } from "./dom.js";
import { bytesText, joinFacts, plural } from "./words.js";

const RATES_KEPT = 61;

// This page's polling is none of these. A job was counted when it came, so its own run is left out.
const WORK = ["eval", "call", "upload", "append", "patch", "download", "delete", "release"];
const COUNTER = /^arrayd_requests_total\{transport="(?:http|grpc)",operation="(\w+)"\} (\S+)$/gm;

const showDevices = keyedList(
  byId("devices"),
  (device) => device.name,
  ({ name, model }) => {
    const bar = html("progress", { "aria-label": `Memory of ${name}` });
    const facts = html("p", { class: "quiet" });
    byId("device").append(html("option", {}, name));
    return {
      node: html("li", {}, html("span", { class: "name" }, name), " ", model, bar, facts),
      update(device) {
        bar.value = device.memory_used / device.memory_limit;
        setText(
          facts,
          joinFacts(
            `${bytesText(device.memory_used)} of ${bytesText(device.memory_limit)}`,
            `${device.running} running`,
            `${device.queued} queued`,
          ),
        );
      },
    };
  },
);

export async function refreshDevices() {
  const { devices } = await call("GET", "v1/devices");
  showDevices(devices);
  byId("device").hidden = devices.length < 2;
}

let previous = null;
let rates = Array(RATES_KEPT).fill(0);

export async function refreshRate() {
  const text = await (await send("GET", "metrics")).text();
  const total = [...text.matchAll(COUNTER)]
    .filter(([, operation]) => WORK.includes(operation))
    .reduce((sum, [, , count]) => sum + Number(count), 0);
  const time = performance.now();
  // A total that fell is that of a restarted server.
  const rate = previous ? (Math.max(total - previous.total, 0) * 1000) / (time - previous.time) : 0;
  previous = { total, time };
  rates = [...rates, rate].slice(-RATES_KEPT);

  const top = Math.max(...rates, 1);
  const points = rates.map((each, i) => `L${i},${19.5 - (19 * each) / top}`);
  byId("rates").firstChild.setAttribute("d", `M0,21${points.join("")}V21`);
  setText(byId("rate"), `${plural(Math.round(rate), "request")}/s`);
}
