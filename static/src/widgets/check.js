import { api } from "../lib/api.js";
import { authored, fill, h, mark } from "../lib/dom.js";

export function mount(form, { url, kind, answer }) {
  const options = [...form.querySelectorAll(".option")];
  const status = form.querySelector("[role=status]");
  const classify = kind === "classify";
  // In a classify check, choosing an option means calling it wide.
  const choosingInput = (option) => option.querySelector(classify ? "[value=wide]" : "input");

  function clear() {
    fill(status);
    for (const option of options) {
      option.className = "option";
      option.querySelector(".explanation")?.remove();
    }
  }

  function show(feedback) {
    clear();
    for (const { index, correct, explanation_html: html } of feedback.options) {
      const answered = classify || feedback.chosen.includes(index);
      const words = authored(html);
      options[index].append(h("div", { class: "explanation" }, answered && mark(correct), words));
      if (answered) options[index].classList.add(correct ? "right" : "wrong");
    }
    let miss = "Not quite. Read why, then try again.";
    if (feedback.assigned) miss = "Not right.";
    else if (feedback.options.every(({ correct }) => correct))
      miss = "Right so far, but there is more to choose.";
    fill(
      status,
      h(
        "strong",
        { class: feedback.correct ? "good" : "bad" },
        feedback.correct ? "Correct." : miss,
      ),
    );
  }

  form.addEventListener("change", clear);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const touched = options.map((option) => option.querySelector(":checked"));
    if (classify ? !touched.every(Boolean) : !touched.some(Boolean)) {
      fill(status, classify ? "Label every step first." : "Choose an answer first.");
      return;
    }
    const chosen = options.flatMap((option, index) =>
      choosingInput(option).checked ? [index] : [],
    );
    try {
      show(await api("POST", url, { chosen }));
      form.dispatchEvent(new Event("answered", { bubbles: true }));
    } catch (error) {
      fill(status, error.message);
    }
  });

  if (answer) {
    options.forEach((option, index) => {
      if (answer.chosen.includes(index)) choosingInput(option).checked = true;
      else if (classify) option.querySelector("[value=narrow]").checked = true;
    });
    show(answer);
  }
}
