// Sends the chosen file with the choices made so far, and shows the server's preview of it.

export function mount(root, { url }) {
  const input = root.querySelector("input[type=file]");
  const preview = root.querySelector("[data-preview]");
  const problem = root.querySelector("[data-problem]");
  let name, content, choices, filled;
  let latest = 0;

  async function send(extra = {}) {
    const turn = ++latest;
    const query = new URLSearchParams({ choices: JSON.stringify({ ...choices, ...extra }) });
    preview.ariaBusy = "true";
    const response = await fetch(`${url}?${query}`, { method: "POST", body: content }).catch(
      () => null,
    );
    const answer = await response?.json().catch(() => null);
    if (turn !== latest) return;
    const focused = document.activeElement.id;
    const wasOpen = preview.querySelector("#columns")?.open;
    preview.ariaBusy = "false";
    problem.textContent = response?.ok ? "" : (answer?.detail ?? "The file could not be sent.");
    // Our own template, in which the file's text is escaped.
    preview.innerHTML = answer?.html ?? "";
    filled = answer?.file;
    if (wasOpen) preview.querySelector("#columns")?.setAttribute("open", "");
    (document.getElementById(focused) ?? preview.querySelector("[data-outcome]"))?.focus();
  }

  function download(extension) {
    const bytes = Uint8Array.from(atob(filled), (letter) => letter.charCodeAt(0));
    const [, stem, own = ""] = name.match(/^(.*?)(\.\w+)?$/);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes]));
    link.download = `${stem}-filled${extension || own}`;
    link.click();
  }

  // Otherwise choosing the same file again, once it is mended, would be no change.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", async () => {
    if (!input.files.length) return;
    name = input.files[0].name;
    // Read once, so that what is imported is what was previewed.
    content = await input.files[0].arrayBuffer();
    choices = { columns: {}, targets: {} };
    preview.replaceChildren();
    send();
  });

  preview.addEventListener("change", ({ target }) => {
    const { choice, key } = target.dataset;
    const value = target.type === "checkbox" ? target.checked : target.value || null;
    if (key) choices[choice][key] = value;
    else choices[choice] = value;
    send();
  });

  preview.addEventListener("click", ({ target }) => {
    if (preview.ariaBusy === "true") return;
    if ("apply" in target.dataset) send({ apply: true });
    if ("download" in target.dataset) download(target.dataset.download);
  });
}
