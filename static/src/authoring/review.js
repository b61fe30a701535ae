import { fill, part, plural } from "../lib/dom.js";
import { message, notice, problemList } from "./notices.js";
import { ask } from "./requests.js";

/** Each `data-review` button starts the check that it describes. */
export function mountReview(root, { before = () => {}, after }) {
  const panel = part(root, "review");
  const [running, outcome] = [part(panel, "running"), part(panel, "outcome")];
  const bar = panel.querySelector("progress");
  const buttons = root.querySelectorAll("[data-review]");
  let busy = false;

  function setBusy(now) {
    busy = now;
    running.hidden = !now;
    for (const button of buttons) button.ariaDisabled = String(now);
  }

  async function review(request) {
    if (busy) return;
    setBusy(true);
    panel.hidden = false;
    bar.removeAttribute("value");
    fill(outcome);
    try {
      await before();
      let status = await ask("POST", "check", request);
      while (!status.finished) {
        if (status.total) bar.value = status.done / status.total;
        status = await ask("GET", "check");
      }
      await after(request, status);
      fill(outcome, describe(status, request));
    } catch (error) {
      fill(outcome, notice("bad", "Not checked", message(error.message)));
    } finally {
      setBusy(false);
    }
  }

  for (const button of buttons) {
    button.addEventListener("click", () => review(JSON.parse(button.dataset.review)));
  }
  part(panel, "cancel").addEventListener("click", () => ask("DELETE", "check").catch(() => {}));
}

function describe({ failure, findings, published }, request) {
  if (failure) return notice("bad", request.publish ? "Not published" : "Not checked", message(failure));
  const { problems, notes, submit_ms: times } = findings;
  const counts = { lesson: findings.lessons, exercise: findings.exercises, mutant: findings.mutants };
  const checked = Object.entries(counts).flatMap(([noun, n]) => (n ? plural(n, noun) : []));
  const slowest = Math.max(0, ...Object.values(times));
  const summary = [
    checked.length && `Checked ${checked.join(", ")}.`,
    slowest && `A Submit takes up to ${(slowest / 1000).toFixed(1)} seconds.`,
    published && "Learners now see this version.",
  ];
  const count = plural(problems.length, "problem");
  return [
    problems.length
      ? notice("bad", request.publish ? `Not published: ${count}` : count, problemList(problems))
      : notice("good", published ? "Published" : "No problems", message(summary.filter(Boolean).join(" "))),
    notes.length > 0 && notice("warn", "Worth knowing", problemList(notes)),
  ];
}
