import { fill, h } from "../lib/dom.js";
import { notice, printed, section } from "../report/pieces.js";
import { Workbench } from "./workbench.js";

// For each example's element, a function giving its first tab as the learner has left it.
const definitions = new Map();

export function mount(element, state) {
  const context = () => ({ prelude: preludeOf(element) });
  const bench = new Workbench(element, state, () =>
    bench.run("/api/runs", context()).then(refreshXray),
  );
  const refreshXray = bench.offerXray(context);
  const [first] = Object.keys(state.starters);
  // A block that is meant to fail would stop every block after it.
  if (!state.errors[first]) {
    definitions.set(element, () => ({ language: first, source: bench.editor.sourceIn(first) }));
  }

  function showRecordedOutput() {
    const { source, language } = bench.code;
    if (source !== state.starters[language]) return;
    const [output, error] = [state.outputs[language], state.errors[language]];
    fill(
      bench.output,
      output && section("Output", printed(output)),
      error &&
        notice(
          "warn",
          h("p", {}, "As written, this fails with ", h("code", {}, error), ". Run it to see why."),
        ),
    );
  }
  bench.addEventListener("clear", showRecordedOutput);
  showRecordedOutput();
}

function preludeOf(element) {
  const examples = [...document.querySelectorAll("[data-widget=example]")];
  return examples
    .slice(0, examples.indexOf(element))
    .flatMap((earlier) => definitions.get(earlier)?.() ?? []);
}
