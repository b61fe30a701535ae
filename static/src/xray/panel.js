import { cursorLine, highlightLine } from "../editor/marks.js";
import { fill, h, icon } from "../lib/dom.js";
import { JobFollower } from "../lib/job.js";
import { problems } from "../report/pieces.js";
import { diagram, summary } from "./diagram.js";
import { movesView } from "./moves.js";
import { changesView, dataView, planView, stepHeading } from "./views.js";

const TABS = { moves: "Rows on the move", data: "Data", changes: "Optimizer", plan: "Plan" };
let panels = 0;

/** Resolves to a finished X-ray. One that failed or was cancelled has only a `problem`. */
export async function takeXray(jobs, url, body) {
  try {
    const { xray } = await jobs.follow("xrays", JobFollower.start(url, body));
    return xray ?? { problem: { message: "Cancelled." } };
  } catch (error) {
    return { problem: { message: error.message } };
  }
}

export function problemView({ problem }) {
  return problems({ verdict: "failed", error: problem, warnings: [] });
}

/** The X-ray under an editor. It shows one version of the code, and says when that is out of date. */
export class XrayPanel {
  #subject = null; // { url, body, code }
  #xray = null;
  #details = new Map(); // by step
  #step = null;
  #tab = "moves";
  #loading = false;

  constructor(bench) {
    this.bench = bench;
    this.name = `xray-tab-${++panels}`;
    this.summary = h("p", { class: "muted" });
    this.stale = h("p", { class: "xray-stale", hidden: true }, "Your code has changed since.");
    this.body = h("div", { class: "xray-body" });
    this.view = h("div", { class: "xray-view" });
    const close = h(
      "button",
      { type: "button", class: "button quiet", onclick: () => this.close(true) },
      "Close",
    );
    const title = h("p", { class: "xray-title" }, icon("xray"), "X-ray");
    this.root = h(
      "div",
      { class: "xray", role: "group", "aria-label": "X-ray", hidden: true },
      h("div", { class: "xray-head" }, title, this.summary, this.stale, close),
      JobFollower.row(),
      this.body,
    );
    this.jobs = new JobFollower(this.root, (text) => bench.announce(text));
    bench.root.querySelector(".bar").after(this.root);
    bench.addEventListener("edit", () => this.#link());
    bench.addEventListener("cursor", () => this.#link());
    bench.addEventListener("clear", () => this.close());
  }

  get isOpen() {
    return !this.root.hidden;
  }

  async open(subject) {
    this.jobs.cancel();
    this.root.hidden = false;
    [this.#subject, this.#xray, this.#step] = [subject, null, null];
    this.#details = new Map();
    fill(this.summary);
    fill(this.body);
    this.#link();
    await this.#load();
  }

  close(byHand = false) {
    // A learner has one job at a time, so an X-ray that nobody awaits would hold up their next Run.
    this.jobs.cancel();
    this.root.hidden = true;
    this.#subject = this.#xray = this.#step = null;
    this.#link();
    if (byHand) this.bench.xrayButton.focus();
  }

  /** One request at a time. What was asked for in the meantime comes next. */
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    this.root.setAttribute("aria-busy", true);
    while (this.#subject && (!this.#xray || this.#lacksDetail)) {
      const [subject, step] = [this.#subject, this.#step];
      const xray = await takeXray(this.jobs, subject.url, { ...subject.body, step });
      if (subject !== this.#subject) continue;
      if (step === null) this.#draw(xray);
      else this.#details.set(step, xray);
      this.#showView();
    }
    this.#loading = false;
    this.root.setAttribute("aria-busy", false);
  }

  get #lacksDetail() {
    return this.#step !== null && !this.#details.has(this.#step);
  }

  #draw(xray) {
    this.#xray = xray;
    this.bench.announce(xray.problem?.message ?? `X-ray ready. ${summary(xray)}.`);
    if (xray.problem) return fill(this.body, problemView(xray));
    const tab = ([value, words]) =>
      h(
        "label",
        {},
        h("input", { type: "radio", name: this.name, value, onchange: () => this.#turnTo(value) }),
        words,
      );
    const tabs = Object.entries(TABS).map(tab);
    fill(this.summary, summary(xray));
    fill(
      this.body,
      diagram(xray, { onPick: (step) => this.#pick(step), onPoint: (step) => this.#link(step) }),
      h(
        "div",
        { class: "xray-side" },
        h("div", { class: "tabs", role: "radiogroup", "aria-label": "X-ray view" }, tabs),
        this.view,
      ),
    );
    this.#link();
  }

  #pick(step) {
    if (this.#details.get(step)?.problem) this.#details.delete(step);
    this.#step = step;
    if (this.#tab !== "data") this.#tab = "moves";
    this.#link();
    this.#showView();
    this.#load().then(() => {
      // The rows must not move out of sight; but someone who has gone elsewhere is left there.
      if (!this.root.contains(document.activeElement)) return;
      this.view.querySelector(".move-picture, .data-table")?.scrollIntoView({ block: "nearest" });
    });
  }

  #turnTo(tab) {
    this.#tab = tab;
    this.#showView();
  }

  #showView() {
    const xray = this.#xray;
    if (!xray || xray.problem) return;
    for (const input of this.body.querySelectorAll(".tabs input"))
      input.checked = input.value === this.#tab;
    const goToLine = (line) => !this.#isStale && this.bench.goToLine(line);
    if (this.#tab === "changes") return fill(this.view, changesView(xray, goToLine));
    if (this.#tab === "plan") return fill(this.view, planView(xray, goToLine));
    if (this.#step === null) return fill(this.view, this.#invitation());
    const detail = this.#details.get(this.#step);
    const view = this.#tab === "data" ? dataView : movesView;
    fill(
      this.view,
      stepHeading(xray.steps[this.#step], detail?.data, goToLine),
      !detail && h("p", { class: "muted" }, "Spark is following this step's rows…"),
      detail && (detail.problem ? problemView(detail) : view(detail.data)),
    );
  }

  #invitation() {
    const { steps, stages } = this.#xray;
    if (!steps.length) return h("p", { class: "muted" }, "This DataFrame has no steps yet.");
    const shuffle = stages.find(({ sends }) => sends?.kind === "shuffle" && sends.step !== null);
    const step = shuffle?.sends.step ?? 0;
    const start = () => {
      this.body.querySelector(`button[data-step="${step}"]`)?.focus({ preventScroll: true });
      this.#pick(step);
    };
    return h(
      "div",
      { class: "xray-invitation" },
      h("p", {}, "Pick a step in the diagram to see what it did to real rows."),
      h("button", { type: "button", class: "button", onclick: start }, [
        icon("play"),
        `Start with ${steps[step].op}`,
      ]),
    );
  }

  get #isStale() {
    return JSON.stringify(this.#subject?.code) !== JSON.stringify(this.bench.code);
  }

  /** Marks the line of the step in hand, and the steps on the line of the cursor. */
  #link(pointed = null) {
    const { view } = this.bench.editor;
    const steps = this.#xray?.steps ?? [];
    const stale = this.#isStale;
    this.stale.hidden = !stale;
    // CodeMirror cannot take a change while it is telling us of one.
    queueMicrotask(() => highlightLine(view, stale ? null : steps[pointed ?? this.#step]?.line));
    const line = stale ? null : cursorLine(view);
    for (const button of this.body.querySelectorAll("button[data-step]")) {
      const step = Number(button.dataset.step);
      const { line: first, code } = steps[step] ?? {};
      const under = first && line >= first && line < first + code.split("\n").length;
      button.setAttribute("aria-pressed", step === this.#step);
      button.classList.toggle("at-cursor", Boolean(under));
    }
  }
}
