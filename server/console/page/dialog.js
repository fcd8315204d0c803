// Asks the user something in a modal dialog.
import { html } from "./dom.js";

function createField({ label, options, ...attributes }) {
  const control = options
    ? html(
        "select",
        attributes,
        options.map((option) => html("option", {}, option)),
      )
    : html("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  return html("label", {}, label, " ", control);
}

// `fields` have a label and the attributes of an input, or `options` to choose from. `act` gets
// their values by name; while it throws, the dialog stays open with the reason. Resolves to what
// `act` gave, or to undefined if the user cancelled.
export function ask({ title, message, problem, fields = [], verb, act }) {
  return new Promise((resolve) => {
    let outcome;
    const reason = html("p", { class: "problem", role: "alert" }, problem);
    const confirm = html("button", { class: "primary" }, verb);
    const cancel = html("button", { type: "button", click: () => dialog.close() }, "Cancel");
    const submit = async (event) => {
      event.preventDefault();
      if (confirm.ariaDisabled === "true") return;
      confirm.ariaDisabled = "true";
      try {
        outcome = await act(Object.fromEntries(new FormData(event.target)));
        dialog.close();
      } catch (error) {
        reason.textContent = error.message;
        confirm.ariaDisabled = "false";
      }
    };
    const close = () => {
      dialog.remove();
      resolve(outcome);
    };
    const dialog = html(
      "dialog",
      { class: "panel", "aria-label": title, close },
      html(
        "form",
        { submit },
        html("h2", {}, title),
        message && html("p", {}, message),
        fields.map(createField),
        reason,
        html("div", { class: "actions" }, cancel, confirm),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input")?.select();
  });
}

export function tell(title, error) {
  return ask({ title, problem: error.message, verb: "OK", act() {} });
}
