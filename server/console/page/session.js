// Who the user is to the server, and the dialog that asks for a token.
import { call, token } from "./api.js";
import { ask } from "./dialog.js";
import { byId, setText } from "./dom.js";
import { joinFacts } from "./words.js";

let info = null;
let hasAsked = false;

export const mayWrite = () => info?.role !== "read";

// An empty token signs out. The page starts afresh, so that nothing of the last namespace stays.
async function useToken({ secret }) {
  const offered = secret.trim();
  if (offered) await call("GET", "v1/info", { headers: { Authorization: `Bearer ${offered}` } });
  // What the old token holds is let go while it is still the one in use.
  window.dispatchEvent(new Event("pagehide"));
  token.set(offered);
  location.reload();
}

function askForToken() {
  hasAsked = true;
  return ask({
    title: "Token",
    message: "This server needs a token from its --tokens file. It is kept until this tab closes.",
    fields: [{ label: "Token", name: "secret", type: "password", pattern: "[ -~]*" }],
    verb: "Use",
    act: useToken,
  });
}

// The reply of /v1/info. The first refusal asks for a token.
export async function refreshSession() {
  try {
    info = await call("GET", "v1/info");
  } catch (error) {
    if (error.code === "unauthenticated") {
      byId("token").hidden = false;
      if (!hasAsked) askForToken();
    }
    throw error;
  }
  byId("token").hidden = !token.get();
  const caller = token.get() && `${info.namespace} (${info.role})`;
  setText(
    byId("about"),
    joinFacts(info.version, info.cuda_driver && `CUDA ${info.cuda_driver}`, caller),
  );
  return info;
}

byId("token").addEventListener("click", askForToken);
