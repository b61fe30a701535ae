import { part } from "../lib/dom.js";

const PAUSE_MS = 150;

/** Shows results as the learner types. The form works without this. */
export function mount(root) {
  const input = root.querySelector("input");
  let timer;

  async function refresh() {
    const query = input.value;
    const address = `/search?${new URLSearchParams({ q: query })}`;
    const response = await fetch(address).catch(() => null);
    const html = response?.ok && (await response.text());
    if (!html || query !== input.value) return;
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const name of ["found", "hits"])
      part(root, name).replaceChildren(...part(page, name).childNodes);
    document.title = page.title;
    history.replaceState(null, "", address);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
}
