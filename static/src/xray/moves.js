// Rows on the move: the partitions before a step on the left, and after it on the right.

import { h, icon, plural, withCode } from "../lib/dom.js";
import { dataTable } from "../report/table.js";
import { drawMove, play, staysInPlace } from "./move-picture.js";

export function movesView({ moves, rows_in: rowsIn }) {
  // One list for all, so that a key has the same colour on both sides of a join.
  const keys = [...new Set(moves.flatMap(({ rows }) => rows.map(({ key }) => key)))];
  if (moves.length) return moves.map((move) => moveView(move, keys));
  const reason = rowsIn.some(Boolean)
    ? "Rows cannot be followed through this step: Spark left it out, served it from the cache, or left nothing to know a row by."
    : "No rows enter this step from an earlier one.";
  return h("p", { class: "muted" }, `${reason} The Data tab shows what came out.`);
}

function moveView(move, keys) {
  const words = sentence(move);
  const picture = drawMove(move, keys, words.replaceAll("`", ""));
  const shown = new Set(move.rows.map(({ row }) => row)).size;
  const replay = h(
    "button",
    { type: "button", class: "button quiet replay", onclick: () => play(picture) },
    icon("play"),
    "Replay",
  );
  requestAnimationFrame(() => play(picture));
  return h(
    "div",
    { class: "move" },
    h("p", { class: "entry-title" }, h("strong", {}, withCode(move.title)), replay),
    h("p", {}, withCode(words)),
    picture,
    h(
      "p",
      { class: "row-count" },
      shown < move.total_rows && `${shown} of ${plural(move.total_rows, "row")}. `,
      move.key.length && withCode(`Labelled and coloured by \`${move.key.join("`, `")}\`. `),
      move.notes.join(" "),
    ),
    h("details", {}, h("summary", {}, "The same as a table"), asTable(move)),
  );
}

function sentence(move) {
  if (move.shuffled) return "Each row is written out, then fetched by its new partition.";
  if (!staysInPlace(move)) return "There is no shuffle, but rows are read into other partitions.";
  const dropped = move.rows.filter(({ target }) => target === null).length;
  return `No row leaves its partition.${dropped ? ` ${dropped} of these ${dropped === 1 ? "is" : "are"} dropped.` : ""}`;
}

function asTable({ columns, rows }) {
  const column = (name) => ({ name, type: "" });
  return dataTable("Rows and their partitions", {
    columns: ["From partition", "To partition", ...columns].map(column),
    rows: rows.map(({ source, target, cells }) => [
      `${source}`,
      `${target ?? "dropped"}`,
      ...cells,
    ]),
    total_rows: rows.length,
  });
}
