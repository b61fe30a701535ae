import { h, mark, percent, withCode } from "../lib/dom.js";
import { counterexample, tableDiff, titledTable } from "./diff.js";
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
  const requirements = report.requirements ?? [];
  const plan =
    requirements.length &&
    section(
      "Plan",
      h(
        "ul",
        { class: "cases" },
        requirements.map((requirement) => requirementRow(requirement, goToLine)),
      ),
    );
  const output = [cases, report.counterexample && counterexample(report.counterexample, goToLine)];
  const parts = [
    [output, report.output_ok],
    [plan, requirements.every(({ met }) => met)],
    [labels, judged.every(labelledRight)],
  ];
  return [
    report.cases.length && banner(report),
    report.note && notice("info", h("p", {}, report.note)),
    problems(report, goToLine),
    // What needs fixing comes first.
    parts.sort(([, a], [, b]) => a - b).map(([content]) => content),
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
  const labelled = report.withheld ? [] : report.steps.filter((step) => step.label);
  const wrong = labelled.filter((step) => !labelledRight(step)).length;
  const unmet = (report.requirements ?? []).filter(({ met }) => !met).length;
  const faults = [
    unmet && `its plan misses ${unmet === 1 ? "one requirement" : `${unmet} requirements`}`,
    wrong && `${wrong === 1 ? "one label is" : `${wrong} labels are`} wrong`,
  ].filter(Boolean);
  if (faults.length) return `Your output is right, but ${faults.join(" and ")}.`;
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

function caseRow({ description, hidden, passed, message, missing, extra, diff }) {
  const rows = (title, table) => !diff && table?.rows.length && titledTable(title, table);
  return h(
    "li",
    {},
    mark(passed, passed ? "Passed" : "Failed"),
    h(
      "div",
      {},
      h("p", {}, withCode(description)),
      // It counts a changed row as one missing and one extra, which the pairs would contradict.
      message && !diff?.changed && h("p", { class: "reason" }, withCode(message)),
      diff && tableDiff(diff),
      rows("Expected, but missing from your result", missing),
      rows("In your result, but not expected", extra),
    ),
    h("span", { class: "badge" }, hidden ? "hidden" : "visible"),
  );
}

function requirementRow({ description, met, line, message }, goToLine) {
  return h(
    "li",
    {},
    mark(met, met ? "Met" : "Not met"),
    h(
      "div",
      {},
      h("p", {}, withCode(description)),
      message && h("p", { class: "reason" }, withCode(message)),
    ),
    lineLink(line, goToLine),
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
