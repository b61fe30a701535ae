import { fill, part } from "../lib/dom.js";
import { DataPicker } from "./data-picker.js";
import { failure } from "./notices.js";

/** `act` gets the form's values, and its data if it has a picker. What it throws is shown. */
export function mountDialog(root, name, act) {
  const dialog = part(root, name);
  if (!dialog) return;
  const form = dialog.querySelector("form");
  const submit = form.querySelector(".primary");
  const picker = part(form, "data") && new DataPicker(part(form, "data"));
  root.querySelector(`[data-opens="${name}"]`).addEventListener("click", () => dialog.showModal());
  part(form, "close").addEventListener("click", () => dialog.close());
  form.addEventListener("input", () => fill(part(form, "refusal")));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled === "true") return;
    submit.ariaDisabled = "true";
    fill(part(form, "refusal"));
    try {
      await act(Object.fromEntries(new FormData(form)), await picker?.choice());
    } catch (error) {
      fill(part(form, "refusal"), failure("Not done", error));
    } finally {
      submit.ariaDisabled = "false";
    }
  });
}
