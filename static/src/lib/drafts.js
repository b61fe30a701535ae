import { api } from "./api.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;
const KEEPALIVE_BYTES = 60_000; // browsers refuse a larger request that outlives its page

/** Saves drafts after a pause in typing, one request at a time so that the newest wins. */
export class DraftSaver {
  #unsaved = new Map(); // by language
  #timer;
  #saving = Promise.resolve();

  constructor(url, status) {
    this.url = url;
    this.status = status;
    // A page that is going away cannot wait for its turn.
    const saveNow = () => this.#saveAll();
    document.addEventListener("visibilitychange", () => document.hidden && saveNow());
    addEventListener("beforeunload", (event) => {
      saveNow(); // ahead of a reload's own request, which reads the draft
      if (this.status.classList.contains("failed")) event.preventDefault();
    });
  }

  save(draft) {
    if ("readOnly" in document.body.dataset) return;
    this.#unsaved.set(draft.language, draft);
    this.status.textContent = "Saving…";
    this.#flushAfter(PAUSE_MS);
  }

  flush() {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#saveAll());
  }

  #flushAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  async #saveAll() {
    if (!this.#unsaved.size) return;
    try {
      await Promise.all([...this.#unsaved.values()].map((draft) => this.#send(draft)));
      this.#show(this.#unsaved.size ? "Saving…" : "Draft saved", false);
    } catch (error) {
      this.#show(`Not saved. ${error.message}`, true);
      if (error.isTemporary) this.#flushAfter(RETRY_MS);
    }
  }

  async #send(draft) {
    const keepalive = new Blob([JSON.stringify(draft)]).size < KEEPALIVE_BYTES;
    await api("PUT", this.url, draft, { keepalive });
    if (this.#unsaved.get(draft.language) === draft) this.#unsaved.delete(draft.language);
  }

  #show(text, failed) {
    this.status.textContent = text;
    this.status.classList.toggle("failed", failed);
  }
}
