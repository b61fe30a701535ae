import { svg } from "../lib/dom.js";

const WIDTH = 380;
const BOX = 132;
const INSET = 7;
const SLOT = 23;
const CHIP = 19;
const HEAD = 22;
const GAP = 9;
const TOP = 18;
const RIGHT = WIDTH - BOX;
const COLOURS = 6;
const LABEL_LENGTH = 15;

export function staysInPlace({ shuffled, rows }) {
  return !shuffled && rows.every(({ source, target }) => target === null || target === source);
}

/** Stacks a box for each partition, and gives each of its rows a height. */
function stack(rows, partitionOf) {
  const boxes = [];
  const heights = new Map();
  let y = TOP;
  for (const [partition, members] of [...Map.groupBy(rows, partitionOf)].sort(
    ([a], [b]) => a - b,
  )) {
    members.forEach((row, index) => heights.set(row, y + HEAD + index * SLOT));
    const height = HEAD + members.length * SLOT + 3;
    boxes.push({ partition, y, height });
    y += height + GAP;
  }
  return { boxes, heights, bottom: y - GAP };
}

export function drawMove(move, keys, description) {
  const { rows } = move;
  const firsts = new Map(rows.toReversed().map((row) => [row.row, row]));
  const originals = rows.filter((row) => firsts.get(row.row) === row);
  const kept = rows.filter(({ target }) => target !== null);
  // Rows that stay keep their height too, so that their paths are level.
  const level = staysInPlace(move);
  const left = stack(level ? rows : originals, ({ source }) => source);
  const byKey = kept.toSorted((a, b) => a.key.localeCompare(b.key));
  const right = level ? left : stack(byKey, ({ target }) => target);
  const colour = ({ key }) => `key-${keys.indexOf(key) % COLOURS}`;
  const start = (row) => left.heights.get(firsts.get(row.row));

  function chip(row, x, y, attributes = {}) {
    const characters = Array.from(row.key || "row");
    const label =
      characters.slice(0, LABEL_LENGTH).join("") + (characters[LABEL_LENGTH] ? "…" : "");
    return svg(
      "g",
      { class: `chip ${colour(row)} ${row.target === null ? "dropped" : ""}`, ...attributes },
      svg(
        "title",
        {},
        move.columns.map((name, at) => `${name}: ${row.cells[at] ?? "NULL"}`).join("\n"),
      ),
      svg("rect", { x: x + INSET, y, width: BOX - 2 * INSET, height: CHIP, rx: 5 }),
      svg("text", { x: x + INSET + 6, y: y + 13.5 }, label),
    );
  }

  function path(row) {
    const [from, to] = [start(row) + CHIP / 2, right.heights.get(row) + CHIP / 2];
    const d = `M${BOX - INSET} ${from}C${WIDTH / 2} ${from} ${WIDTH / 2} ${to} ${RIGHT + INSET} ${to}`;
    return svg("path", { class: `trail ${colour(row)}`, d, pathLength: 1 });
  }

  const box =
    (x) =>
    ({ partition, y, height }) => [
      svg("rect", { class: "partition", x: x + 0.5, y, width: BOX - 1, height, rx: 8 }),
      svg("text", { class: "caption", x: x + INSET + 1, y: y + 15 }, `Partition ${partition}`),
    ];
  const height = Math.max(left.bottom, right.bottom) + 1;
  return svg(
    "svg",
    {
      class: "move-picture",
      viewBox: `0 0 ${WIDTH} ${height}`,
      role: "img",
      "aria-label": description,
    },
    svg("text", { class: "caption side", x: 1, y: 11 }, "Before"),
    svg("text", { class: "caption side", x: RIGHT + 1, y: 11 }, "After"),
    left.boxes.map(box(0)),
    right.boxes.map(box(RIGHT)),
    kept.map(path),
    originals.map((row) => [
      chip(row, 0, start(row)),
      row.target === null &&
        svg("text", { class: "caption", x: BOX + 7, y: start(row) + 13.5 }, "dropped"),
    ]),
    kept.map((row) => {
      const y = right.heights.get(row);
      return chip(row, RIGHT, y, { "data-climb": start(row) - y });
    }),
  );
}

/** The picture is complete when still, so without motion nothing is lost. */
export function play(picture) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const trails = picture.querySelectorAll(".trail");
  const chips = picture.querySelectorAll("[data-climb]");
  chips.forEach((chip, index) => {
    const delay = 250 + (index * 1200) / chips.length;
    const timing = { duration: 900, delay, easing: "ease-in-out", fill: "backwards" };
    chip.animate({ translate: [`${-RIGHT}px ${chip.dataset.climb}px`, "0 0"] }, timing);
    trails[index].animate({ strokeDashoffset: [1, 0] }, timing);
  });
}
