import { api, patientGet } from "./api.js";
import { h, part } from "./dom.js";

const WORKING = { runs: "Running…", submissions: "Grading…", xrays: "Taking the X-ray…" };

/** The server answers once the job ends. A whole class must not ask again at each step forward. */
function untilNews({ place }) {
  return place > 3 ? `wait=${Math.ceil(place / 20)}` : `wait=30&place=${place}`;
}

/** Follows one job at a time, showing its place in the queue and a Cancel button. */
export class JobFollower {
  #url = null;

  constructor(root, announce) {
    this.row = part(root, "job");
    this.text = part(root, "job-text");
    this.cancel = part(root, "cancel");
    this.announce = announce;
    // The request that is waiting reports the outcome, whether this one succeeds or not.
    this.cancel.addEventListener("click", () => api("POST", `${this.#url}/cancel`).catch(() => {}));
  }

  /** What a follower needs to find in its root. */
  static row() {
    return h(
      "div",
      { class: "job", "data-part": "job", hidden: true },
      h("span", { class: "spinner" }),
      h("span", { "data-part": "job-text" }),
      h("button", { type: "button", class: "button quiet", "data-part": "cancel" }, "Cancel"),
    );
  }

  /** A quick job comes back in this one request. A slow one yields its id, for Cancel. */
  static start(url, body) {
    return api("POST", `${url}?wait=1&place=0`, body);
  }

  /** Resolves to the finished job. `kind` is a key of WORKING. */
  async follow(kind, started) {
    this.#show(kind, { place: 0 });
    this.cancel.hidden = true;
    this.row.hidden = false;
    try {
      let job = await started;
      this.#url = `/api/${kind}/${job.id}`;
      this.cancel.hidden = false;
      while (job.state === "queued" || job.state === "running") {
        this.announce(this.#show(kind, job));
        job = await patientGet(`${this.#url}?${untilNews(job)}`, () => {
          this.text.textContent = "Reconnecting to the server…";
        });
      }
      return job;
    } finally {
      this.row.hidden = true;
    }
  }

  #show(kind, { place }) {
    let text = WORKING[kind];
    if (place) text = `Waiting: you are number ${place} in the queue`;
    else if (document.querySelector("[data-spark=warming]")) text = "Waiting for Spark to warm up…";
    return (this.text.textContent = text);
  }
}
