import { fill, h, part } from "../lib/dom.js";
import { lineLink, stepCode } from "../report/pieces.js";

/** The steps of the learner's own pipeline, each with a choice of narrow or wide. */
export class Labels {
  #steps = [];
  #foundIn = null; // the source that the steps came from
  #byLanguage = {};

  constructor(bench, { id, drafts }, onChange) {
    this.bench = bench;
    this.id = id;
    this.onChange = onChange;
    this.list = part(bench.root, "labels");
    this.help = part(bench.root, "submit-help");
    for (const [language, draft] of Object.entries(drafts))
      this.#byLanguage[language] = draft.labels;
    bench.addEventListener("clear", () => this.showSteps([]));
    bench.addEventListener("edit", () => this.#showHelp());
    this.#showHelp();
  }

  /** By step key. A key outlives edits elsewhere in the code, and so does its label. */
  get chosen() {
    return (this.#byLanguage[this.bench.editor.language] ??= {});
  }

  set chosen(labels) {
    this.#byLanguage[this.bench.editor.language] = labels;
  }

  showSteps(steps, source = null) {
    this.#steps = steps;
    this.#foundIn = source;
    if (steps.length) {
      const kept = steps.filter(({ key }) => this.chosen[key]);
      this.chosen = Object.fromEntries(kept.map(({ key }) => [key, this.chosen[key]]));
    }
    fill(
      this.list,
      steps.length && [
        h("p", { class: "report-title" }, "Label each step of your pipeline"),
        h(
          "ol",
          { class: "steps" },
          steps.map((step, index) => this.#row(step, index)),
        ),
      ],
    );
    this.#refresh();
  }

  focusFirstUnlabelled() {
    this.list.querySelector(".kind-choice:not(:has(:checked)) input")?.focus();
  }

  #row(step, index) {
    const choice = (kind) =>
      h(
        "label",
        { class: kind },
        h("input", {
          type: "radio",
          name: `label-${this.id}-${index}`,
          value: kind,
          checked: this.chosen[step.key] === kind,
          onchange: () => this.#choose(step, kind),
        }),
        kind,
      );
    const name = `Step ${index + 1}: ${step.op}${step.line ? ` on line ${step.line}` : ""}`;
    return h(
      "li",
      {},
      lineLink(step.line, this.bench.goToLine),
      stepCode(step),
      h(
        "div",
        { class: "kind-choice", role: "radiogroup", "aria-label": name },
        choice("narrow"),
        choice("wide"),
      ),
    );
  }

  #choose(step, kind) {
    this.chosen[step.key] = kind;
    this.#refresh();
    this.onChange();
  }

  #refresh() {
    // After an edit the line numbers are stale, whereas the marks have moved with their lines.
    if (this.#foundIn === this.bench.editor.source || !this.#steps.length) {
      this.bench.markSteps(this.#steps.map(({ line, key }) => ({ line, kind: this.chosen[key] })));
    }
    this.#showHelp();
  }

  #showHelp() {
    const labelled = this.#steps.filter(({ key }) => this.chosen[key]).length;
    let text = `${labelled} of ${this.#steps.length} labelled`;
    if (!this.#steps.length)
      text = "Run your code to list its steps, then label each narrow or wide.";
    else if (this.#foundIn !== this.bench.editor.source)
      text = "Your code has changed. Run it to update the steps.";
    this.help.textContent = text;
  }
}
