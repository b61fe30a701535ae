import { api } from "../lib/api.js";

// Long enough to tell reading from scrolling past.
const SETTLE_MS = 1500;

/** Tells the server which section of the lesson is being read. */
export function mount(lesson, { url }) {
  const places = [...lesson.querySelectorAll(":scope > .prose > :is(h2, h3)[id], .exercise")];
  let saved, timer;

  function save() {
    const anchor = places.findLast((x) => x.getBoundingClientRect().top < innerHeight / 2)?.id;
    if (!anchor || anchor === saved) return;
    saved = anchor;
    // A lost bookmark is not worth a message, and the next scroll tries again.
    api("PUT", url, { anchor }, { keepalive: true }).catch(() => (saved = null));
  }

  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLE_MS);
  });
}
