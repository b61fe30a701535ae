// Stages form a tree, so nested boxes lay them out: each stands under those that feed it.

import { h, plural, withCode } from "../lib/dom.js";

const TRANSFERS = { shuffle: "Shuffle", broadcast: "Broadcast", subquery: "Subquery" };

export function summary({ stages }) {
  const shuffles = stages.map(({ sends }) => sends).filter((sends) => sends?.kind === "shuffle");
  const total = (field) => shuffles.reduce((sum, sends) => sum + (sends[field] ?? 0), 0);
  const cost = shuffles.length
    ? `${plural(shuffles.length, "shuffle")} moving ${plural(total("rows"), "row")} (${bytes(total("size"))})`
    : "no shuffle";
  return `${plural(stages.length, "stage")}, ${cost}`;
}

function bytes(size) {
  if (size < 1000) return plural(size, "byte");
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

/** Without `actions` it is only a picture. */
export function diagram(xray, actions = null, label = "Stages") {
  function branch(stage) {
    const feeders = xray.stages.filter(({ sends }) => sends?.to_stage === stage.number);
    return h(
      "div",
      { class: "branch" },
      feeders.length && h("div", { class: "feeders" }, feeders.map(branch)),
      h(
        "div",
        { class: "stage" },
        h("p", { class: "stage-name" }, `Stage ${stage.number}`),
        stage.work.length
          ? h(
              "ol",
              {},
              stage.work.map((work) => h("li", {}, workBox(work, xray, actions))),
            )
          : h("p", { class: "work source" }, "Passes the rows on"),
      ),
      stage.sends && transfer(stage.sends),
    );
  }
  return h(
    "div",
    { class: "diagram", role: "group", "aria-label": label, tabindex: 0 },
    branch(xray.stages.at(-1)),
  );
}

function workBox({ step, does, rows, remark }, xray, actions) {
  const badge = remark && h("span", { class: "badge info" }, remark);
  const words = does.length && h("span", { class: "does" }, withCode(does.join(" · ")));
  if (step === null) {
    const count = rows !== null && h("span", { class: "figure" }, plural(rows, "row"));
    return h("div", { class: "work source" }, words, badge, count);
  }
  const { op, line, code, kind, repeats } = xray.steps[step];
  const content = [
    h("code", { title: code }, code.replace(/\s*\n\s*/g, " ") || op),
    h(
      "span",
      { class: "work-notes" },
      kind && h("span", { class: "kind" }, kind),
      repeats > 1 && h("span", {}, `${repeats} times`),
      // A filter's own code says as much.
      !["filter", "where"].includes(op) && words,
      badge,
      line && h("span", { class: "figure" }, `Line ${line}`),
    ),
  ];
  if (!actions) return h("div", { class: "work", "data-kind": kind }, content);
  const [point, leave] = [() => actions.onPoint(step), () => actions.onPoint(null)];
  return h(
    "button",
    {
      type: "button",
      class: "work",
      "data-kind": kind,
      "data-step": step,
      onclick: () => actions.onPick(step),
      onpointerenter: point,
      onfocus: point,
      onpointerleave: leave,
      onblur: leave,
    },
    content,
  );
}

function transfer({ kind, to_stage: to, layout, rows, size, then_broadcast: thenBroadcast }) {
  const figures = [rows !== null && plural(rows, "row"), size !== null && bytes(size)];
  return h(
    "div",
    { class: `transfer ${kind === "shuffle" ? "wide" : "narrow"}` },
    h(
      "p",
      {},
      h("strong", {}, TRANSFERS[kind], " ", withCode(layout), thenBroadcast && ", then broadcast"),
      h("span", {}, figures.filter(Boolean).join(" · ")),
      h("span", { class: "visually-hidden" }, `, to stage ${to}`),
    ),
  );
}
