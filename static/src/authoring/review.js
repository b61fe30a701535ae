import { fill, part, plural } from "../lib/dom.js";
import { failure, message, notice, problemList } from "./notices.js";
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

  /** `begin` gives the check's first status. */
  async function review(request, begin) {
    if (busy) return;
    setBusy(true);
    panel.hidden = false;
    bar.removeAttribute("value");
    fill(outcome);
    try {
      let status = await begin();
      while (!status.finished) {
        if (status.total) bar.value = status.done / status.total;
        status = await ask("GET", "check");
      }
      await after(request, status);
      fill(outcome, describe(status, request));
    } catch (error) {
      fill(outcome, failure("Not checked", error));
    } finally {
      setBusy(false);
    }
  }

  for (const button of buttons) {
    const request = JSON.parse(button.dataset.review);
    const begin = async () => {
      await before();
      return ask("POST", "check", request);
    };
    button.addEventListener("click", () => review(request, begin));
  }
  // A check goes on when its page is left, so the next page takes it up.
  if (!panel.hidden) review({}, () => ask("GET", "check"));
  part(panel, "cancel").addEventListener("click", () => ask("DELETE", "check").catch(() => {}));

  return {
    /** Good news no longer holds after an edit. */
    outdate() {
      const words = message("Learners see the new edits once you check and publish them.");
      outcome.querySelector(".good")?.replaceWith(notice("warn", "Edited since the check", words));
    },
  };
}

function describe({ failure: reason, findings, published }, request) {
  if (reason) return notice("bad", request.publish ? "Not published" : "Not checked", message(reason));
  const { problems, notes, submit_ms: times } = findings;
  const counts = {
    lesson: findings.lessons,
    exercise: findings.exercises,
    "reference page": findings.entries,
    mutant: findings.mutants,
  };
  const checked = Object.entries(counts).flatMap(([noun, n]) => (n ? plural(n, noun) : []));
  const slowest = Math.max(0, ...Object.values(times));
  const summary = [
    checked.length && `Checked ${checked.join(", ")}.`,
    slowest && `A Submit takes up to ${slowest.toLocaleString("en")} ms.`,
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
