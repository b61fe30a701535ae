import { api, patientGet } from "../lib/api.js";
import { h, icon, part } from "../lib/dom.js";
import { DraftSaver } from "../lib/drafts.js";
import { JobFollower } from "../lib/job.js";
import { gradeReport, gradeSummary } from "../report/grade.js";
import { VERDICTS } from "../report/pieces.js";
import { showAttempts } from "./attempts.js";
import { Help } from "./help.js";
import { Labels } from "./labels.js";
import { Workbench } from "./workbench.js";

export function mount(element, state) {
  const url = `/api/exercises/${state.id}`;
  const submissionsUrl = state.submissionsUrl ?? `${url}/submissions`;
  const bench = new Workbench(element, state, run);
  const drafts = new DraftSaver(`${url}/draft`, bench.draftStatus);
  const labels = state.labelled ? new Labels(bench, state, saveDraft) : null;
  const help = new Help(element, bench, url, state.hints);
  let lastRequest = null;
  let graded = null; // the submission in hand, if its labels were marked, and its code

  const answer = () => ({ ...bench.code, labels: { ...labels?.chosen } });

  function saveDraft() {
    drafts.save(answer());
  }

  async function run() {
    drafts.flush();
    const { source } = bench.code;
    const report = await bench.run(`${url}/runs`);
    if (report) labels?.showSteps(report.steps, source);
  }

  /** The same answer keeps its id, so a double click or a retry after a lost reply is one attempt. */
  function requestId(body) {
    const content = JSON.stringify(body);
    if (lastRequest?.content !== content) {
      lastRequest = { content, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    }
    return lastRequest.id;
  }

  function submit() {
    drafts.flush();
    const body = answer();
    return grade(bench.code, () =>
      JobFollower.start(submissionsUrl, { ...body, request_id: requestId(body) }),
    );
  }

  async function grade(code, start) {
    const job = await bench.perform("submissions", start);
    if (!job) return;
    const { report } = job;
    // These say nothing about the answer, so sending it again should grade it again.
    if (!report || ["platform_fault", "limit"].includes(report.verdict)) lastRequest = null;
    if (!report) return;
    const summary = gradeSummary(report);
    labels?.showSteps(report.steps, code.source);
    offerXray(job.id, code, report);
    bench.show(
      [gradeReport(report, bench.goToLine), graded && nextSteps()],
      report.steps_changed ? summary : `${VERDICTS[report.verdict]}. ${summary}`,
    );
    if (report.steps_changed) labels?.focusFirstUnlabelled();
    else listAttempts(await patientGet(submissionsUrl));
    element.dispatchEvent(new Event("answered", { bubbles: true }));
  }

  function listAttempts(attempts) {
    showAttempts(element, attempts, restore);
    help.update(attempts);
  }

  function offerXray(id, { source, language } = {}, report = null) {
    graded = report?.cases.length && !report.withheld ? { id, code: { source, language } } : null;
    bench.xrayButton.hidden = !graded;
    bench.closeXray();
  }

  function openXray() {
    bench.xray(`/api/submissions/${graded.id}/xrays`, {}, graded.code);
  }

  function nextSteps() {
    const words = [icon("xray"), "See what Spark did with your answer"];
    return h("p", {}, h("button", { type: "button", class: "button", onclick: openXray }, words));
  }

  function restore(id, code, report) {
    if (!(code.language in state.starters && bench.load(code))) return;
    offerXray(id, code, report);
    if (labels) labels.chosen = code.labels;
    saveDraft();
  }

  bench.addEventListener("edit", saveDraft);
  part(element, "submit").addEventListener("click", submit);
  bench.addEventListener("clear", () => offerXray());
  bench.xrayButton.addEventListener("click", openXray);
  listAttempts(state.attempts);

  const pending = state.attempts.findLast((attempt) => attempt.state === "queued");
  if (pending) grade(bench.code, () => api("GET", `/api/submissions/${pending.id}`));
}
