import { h, plural } from "../lib/dom.js";

const NUMERIC = /^(tinyint|smallint|int|bigint|float|double|decimal)\b/;

export function dataTable(title, { columns, rows, total_rows: total }) {
  const alignment = columns.map(({ type }) => NUMERIC.test(type) && "number");
  const heading = ({ name, type }, index) =>
    h("th", { scope: "col", class: alignment[index] }, name, h("span", { class: "type" }, type));
  const cell = (value, index) =>
    h("td", { class: alignment[index] }, value ?? h("span", { class: "null" }, "NULL"));
  return h(
    "div",
    { class: "data-table" },
    h(
      "div",
      { class: "scroller", tabindex: 0, role: "group", "aria-label": title },
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, columns.map(heading))),
        h(
          "tbody",
          {},
          rows.map((row) => h("tr", {}, row.map(cell))),
        ),
      ),
    ),
    h("p", { class: "row-count" }, rowCount(rows.length, total)),
  );
}

function rowCount(shown, total) {
  if (total === null) return `First ${plural(shown, "row")}; there are more`;
  return shown === total ? plural(total, "row") : `First ${shown} of ${plural(total, "row")}`;
}

export function mount(element, { title, table }) {
  element.append(dataTable(title, table));
}
