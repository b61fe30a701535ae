import { Editor } from "../editor/editor.js";
import { markProblems, markSteps } from "../editor/marks.js";
import { fill, h, part } from "../lib/dom.js";
import { JobFollower } from "../lib/job.js";
import { VERDICTS, notice, problems } from "../report/pieces.js";
import { runReport } from "../report/run.js";

/**
 * An editor with its tabs, Run and output: what examples, exercises and the playground share.
 * It fires "edit" when the code changes, "cursor" when the cursor moves, and "clear" when the
 * editor holds a different program.
 */
export class Workbench extends EventTarget {
  #busy = false;
  #xray = null; // a promise of the panel, once it has been asked for

  constructor(
    parent,
    { starters, drafts = {}, language = Object.keys(starters)[0], schemas, readOnly = false },
    onRun,
  ) {
    super();
    this.root = parent.querySelector(".workbench");
    this.output = part(this.root, "output");
    this.draftStatus = part(this.root, "draft-status");
    this.output.before(JobFollower.row());
    this.jobs = new JobFollower(this.root, (text) => this.announce(text));
    this.editor = new Editor(part(this.root, "editor"), {
      sources: Object.fromEntries(
        Object.entries(starters).map(([name, starter]) => [name, drafts[name]?.source ?? starter]),
      ),
      language,
      schemas,
      describedBy: part(this.root, "key-help").id,
      readOnly,
      onRun,
      onCursor: () => this.dispatchEvent(new Event("cursor")),
      onEdit: () => this.dispatchEvent(new Event("edit")),
    });
    this.tabs = [...this.root.querySelectorAll(".tabs input")];
    for (const tab of this.tabs) tab.addEventListener("change", () => this.#switchTo(tab.value));
    part(this.root, "run").addEventListener("click", onRun);
    this.xrayButton = part(this.root, "xray");
    part(this.root, "reset").hidden = readOnly;
    part(this.root, "reset").addEventListener("click", () => {
      this.load({ language: this.editor.language, source: starters[this.editor.language] });
    });
  }

  get code() {
    return { source: this.editor.source, language: this.editor.language };
  }

  goToLine = (line) => this.editor.goToLine(line);

  /**
   * Puts other code in the editor. The focus goes there too, so Ctrl+Z brings the old code back.
   * While a job is under way it returns false instead, since the report must meet its own code.
   */
  load({ source, language }) {
    if (this.#busy) {
      this.jobs.row.scrollIntoView({ block: "nearest" });
      this.announce("Wait for the result, or cancel, before you replace the code.");
      return false;
    }
    this.editor.switchTo(language);
    this.editor.source = source;
    this.#switchTo(language);
    this.editor.view.focus();
    return true;
  }

  announce(text) {
    part(this.root, "announcer").textContent = text;
  }

  markSteps(steps) {
    markSteps(this.editor.view, steps);
  }

  /** Opens the X-ray of `code`, which `url` gives for `body`. */
  async xray(url, body, code = this.code) {
    this.#xray ??= import("../xray/panel.js").then(({ XrayPanel }) => new XrayPanel(this));
    const panel = await this.#xray;
    const opened = panel.open({ url, body, code });
    panel.root.scrollIntoView({ block: "nearest" });
    await opened;
    // Only for someone who is still here, as with a Run.
    if (document.activeElement === this.xrayButton) panel.root.scrollIntoView({ block: "nearest" });
  }

  /** For code on the course's tables. Returns what to call after a Run, to keep an open X-ray fresh. */
  offerXray(extra = () => ({})) {
    const open = () => this.xray("/api/xrays", { ...this.code, notebook: true, ...extra() });
    this.xrayButton.hidden = false;
    this.xrayButton.addEventListener("click", open);
    return async (report) => {
      if (!report || !(await this.#xray)?.isOpen) return;
      if (report.error) this.closeXray();
      else open();
    };
  }

  async closeXray() {
    (await this.#xray)?.close();
  }

  /** Resolves to the report, if there is one. */
  async run(url, extra = {}) {
    const body = { ...this.code, notebook: true, ...extra };
    const report = (await this.perform("runs", () => JobFollower.start(url, body)))?.report;
    if (report) {
      this.markSteps(report.steps.filter((step) => step.kind));
      const { error, verdict } = report;
      this.show(
        runReport(report, this.goToLine),
        error ? `${VERDICTS[verdict]}. ${error.message}` : "Finished.",
      );
    }
    return report;
  }

  /** Starts a job unless one is under way. Resolves to the finished job, or else to null. */
  async perform(kind, start) {
    if (this.#busy) return null;
    this.#setBusy(true);
    try {
      const job = await this.jobs.follow(kind, start());
      if (job.report) markProblems(this.editor.view, job.report);
      else this.show(h("p", { class: "muted" }, "Cancelled."), "Cancelled.");
      return job;
    } catch (error) {
      this.show(
        error.report ? problems(error.report) : notice("bad", h("p", {}, error.message)),
        error.message,
      );
      return null;
    } finally {
      this.#setBusy(false);
    }
  }

  show(content, announcement) {
    fill(this.output, content);
    this.announce(announcement);
    // Only for someone who is still here: a slow job must not pull a reader back up the page.
    const { top, bottom } = this.root.getBoundingClientRect();
    if (top > innerHeight || bottom < 0) return;
    // A grade deserves the screen. After a Run, the code should stay in sight.
    const submitted = () => this.root.querySelector(".submit-bar :focus");
    requestAnimationFrame(() => {
      (submitted() ? this.output : this.output.firstElementChild)?.scrollIntoView({
        block: "nearest",
      });
    });
  }

  #switchTo(language) {
    this.editor.switchTo(language);
    for (const tab of this.tabs) tab.checked = tab.value === language;
    markProblems(this.editor.view, {});
    this.markSteps([]);
    fill(this.output);
    this.dispatchEvent(new Event("clear"));
  }

  #setBusy(busy) {
    this.#busy = busy;
    this.output.setAttribute("aria-busy", busy);
    // A report must meet the language that it was asked for.
    for (const tab of this.tabs) tab.disabled = busy;
    // Not `disabled`, which would drop the keyboard's focus from the button that was pressed.
    for (const name of ["run", "submit", "reset"])
      part(this.root, name)?.setAttribute("aria-disabled", busy);
    if (busy) this.announce("");
  }
}
