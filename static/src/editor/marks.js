// What a run found, shown at its line. Marks follow their lines through edits.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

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
  /** `marks` pairs a line number with the attributes for that line. */
  function set(view, marks) {
    const { doc } = view.state;
    const ranges = marks
      .filter(([line]) => line >= 1 && line <= doc.lines)
      .map(([line, attributes]) => Decoration.line({ attributes }).range(doc.line(line).from));
    view.dispatch({ effects: replace.of(Decoration.set(ranges, true)) });
  }
  return { field, set };
}

const problems = markLayer();
const steps = markLayer();

export const lineMarks = [problems.field, steps.field];

export function markProblems(view, { error = null, warnings = [] }) {
  problems.set(view, [
    ...warnings.map(({ line }) => [line, { class: "line-warning" }]),
    ...(error ? [[error.line, { class: "line-error" }]] : []),
  ]);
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
