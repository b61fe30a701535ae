import { part } from "../lib/dom.js";
import { DraftSaver } from "../lib/drafts.js";
import { mountSnippets } from "./snippets.js";
import { Workbench } from "./workbench.js";

export function mount(element, state) {
  const bench = new Workbench(element, state, () => {
    drafts.flush();
    bench.run("/api/runs").then(refreshXray);
  });
  const refreshXray = bench.offerXray();
  const drafts = new DraftSaver("/api/playground/draft", bench.draftStatus);
  bench.addEventListener("edit", () => drafts.save(bench.code));
  mountSnippets(part(element, "snippets"), bench);
}
