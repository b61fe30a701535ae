import { api } from "../lib/api.js";
import { fill, h, part, percent } from "../lib/dom.js";
import { gradeReport } from "../report/grade.js";
import { VERDICTS, printed, section } from "../report/pieces.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Lists the graded attempts, newest first. Each fetches its report when it is opened. */
export function showAttempts(exercise, attempts, restore) {
  const graded = attempts.filter(({ state }) => state === "done");
  const panel = part(exercise, "attempts");
  panel.hidden = !graded.length;
  part(exercise, "passed").hidden = !graded.some(({ verdict }) => verdict === "passed");
  fill(
    panel.querySelector(".attempts"),
    graded.map((attempt, index) => row(attempt, index + 1, restore)).reverse(),
  );
}

function row({ id, verdict, score, accepted_at: acceptedAt }, number, restore) {
  const body = h("div", { class: "output" });
  async function open() {
    try {
      const url = `/api/submissions/${id}`;
      const [{ report }, code] = await Promise.all([api("GET", url), api("GET", `${url}/code`)]);
      const button = h(
        "button",
        { type: "button", class: "button", onclick: () => restore(id, code, report) },
        "Put this code in the editor",
      );
      fill(body, gradeReport(report), section("Code", printed(code.source), h("p", {}, button)));
    } catch (error) {
      fill(body, h("p", {}, error.message));
    }
  }
  return h(
    "details",
    { ontoggle: (event) => event.target.open && open() },
    h(
      "summary",
      {},
      h("strong", {}, `Attempt ${number}`),
      h("span", { class: `badge ${verdict === "passed" ? "good" : ""}` }, VERDICTS[verdict]),
      h("time", { class: "muted", datetime: acceptedAt }, WHEN.format(new Date(acceptedAt))),
      h("span", { class: "attempt-score" }, percent(score)),
    ),
    body,
  );
}
