import { h, mark, percent, withCode } from "../lib/dom.js";
import {
  VERDICTS,
  lineLink,
  notice,
  printedAndDisplayed,
  problems,
  section,
  stepCode,
  stepReason,
} from "./pieces.js";
import { dataTable } from "./table.js";

const labelledRight = (step) => step.accepted.includes(step.label);

export function gradeReport(report, goToLine) {
  if (report.steps_changed) return notice("info", h("p", {}, gradeSummary(report)));
  const judged = report.steps.filter((step) => step.label && step.kind);
  const cases =
    report.cases.length && section("Cases", h("ul", { class: "cases" }, report.cases.map(caseRow)));
  const labels =
    judged.length &&
    section(
      "Labels",
      h(
        "ol",
        { class: "steps" },
        judged.map((step) => labelRow(step, goToLine)),
      ),
    );
  return [
    report.cases.length && banner(report),
    problems(report, goToLine),
    // What needs fixing comes first.
    report.output_ok && !judged.every(labelledRight) ? [labels, cases] : [cases, labels],
    printedAndDisplayed(report),
  ];
}

export function gradeSummary(report) {
  if (report.steps_changed)
    return "Label each step as narrow or wide, then submit again. No attempt was used.";
  if (!report.cases.length) return report.error?.message ?? "";
  if (!report.output_ok) {
    const failed = report.cases.filter(({ passed }) => !passed).length;
    return `Your output is wrong in ${failed} of ${report.cases.length} cases.`;
  }
  const labelled = report.steps.filter((step) => step.label);
  const wrong = labelled.filter((step) => !labelledRight(step)).length;
  if (wrong)
    return `Your output is right, but ${wrong === 1 ? "one label is" : `${wrong} labels are`} wrong.`;
  return `Your output is right in every case${labelled.length ? ", and so is every label" : ""}.`;
}

function banner(report) {
  const passed = report.verdict === "passed";
  return h(
    "div",
    { class: `verdict ${passed ? "good" : "warn"}` },
    h(
      "div",
      {},
      h("p", { class: "verdict-title" }, VERDICTS[report.verdict]),
      h("p", {}, gradeSummary(report)),
    ),
    h(
      "p",
      { class: "score" },
      h("span", { class: "visually-hidden" }, "Score: "),
      percent(report.score),
    ),
  );
}

function caseRow({ description, hidden, passed, message, missing, extra }) {
  const rows = (title, table) =>
    table?.rows.length &&
    h("div", { class: "difference" }, h("p", {}, title), dataTable(title, table));
  return h(
    "li",
    {},
    mark(passed, passed ? "Passed" : "Failed"),
    h(
      "div",
      {},
      h("p", {}, withCode(description)),
      message && h("p", { class: "reason" }, withCode(message)),
      rows("Expected, but missing from your result", missing),
      rows("In your result, but not expected", extra),
    ),
    h("span", { class: "badge" }, hidden ? "hidden" : "visible"),
  );
}

function labelRow(step, goToLine) {
  const right = labelledRight(step);
  const verdict = right ? step.label : `${step.kind}, not ${step.label}`;
  return h(
    "li",
    {},
    lineLink(step.line, goToLine),
    stepCode(step),
    h(
      "span",
      { class: "label-verdict" },
      h("span", { class: `badge ${right ? step.label : "bad"}` }, verdict),
      mark(right),
    ),
    stepReason(step),
  );
}
