// The async programs that run, and the latest that have ended.
import { call } from "./api.js";
import { tell } from "./dialog.js";
import { byId, html, keyedList, setText, smallButton } from "./dom.js";
import { countText, durationText, joinFacts, plural } from "./words.js";

const ENDED_SHOWN = 3;

export function progressText({ elapsed_ms, progress: { kernels, steps_done, steps } }) {
  const step = `step ${countText(steps_done)}${steps ? ` of ${countText(steps)}` : ""}`;
  return joinFacts(
    durationText(elapsed_ms),
    steps_done + steps > 0 && step,
    plural(kernels, "kernel"),
  );
}

// Deleting a job that has ended forgets its result, which its own client may still want. So the
// row's state, which is up to a second old, is not trusted.
async function cancel(id) {
  try {
    const { jobs } = await call("GET", "v1/jobs");
    if (jobs.some((job) => job.id === id && job.state === "running"))
      await call("DELETE", `v1/jobs/${id}`);
    await refreshJobs();
  } catch (error) {
    tell(`Cannot cancel ${id}`, error);
  }
}

const showJobs = keyedList(
  byId("jobs"),
  (job) => job.id,
  ({ id, namespace }) => {
    const button = smallButton("Cancel", () => cancel(id), { "aria-label": `Cancel ${id}` });
    const bar = html("progress", { "aria-label": `Progress of ${id}` });
    const facts = html("p", { class: "quiet" });
    const reason = html("p", { class: "problem" });
    const title = html(
      "div",
      { class: "row" },
      html("code", {}, id),
      namespace !== "default" && html("span", { class: "quiet" }, namespace),
      html("span", { class: "actions" }, button),
    );
    return {
      node: html("li", {}, title, bar, facts, reason),
      update(job) {
        button.hidden = bar.hidden = job.state !== "running";
        if (job.progress.steps) bar.value = job.progress.steps_done / job.progress.steps;
        else bar.removeAttribute("value");
        setText(facts, joinFacts(job.state, progressText(job)));
        setText(reason, job.state === "failed" ? (job.error?.message ?? "") : "");
      },
    };
  },
);

export async function refreshJobs() {
  const { jobs } = await call("GET", "v1/jobs");
  const ended = jobs.filter((job) => job.state !== "running").slice(-ENDED_SHOWN);
  showJobs([...jobs.filter((job) => job.state === "running"), ...ended.reverse()]);
}
