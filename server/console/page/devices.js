// Each device's memory and queue, and the server's rate of requests.
import { call, send } from "./api.js";
import { byId, html, keyedList, setText } from "./dom.js";
import { bytesText, countText, joinFacts } from "./words.js";

const RATES_KEPT = 61;

// Requests that only look, such as this page's polling, are not work. A job was counted when it came.
const WORK = /^arrayd_requests_total\{transport="(?:http|grpc)",operation="(?:eval|call|upload|append|patch|download|delete|release)"\} (\S+)$/gm;

const showDevices = keyedList(byId("devices"), (device) => device.name, ({ name, model }) => {
  const bar = html("progress", { "aria-label": `Memory of ${name}` });
  const facts = html("p", { class: "quiet" });
  byId("device").append(html("option", {}, name));
  return {
    node: html("li", {}, html("span", { class: "name" }, name), " ", model, bar, facts),
    update(device) {
      bar.value = device.memory_used / device.memory_limit;
      setText(facts, joinFacts(
        `${bytesText(device.memory_used)} of ${bytesText(device.memory_limit)}`,
        `${device.running} running`,
        `${device.queued} queued`));
    },
  };
});

export async function refreshDevices() {
  const { devices } = await call("GET", "v1/devices");
  showDevices(devices);
  byId("device").hidden = devices.length < 2;
}

let previous = null;
let rates = Array(RATES_KEPT).fill(0);

export async function refreshRate() {
  const text = await (await send("GET", "metrics")).text();
  const total = [...text.matchAll(WORK)].reduce((sum, match) => sum + Number(match[1]), 0);
  const time = performance.now();
  // A total that fell is that of a restarted server.
  const rate = previous ? (Math.max(total - previous.total, 0) * 1000) / (time - previous.time) : 0;
  previous = { total, time };
  rates = [...rates, rate].slice(-RATES_KEPT);

  const top = Math.max(...rates, 1);
  const points = rates.map((each, i) => `L${i},${19.5 - (19 * each) / top}`);
  byId("rates").firstChild.setAttribute("d", `M0,21${points.join("")}V21`);
  setText(byId("rate"), `${countText(Math.round(rate))} requests/s`);
}
