// The X-ray's views that are text and tables.

import { h, plural, withCode } from "../lib/dom.js";
import { lineLink, stepCode } from "../report/pieces.js";
import { dataTable } from "../report/table.js";

export function stepHeading(step, data, goToLine) {
  const count = (rows) => rows.toLocaleString("en");
  const counts = data && [
    data.rows_in.length && `Rows in: ${data.rows_in.map(count).join(" and ")}. `,
    `Rows out: ${count(data.table.total_rows)}. `,
    step.repeats > 1 ? "Counted in its last round." : "Counted with the steps in your order.",
  ];
  return h(
    "div",
    { class: "step-heading" },
    stepCode(step),
    lineLink(step.line, goToLine),
    counts && h("p", { class: "muted" }, counts),
  );
}

export function dataView({ table, added, changed, dropped }) {
  const marks = Object.fromEntries([
    ...added.map((name) => [name, { tone: "good", words: "added" }]),
    ...changed.map((name) => [name, { tone: "warn", words: "changed" }]),
  ]);
  const listing = (tone, words, names) =>
    names.length &&
    h(
      "p",
      { class: "column-list" },
      h("span", { class: `badge ${tone}` }, words),
      names.map((name) => h("code", {}, name)),
    );
  const lists = [
    listing("good", "added", added),
    listing("warn", "changed", changed),
    listing("bad", "dropped", dropped),
  ];
  return [
    lists.some(Boolean) ? lists : h("p", {}, "No column was added, changed or dropped."),
    dataTable("Data after this step", table, marks),
  ];
}

export function changesView({ changes, steps }, goToLine) {
  if (!changes.length) return h("p", { class: "muted" }, "Spark ran this much as you wrote it.");
  const item = ({ title, text, step }) =>
    h(
      "li",
      {},
      h(
        "p",
        { class: "entry-title" },
        h("strong", {}, title),
        lineLink(steps[step]?.line, goToLine),
      ),
      h("p", { class: "muted" }, withCode(text)),
    );
  return [
    h("p", {}, "What Spark did differently from what you wrote:"),
    h("ul", { class: "entries" }, changes.map(item)),
  ];
}

export function planView({ operators, stages, steps }, goToLine) {
  const item = ({ title, explanation, text, step, rows }) =>
    h(
      "li",
      {},
      h(
        "p",
        { class: "entry-title" },
        h("strong", {}, withCode(title)),
        rows !== null && h("span", { class: "badge" }, plural(rows, "row")),
        lineLink(steps[step]?.line, goToLine),
      ),
      h("p", { class: "muted" }, withCode(explanation)),
      h("code", { class: "operator" }, text),
    );
  return [
    h("p", {}, withCode("The plan that ran, first operator first. `explain` prints it bottom up.")),
    h(
      "div",
      { class: "plan", tabindex: 0, role: "group", "aria-label": "Operators" },
      stages.map(({ number }) => [
        h("p", { class: "stage-name" }, `Stage ${number}`),
        h("ol", { class: "entries" }, operators.filter(({ stage }) => stage === number).map(item)),
      ]),
    ),
  ];
}
