import { h } from "../lib/dom.js";
import {
  lineLink,
  printedAndDisplayed,
  problems,
  section,
  stepCode,
  stepReason,
} from "./pieces.js";
import { dataTable } from "./table.js";

export function runReport(report, goToLine) {
  const classified = report.steps.filter((step) => step.kind);
  // A script that ends in a bare `result` has displayed it already.
  const shown = JSON.stringify(report.displays.at(-1)?.table) === JSON.stringify(report.result);
  const pieces = [
    problems(report, goToLine),
    printedAndDisplayed(report),
    report.result?.columns.length &&
      !shown &&
      section("Result", dataTable("Result", report.result)),
    classified.length &&
      section(
        "Steps",
        h(
          "ol",
          { class: "steps" },
          classified.map((step) => stepRow(step, goToLine)),
        ),
      ),
    report.files.length && section("Files written", fileList(report.files)),
  ];
  if (pieces.flat(Infinity).some(Boolean)) return pieces;
  return h("p", { class: "muted" }, "It ran, and printed nothing.");
}

function stepRow(step, goToLine) {
  const badge = h("span", { class: `badge ${step.kind}` }, step.kind);
  return h("li", {}, lineLink(step.line, goToLine), stepCode(step), badge, stepReason(step));
}

function fileList(files) {
  return [
    h(
      "ul",
      { class: "files", tabindex: 0 },
      files.map((file) => h("li", {}, file)),
    ),
    h("p", { class: "row-count" }, "Files last only as long as the run that wrote them."),
  ];
}
