// The pages of accounts and classes. They are rendered on the server, and this makes them smoother.

import { enhanceForms } from "./forms.js";
import { followLiveParts } from "./live.js";
import { localiseTimes } from "./times.js";

enhanceForms();
localiseTimes(document);
followLiveParts();

const zones = document.querySelector("[data-guess-zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some(({ value }) => value === ownZone)) zones.value = ownZone;

const picked = document.querySelector("[data-picked]");
if (picked) {
  const tally = () => {
    // A hidden field that is not valid would stop the form, with nothing to show why.
    for (const input of document.querySelectorAll(".picks li:not(:has(:checked)) :invalid"))
      input.value = input.defaultValue;
    const inputs = [...document.querySelectorAll(".picks li:has(:checked) [name=points]")];
    const points = inputs.reduce((sum, input) => sum + Number(input.value), 0);
    picked.textContent = `${inputs.length} chosen, for ${Math.round(points * 100) / 100} points`;
  };
  picked.closest("form").addEventListener("input", tally);
  tally();
}

const attempt = document.querySelector("[data-attempt]");
if (attempt) (await import("./attempt.js")).mount(attempt, JSON.parse(attempt.dataset.attempt));
document.body.dataset.enhanced = "";
