// Forms are posted from here, so that a refusal appears beside what was typed and loses none of it.

import { api } from "../lib/api.js";
import { authored, h } from "../lib/dom.js";
import { notice } from "../report/pieces.js";

const DONE = "spark-forge-done";

/** In a platform's frame, a browser that blocks third-party cookies may forbid even this. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

export function enhanceForms() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
    if (!("form" in form.dataset)) return;
    event.preventDefault();
    if (form.ariaBusy !== "true") post(form, event.submitter);
  });
  // Back can restore a page as it was left: with its form busy, and its revision out of date.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && document.querySelector("form[aria-busy=true]")) location.reload();
  });
  const toast = h("p", { class: "toast", role: "status" });
  document.querySelector("main").append(toast);
  toast.textContent = storage()?.getItem(DONE);
  storage()?.removeItem(DONE);
  setTimeout(() => toast.replaceChildren(), 5000);
}

async function post(form, button) {
  form.querySelector(".refusal")?.remove();
  form.ariaBusy = "true";
  try {
    const answer = await api("POST", form.action, new URLSearchParams(new FormData(form)));
    if (answer.secret) return showSecret(answer.secret);
    if (form.dataset.done) storage()?.setItem(DONE, form.dataset.done);
    // A reload keeps the reader's place and filters.
    if (answer.location === location.pathname) location.reload();
    else location.assign(answer.location);
  } catch (error) {
    form.ariaBusy = "false";
    const words = notice("bad", h("p", {}, error.message));
    const refusal = h("div", { class: "refusal", role: "alert" }, words);
    ([...form.children].find((child) => child.contains(button)) ?? form.lastChild).before(refusal);
    refusal.scrollIntoView({ block: "center" });
  }
}

function showSecret(html) {
  const content = authored(html);
  content.className = "";
  const input = content.querySelector("input");
  const copy = async ({ target }) => {
    input.select();
    // Over plain HTTP there is no clipboard, and the selection has to do.
    await navigator.clipboard?.writeText(input.value);
    target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  };
  const dialog = h(
    "dialog",
    { class: "card", "aria-labelledby": "secret-title", onclose: () => location.reload() },
    h(
      "div",
      { class: "stack" },
      content,
      h(
        "div",
        { class: "row" },
        h("button", { class: "button primary", onclick: copy }, "Copy"),
        h("button", { class: "button", onclick: () => dialog.close() }, "Done"),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  input.select();
}
