// The pieces that the reports of a Run and of a Submit share.

import { h, icon, withCode } from "../lib/dom.js";
import { dataTable } from "./table.js";

export const VERDICTS = {
  passed: "Passed",
  failed: "Not yet",
  error: "Error",
  limit: "Over a limit",
  refused: "Not allowed",
  platform_fault: "Our fault, not yours",
};

export function section(title, ...children) {
  return h("div", { class: "report-section" }, h("p", { class: "report-title" }, title), children);
}

export function printed(text) {
  return h("pre", { class: "printed", tabindex: 0 }, text);
}

export function notice(tone, ...children) {
  return h("div", { class: `notice ${tone}` }, icon("alert"), h("div", {}, children));
}

/** Without `goToLine` the code is not the one in the editor, so the line is only named. */
export function lineLink(line, goToLine) {
  if (!line) return h("span", { class: "line-link" });
  if (!goToLine) return h("span", { class: "line-link" }, `Line ${line}`);
  return h(
    "button",
    { type: "button", class: "line-link", onclick: () => goToLine(line) },
    `Line ${line}`,
  );
}

export function problems(report, goToLine) {
  const problem = (tone, title, { line, message, hint, detail }) =>
    notice(
      tone,
      h("p", { class: "notice-title" }, title, line && lineLink(line, goToLine)),
      h("p", { class: "message" }, withCode(message)),
      hint && h("p", { class: "message" }, h("strong", {}, "Hint: "), withCode(hint)),
      detail && h("details", {}, h("summary", {}, "The original message"), printed(detail)),
    );
  return [
    report.error &&
      problem(
        "bad",
        report.verdict === "failed" ? "Error" : VERDICTS[report.verdict],
        report.error,
      ),
    report.warnings.map((warning) => problem("warn", "Warning", warning)),
  ];
}

/** Printed text, with each displayed table where the script showed it. */
export function printedAndDisplayed({ stdout, stderr, displays }) {
  // Positions count code points, as Python does; a JavaScript string counts UTF-16 units.
  const characters = displays.length ? Array.from(stdout) : [stdout];
  const between = (from, to) => {
    const text = characters.slice(from, to).join("");
    return text && printed(text);
  };
  const pieces = displays.map(({ position, table }, index) => [
    between(displays[index - 1]?.position ?? 0, position),
    dataTable("Displayed table", table),
  ]);
  return [
    (stdout || displays.length) &&
      section("Output", pieces, between(displays.at(-1)?.position ?? 0)),
    stderr &&
      h("details", { class: "stderr" }, h("summary", {}, "Standard error"), printed(stderr)),
  ];
}

export function stepCode(step) {
  return h("code", { class: "step-code", title: step.code }, step.code || step.op);
}

export function stepReason({ reason }) {
  return reason && h("p", { class: "reason" }, withCode(reason));
}
