import { h, plural } from "../lib/dom.js";

const NUMERIC = /^(tinyint|smallint|int|bigint|float|double|decimal)\b/;

/** `marks` gives some columns, by name, a `tone` and a few `words`. */
export function dataTable(title, { columns, rows, total_rows: total }, marks = {}) {
  const markOf = (name) => (Object.hasOwn(marks, name) ? marks[name] : null);
  const classes = columns.map(({ name, type }) =>
    [NUMERIC.test(type) && "number", markOf(name) && `marked ${markOf(name).tone}`]
      .filter(Boolean)
      .join(" "),
  );
  const heading = ({ name, type }, index) =>
    h(
      "th",
      { scope: "col", class: classes[index] },
      name,
      h("span", { class: "type" }, type),
      markOf(name) && h("span", { class: "column-mark" }, markOf(name).words),
    );
  const cell = (value, index) => h("td", { class: classes[index] }, value ?? nullMark());
  return h(
    "div",
    { class: "data-table" },
    scrollingTable(
      title,
      h("thead", {}, h("tr", {}, columns.map(heading))),
      h(
        "tbody",
        {},
        rows.map((row) => h("tr", {}, row.map(cell))),
      ),
    ),
    h("p", { class: "row-count" }, rowCount(rows.length, total)),
  );
}

export function scrollingTable(title, ...sections) {
  const table = h("table", {}, sections);
  return h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": title }, table);
}

export function nullMark() {
  return h("span", { class: "null" }, "NULL");
}

function rowCount(shown, total) {
  if (total === null) return `First ${plural(shown, "row")}; there are more`;
  return shown === total ? plural(total, "row") : `First ${shown} of ${plural(total, "row")}`;
}

export function mount(element, { title, table }) {
  element.append(dataTable(title, table));
}
