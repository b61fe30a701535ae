// A past attempt: its code in a read-only editor, with the report, the X-ray and, for staff, the cases.

import { markProblems } from "../editor/marks.js";
import { fill, h, mark, part, withCode } from "../lib/dom.js";
import { JobFollower } from "../lib/job.js";
import { inputAndOutputs } from "../report/diff.js";
import { gradeReport } from "../report/grade.js";
import { notice } from "../report/pieces.js";
import { Workbench } from "../widgets/workbench.js";

export function mount(element, { source, language, report, api }) {
  const state = { starters: { [language]: source }, schemas: {}, readOnly: true };
  const bench = new Workbench(element, state, () => {});
  part(bench.root, "run").hidden = part(bench.root, "key-help").hidden = true;
  bench.xrayButton.hidden = !report?.cases.length || Boolean(report.withheld);
  bench.xrayButton.parentElement.hidden = bench.xrayButton.hidden;
  bench.xrayButton.addEventListener("click", () => bench.xray(`${api}/xrays`, {}));
  if (report) {
    fill(bench.output, gradeReport(report, bench.goToLine));
    markProblems(bench.editor.view, report);
  }
  const evidence = part(element, "evidence");
  if (evidence) offerCases(evidence, `${api}/evidence`, bench);
}

function offerCases(panel, url, bench) {
  const button = panel.querySelector("button");
  const cases = h("div", { class: "stack" });
  panel.append(JobFollower.row(), cases);
  const jobs = new JobFollower(panel, (text) => bench.announce(text));
  const caseView = (each) =>
    h(
      "details",
      { open: !each.passed },
      h("summary", {}, mark(each.passed), " ", withCode(each.description)),
      h("div", { class: "report-section" }, inputAndOutputs(each, bench.goToLine, "Their output")),
    );
  button.addEventListener("click", async () => {
    button.parentElement.hidden = true;
    try {
      const { evidence } = await jobs.follow("runs", JobFollower.start(url));
      fill(cases, evidence?.cases.map(caseView));
      button.parentElement.hidden = Boolean(evidence);
    } catch (error) {
      fill(cases, notice("bad", h("p", {}, error.message)));
      button.parentElement.hidden = false;
    }
  });
  if ("atOnce" in button.dataset) button.click();
}
