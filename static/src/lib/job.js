import { api, patientGet } from "./api.js";
import { h, part } from "./dom.js";

const WORKING = { runs: "Running…", submissions: "Grading…", xrays: "Taking the X-ray…" };

/** The server answers once the job ends. A whole class must not ask again at each step forward. */
function untilNews({ place }) {
  return place > 3 ? `wait=${Math.ceil(place / 20)}` : `wait=30&place=${place}`;
}

/** Follows one job at a time, showing its place in the queue and a Cancel button. */
export class JobFollower {
  #url = null; // of the job, from when the server names it until it ends
  #unwanted = false;

  constructor(root, announce) {
    this.row = part(root, "job");
    this.text = part(root, "job-text");
    this.cancelButton = part(root, "cancel");
    this.announce = announce;
    this.cancelButton.addEventListener("click", () => this.cancel());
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

  /** Cancels the job under way, if there is one. */
  cancel() {
    this.#unwanted = true;
    // The request that is waiting reports the outcome, whether this one succeeds or not.
    if (this.#url) api("POST", `${this.#url}/cancel`).catch(() => {});
  }

  /** Resolves to the finished job. `kind` is a key of WORKING. */
  async follow(kind, started) {
    const pressed = document.activeElement;
    this.#unwanted = false;
    this.#show(kind, { place: 0 });
    this.cancelButton.hidden = true;
    this.row.hidden = false;
    try {
      let job = await started;
      this.#url = `/api/${kind}/${job.id}`;
      this.cancelButton.hidden = false;
      if (this.#unwanted) this.cancel();
      while (job.state === "queued" || job.state === "running") {
        this.announce(this.#show(kind, job));
        job = await patientGet(`${this.#url}?${untilNews(job)}`, () => {
          this.text.textContent = "Reconnecting to the server…";
        });
      }
      return job;
    } finally {
      this.#url = null;
      if (document.activeElement === this.cancelButton) pressed.focus({ preventScroll: true });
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
