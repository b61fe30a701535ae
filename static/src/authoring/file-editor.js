import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { sql } from "@codemirror/lang-sql";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { address, ask } from "./requests.js";

const LANGUAGES = { py: python, sql };
const PAUSE_MS = 400;
const NOT_TEXT = "This file is too large to edit here, or is not text.";

/** Edits one of the draft's files at a time, and saves it whenever the typing pauses. */
export class FileEditor {
  name = null;
  unsaved = false;
  #digest = null;
  #timer = null;
  #work = Promise.resolve();

  constructor(parent, status, onSaved) {
    this.view = new EditorView({ parent, state: this.#state("File", "") });
    this.status = status;
    this.onSaved = onSaved;
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  /** Rejects, and keeps the text on screen, if what was open cannot be saved. */
  open(name) {
    return this.#inTurn(async () => {
      const { text, digest } = await ask("GET", `files/${address(name)}`);
      await this.#save();
      [this.name, this.#digest] = [name, digest];
      this.view.setState(this.#state(name, text));
    });
  }

  save() {
    return this.#inTurn(() => this.#save());
  }

  goToLine(number) {
    const { doc } = this.view.state;
    const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.view.dispatch({ selection: { anchor: line.from, head: line.to }, scrollIntoView: true });
    this.view.focus();
  }

  #inTurn(step) {
    const done = this.#work.then(step);
    this.#work = done.catch((error) => this.#say(`Not saved. ${error.message}`, true));
    return done;
  }

  async #save() {
    if (!this.unsaved) return;
    while (this.unsaved) {
      const { doc } = this.view.state;
      const body = { text: doc.toString(), digest: this.#digest };
      this.#digest = (await ask("PUT", `files/${address(this.name)}`, body)).digest;
      this.unsaved = doc !== this.view.state.doc;
    }
    this.#say("Saved to the draft");
    this.onSaved();
  }

  #edited() {
    this.unsaved = true;
    this.#say("Saving…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save().catch(() => {}), PAUSE_MS);
  }

  #say(text, failed = false) {
    this.status.textContent = text;
    this.status.classList.toggle("failed", failed);
  }

  #state(name, text) {
    return EditorState.create({
      doc: text ?? NOT_TEXT,
      extensions: [
        EditorView.cspNonce.of(document.querySelector("meta[name=style-nonce]").nonce),
        EditorState.readOnly.of(text === null),
        EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => update.docChanged && this.#edited()),
        LANGUAGES[name.split(".").at(-1)]?.() ?? [],
        syntaxHighlighting(classHighlighter),
        lineNumbers(),
        history(),
        indentUnit.of("    "),
        keymap.of([...defaultKeymap, ...historyKeymap]),
      ],
    });
  }
}
