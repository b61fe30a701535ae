// What a run found, shown at its line. Marks follow their lines through edits.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { h, withCode } from "../lib/dom.js";

class Note extends WidgetType {
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    // The report says the same, where a screen reader will not take it for code.
    return h("div", { class: "line-note", "aria-hidden": "true" }, withCode(this.message));
  }
}

function markLayer() {
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, transaction) {
      const effect = transaction.effects.find((candidate) => candidate.is(replace));
      return effect ? effect.value : marks.map(transaction.changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  /** `marks` pairs a line number with the attributes for that line, or a note to go under it. */
  function set(view, marks) {
    const { doc } = view.state;
    const ranges = marks
      .filter(([line]) => line >= 1 && line <= doc.lines)
      .map(([line, mark]) =>
        mark instanceof Note
          ? Decoration.widget({ widget: mark, block: true, side: 1 }).range(doc.line(line).to)
          : Decoration.line({ attributes: mark }).range(doc.line(line).from),
      );
    view.dispatch({ effects: replace.of(Decoration.set(ranges, true)) });
  }
  return { field, set };
}

const problems = markLayer();
const steps = markLayer();
const linked = markLayer();

export const lineMarks = [problems.field, steps.field, linked.field];

export function markProblems(view, { error = null, warnings = [], requirements = [] }) {
  const notes = [...warnings, ...requirements.filter(({ met, message }) => !met && message)];
  problems.set(view, [
    ...notes.map(({ line }) => [line, { class: "line-warning" }]),
    ...notes.map(({ line, message }) => [line, new Note(message)]),
    ...(error ? [[error.line, { class: "line-error" }]] : []),
  ]);
}

export function highlightLine(view, line) {
  linked.set(view, [[line, { class: "line-linked" }]]);
}

export function cursorLine({ state }) {
  return state.doc.lineAt(state.selection.main.head).number;
}

/** Each step has a `line`, and a `kind` unless it is still to be labelled. */
export function markSteps(view, found) {
  const kindsByLine = new Map();
  for (const { line, kind } of found) {
    kindsByLine.set(line, [...(kindsByLine.get(line) ?? []), kind ?? "?"]);
  }
  steps.set(
    view,
    [...kindsByLine].map(([line, kinds]) => {
      const colour = ["?", "wide", "narrow"].find((kind) => kinds.includes(kind));
      return [line, { "data-steps": kinds.join(" · "), "data-kind": colour }];
    }),
  );
}
