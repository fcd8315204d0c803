// The results that this page keeps on the server in order to show them. They have leases, so they
// also go if the page cannot say that it has closed.
import { call } from "./api.js";

export const LEASE_SECONDS = 300;

let held = [];

export const isHeld = (id) => held.includes(id);

// Frees what was held before. A failure leaves that to the leases.
export async function hold(ids) {
  const refs = held;
  held = [...refs, ...ids];
  if (refs.length > 0)
    await call("POST", "v1/release", { body: { refs }, keepalive: true }).catch(() => {});
  held = held.filter((id) => !refs.includes(id));
}

setInterval(
  () => {
    if (held.length > 0) call("POST", "v1/renew", { body: { refs: held } }).catch(() => {});
  },
  (LEASE_SECONDS * 1000) / 5,
);

window.addEventListener("pagehide", () => hold([]));
