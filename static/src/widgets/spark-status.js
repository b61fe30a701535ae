import { patientGet } from "../lib/api.js";

export async function mount(element) {
  while (element.dataset.spark === "warming") {
    // The server holds this request until Spark is ready.
    const { ready, failed } = await patientGet("/api/status?wait=60");
    if (ready || failed) element.dataset.spark = ready ? "ready" : "failed";
  }
}
