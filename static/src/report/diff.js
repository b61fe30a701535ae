// How a result differs from the expected one, and the smallest input that shows it.

import { h, plural, withCode } from "../lib/dom.js";
import { problems, section } from "./pieces.js";
import { dataTable, nullMark, scrollingTable } from "./table.js";

export function tableDiff({ columns, key, rows, pattern, ...counts }) {
  const heading = ({ name, type }) =>
    h(
      "th",
      { scope: "col" },
      name,
      h("span", { class: "type" }, key.includes(name) ? "key" : type),
    );
  const line = (words, tone, cells) =>
    h("tr", { class: tone }, h("th", { scope: "row" }, words), cells.map(diffCell));
  const pair = ({ status, expected, actual }) =>
    h(
      "tbody",
      { class: status },
      expected && line(actual ? "Expected" : "Missing", "good", expected),
      actual && line(expected ? "Yours" : "Extra", "bad", actual),
    );
  const head = h("tr", {}, h("th", { scope: "col" }, "Row"), columns.map(heading));
  return h(
    "div",
    { class: "difference data-table diff" },
    pattern && h("p", {}, withCode(pattern)),
    scrollingTable("Rows that differ", h("thead", {}, head), rows.map(pair)),
    h("p", { class: "row-count" }, tally(counts, rows.length), legend(rows)),
  );
}

function diffCell({ text, differs, parts }) {
  const piece = ({ text, invisible }) =>
    invisible
      ? h(
          "span",
          { class: "invisible", role: "img", "aria-label": invisible, title: invisible },
          text,
        )
      : text;
  let content = parts.length ? parts.map(piece) : (text ?? nullMark());
  if (text === "") content = h("span", { class: "null" }, "empty text");
  if (!differs) return h("td", {}, content);
  return h("td", {}, h("mark", {}, content, h("span", { class: "visually-hidden" }, " (differs)")));
}

function tally({ changed, missing, extra, same }, shown) {
  const counts = Object.entries({ "with a wrong value": changed, missing, extra, right: same });
  const parts = counts
    .filter(([, count]) => count)
    .map(([words, count]) => `${plural(count, "row")} ${words}`);
  return `${parts.join(", ")}.${shown < changed + missing + extra ? ` The first ${shown} that differ are shown.` : ""}`;
}

function legend(rows) {
  const cells = rows.flatMap(({ expected, actual }) => [...(expected ?? []), ...(actual ?? [])]);
  const standIns = cells.flatMap(({ parts }) => parts).filter(({ invisible }) => invisible);
  const signs = new Map(standIns.map(({ text, invisible }) => [invisible, Array.from(text)[0]]));
  return [...signs].map(([name, sign]) => [
    " ",
    h("span", { class: "invisible" }, sign),
    ` = ${name}.`,
  ]);
}

export function titledTable(title, table) {
  return h(
    "div",
    { class: "difference" },
    h("p", {}, withCode(title)),
    dataTable(title.replaceAll("`", ""), table),
  );
}

export function counterexample(example, goToLine) {
  const { description, minimal } = example;
  return section(
    minimal ? "The smallest input that shows the fault" : "A small input that shows the fault",
    h("p", {}, "Cut down from this hidden case: ", withCode(description)),
    inputAndOutputs(example, goToLine, "Your output"),
  );
}

export function inputAndOutputs(example, goToLine, actualTitle) {
  const { inputs, expected, actual, error, message, diff } = example;
  return [
    inputs.map(({ name, table }) => titledTable(`Input \`${name}\``, table)),
    h(
      "div",
      { class: "both-outputs" },
      titledTable("Expected output", expected),
      actual && titledTable(actualTitle, actual),
    ),
    error && problems({ verdict: "error", error, warnings: [] }, goToLine),
    message && !diff?.changed && h("p", { class: "reason" }, withCode(message)),
    diff?.changed && tableDiff(diff),
  ];
}
