import { fill, part, plural } from "../lib/dom.js";
import { mount as mountTable } from "../report/table.js";
import { mountDialog } from "./dialogs.js";
import { FileEditor } from "./file-editor.js";
import { failure, notice, problemList } from "./notices.js";
import { address, ask } from "./requests.js";
import { mountReview } from "./review.js";

export async function mount(root, { place }) {
  const tabs = [...root.querySelectorAll("[name=open-file]")];
  const preview = previewer(root, place);
  const editor = new FileEditor(part(root, "editor"), part(root, "saved"), () => {
    review.outdate();
    preview();
  });
  const review = mountReview(root, {
    before: () => editor.save(),
    after: ({ update }) => update && editor.open(editor.name).then(preview),
  });
  const complain = (error) => fill(part(root, "problems"), failure("Not done", error));

  async function open(name, line) {
    if (name !== editor.name) await editor.open(name).catch(complain);
    for (const tab of tabs) tab.checked = tab.value === editor.name;
    if (line && name === editor.name) editor.goToLine(line);
  }

  function followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const tab = tabs.find(({ value }) => value === wanted.get("file"));
    // Forgotten, so that following the same link again is a change.
    history.replaceState(null, "", location.pathname);
    return open(tab?.value ?? editor.name ?? tabs[0].value, tab && Number(wanted.get("line")));
  }

  async function reloadAt(file) {
    await editor.save();
    history.replaceState(null, "", `#${new URLSearchParams({ file })}`);
    location.reload();
  }

  async function remove(name) {
    if (!confirm(`Delete ${name} from the draft?`)) return;
    await editor.save();
    await ask("DELETE", `files/${address(name)}`);
    if (name === place || tabs.length === 1) location.assign("/author");
    else location.reload();
  }

  for (const tab of tabs) tab.addEventListener("change", () => open(tab.value));
  addEventListener("hashchange", followAddress);
  part(root, "delete-file")?.addEventListener("click", () => remove(editor.name).catch(complain));
  part(root, "delete-all")?.addEventListener("click", () => remove(place).catch(complain));
  // A link that is followed straight after typing waits for the save.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !editor.unsaved || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // If the save fails, the browser asks before it leaves.
    editor.save().catch(() => {}).then(() => location.assign(link.href));
  });
  mountDialog(root, "new-file", async ({ name }) => {
    await ask("PUT", `files/${address(place)}/${address(name)}`, { text: "" });
    await reloadAt(`${place}/${name}`);
  });
  mountDialog(root, "new-dataset", async (_values, data) => {
    const [section, id] = place.split("/");
    await ask("POST", "datasets", { data, exercise: section === "exercises" ? id : null });
    await reloadAt(section === "exercises" ? `${place}/exercise.toml` : `datasets/${data.table}.toml`);
  });
  await Promise.all([followAddress(), preview()]);
}

/** While the files have problems, the last good preview stays. */
function previewer(root, place) {
  const [page, notices, trial] = ["preview", "problems", "trial"].map((name) => part(root, name));
  let latest = 0;
  return async () => {
    const turn = ++latest;
    const answer = await ask("GET", `preview/${address(place)}`).catch((error) => ({ error }));
    if (turn !== latest) return;
    if (answer.error) return fill(notices, failure("No preview", answer.error));
    const { html, problems } = answer;
    fill(notices, problems.length > 0 && notice("bad", plural(problems.length, "problem"), problemList(problems)));
    if (trial) Object.assign(trial, { hidden: !answer.trial, href: answer.trial });
    if (html === null) return;
    page.innerHTML = html; // rendered and cleaned by the server, as a learner's page is
    for (const table of page.querySelectorAll(".prose table")) table.tabIndex = 0;
    for (const holder of page.querySelectorAll("[data-widget=table]")) {
      mountTable(holder, JSON.parse(holder.dataset.state));
      holder.dataset.mounted = "";
    }
  };
}
