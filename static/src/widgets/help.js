import { api } from "../lib/api.js";
import { authored, fill, h, part } from "../lib/dom.js";

/** Hints one at a time, then the model solution. The server hands over each when it is asked for. */
export class Help {
  #passing = null; // the id of the latest submission that passed
  #code = h("div");
  #sources = {}; // the model solution as HTML, by language

  constructor(element, bench, url, hints) {
    Object.assign(this, { bench, url, hints });
    this.root = part(element, "help");
    this.list = part(this.root, "hints");
    this.solution = part(this.root, "solution");
    this.actions = part(this.root, "help-actions");
    this.status = part(this.root, "help-status");
    bench.addEventListener("clear", () => this.#showCode());
  }

  update(attempts) {
    const passing = attempts.findLast(({ verdict }) => verdict === "passed")?.id ?? null;
    if (passing !== this.#passing) fill(this.solution);
    this.#passing = passing;
    this.#draw();
  }

  #draw() {
    const { opened, total, solution } = this.hints;
    const offered = solution === "released" || (solution === "earned" && this.#passing);
    this.root.hidden = !total && !offered;
    part(this.root, "help-title").textContent = this.#passing ? "Compare notes" : "Stuck?";
    fill(
      this.list,
      opened.map((html, index) =>
        h("li", { tabindex: -1 }, h("strong", {}, `Hint ${index + 1}`), authored(html)),
      ),
    );
    const more = opened.length < total;
    const closed = !this.solution.hasChildNodes() && solution !== "withheld";
    fill(
      this.actions,
      closed && this.#passing && this.#button("See the model solution", () => this.#openSolution()),
      more &&
        !this.#passing &&
        this.#button(`Show hint ${opened.length + 1} of ${total}`, () => this.#openHint()),
      closed &&
        (!more || offered) &&
        !this.#passing &&
        this.#button("Reveal the solution", () => this.#confirm()),
    );
  }

  #button(words, action) {
    const onclick = async () => {
      fill(this.status);
      try {
        await action();
      } catch (error) {
        fill(this.status, error.message);
      }
    };
    return h("button", { type: "button", class: "button", onclick }, words);
  }

  async #openHint() {
    this.hints = await api("POST", `${this.url}/hints/${this.hints.opened.length + 1}`);
    this.#draw();
    this.list.lastElementChild.focus();
  }

  /** It stands where "Show hint" stood, so one click too many must not give the answer away. */
  #confirm() {
    const keepTrying = this.#button("Keep trying", () => {
      this.#draw();
      this.bench.editor.view.focus();
    });
    fill(
      this.actions,
      keepTrying,
      this.#button("Yes, show me the answer", () => this.#openSolution()),
    );
    keepTrying.focus();
  }

  /** In the editor's language, if the solution has it. */
  #showCode() {
    const html = this.#sources[this.bench.editor.language] ?? Object.values(this.#sources)[0];
    fill(this.#code, html && authored(html));
  }

  async #openSolution() {
    const solution = await api("POST", `${this.url}/solution`);
    this.#sources = solution.sources_html;
    this.#showCode();
    const stages = h("div");
    fill(
      this.solution,
      h("strong", {}, "Model solution"),
      this.#code,
      solution.explanation_html && authored(solution.explanation_html),
      stages,
    );
    this.#draw();
    this.solution.focus();
    if (!this.#passing) return;
    const { compareStages } = await import("../xray/comparison.js");
    await compareStages(stages, this.#passing, (text) => this.bench.announce(text));
  }
}
