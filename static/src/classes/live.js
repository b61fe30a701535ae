import { localiseTimes } from "./times.js";

const POLL_MS = 1000;

/** Draws the page's `data-live` part again after each answer, and for as long as it has `data-poll`. */
export function followLiveParts() {
  if (!document.querySelector("[data-live]")) return;
  document.addEventListener("answered", redraw);
  poll();
}

async function redraw() {
  const html = await fetch(location.href).then((response) => response.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-live]");
  if (!fresh) return;
  localiseTimes(fresh);
  document.querySelector("[data-live]").replaceWith(fresh);
}

function poll() {
  if (document.querySelector("[data-poll]")) setTimeout(() => redraw().then(poll), POLL_MS);
}
