import { api } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";

const URL = "/api/snippets";

export function mountSnippets(panel, bench) {
  const form = panel.querySelector("form");
  const nameInput = form.elements.name;
  const status = panel.querySelector("[role=status]");
  let saved = [];
  let openName = null;

  /** Waits for a change, then shows the list as the server has it. */
  async function refreshAfter(change, message) {
    try {
      await change;
      saved = await api("GET", URL);
      fill(panel.querySelector("ul"), saved.map(row));
      fill(status, message ?? (!saved.length && "Nothing saved yet."));
    } catch (error) {
      fill(status, error.message);
    }
  }

  function row(snippet) {
    const open = () => {
      if (bench.load(snippet)) nameInput.value = openName = snippet.name;
    };
    const remove = () => {
      if (!confirm(`Delete “${snippet.name}”?`)) return;
      nameInput.focus();
      refreshAfter(api("DELETE", `${URL}/${snippet.id}`), `Deleted “${snippet.name}”.`);
    };
    return h(
      "li",
      {},
      h("button", { type: "button", class: "snippet-name", onclick: open }, snippet.name),
      h("span", { class: "badge" }, snippet.language === "sql" ? "SQL" : "Python"),
      h(
        "button",
        {
          type: "button",
          class: "button quiet",
          "aria-label": `Delete ${snippet.name}`,
          onclick: remove,
        },
        icon("wrong"),
      ),
    );
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = nameInput.value.trim();
    const replacesAnother = name !== openName && saved.some((snippet) => snippet.name === name);
    if (replacesAnother && !confirm(`Replace “${name}”?`)) return;
    openName = name;
    refreshAfter(api("POST", URL, { name, ...bench.code }), `Saved “${name}”.`);
  });
  refreshAfter();
}
