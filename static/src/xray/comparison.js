import { fill, h } from "../lib/dom.js";
import { JobFollower } from "../lib/job.js";
import { diagram, summary } from "./diagram.js";
import { problemView, takeXray } from "./panel.js";

/** Fills `parent` with the stages of a passing submission, beside those of the model solution. */
export async function compareStages(parent, submissionId, announce) {
  const sides = h("div", { class: "comparison" });
  fill(parent, JobFollower.row(), sides);
  const jobs = new JobFollower(parent, announce);
  for (const solution of [false, true]) {
    const title = solution ? "The model solution" : "Your passing answer";
    const xray = await takeXray(jobs, `/api/submissions/${submissionId}/xrays`, { solution });
    const picture = xray.problem
      ? problemView(xray)
      : [h("p", { class: "muted" }, summary(xray)), diagram(xray, null, `Stages: ${title}`)];
    sides.append(h("div", {}, h("strong", {}, title), picture));
  }
}
