import { fill, part } from "../lib/dom.js";
import { mountDialog } from "./dialogs.js";
import { failure, notice, problemList } from "./notices.js";
import { address, ask, editorFor, upload } from "./requests.js";
import { mountReview } from "./review.js";

export function mount(root, { problems, folder, mostMb }) {
  const edit = ({ place }) => location.assign(`/author/edit/${address(place)}`);
  fill(
    part(root, "problems"),
    folder.length > 0 &&
      notice(
        "warn",
        "The course folder has a broken edit. The last good version is still live.",
        problemList(folder, { linked: false }),
      ),
    problems.length > 0 && notice("bad", "The draft has problems", problemList(problems)),
  );
  mountReview(root, {
    after(_request, { published }) {
      if (!published) return;
      part(root, "changes").textContent = "Learners see exactly this.";
      for (const element of root.querySelectorAll("[data-unpublished]")) element.remove();
    },
  });
  mountDialog(root, "new-lesson", ({ id }) => ask("POST", "lessons", { id }).then(edit));
  mountDialog(root, "new-entry", ({ id }) => ask("POST", "entries", { id }).then(edit));
  mountDialog(root, "new-exercise", ({ id, kind }, data) =>
    ask("POST", "exercises", { id, kind, data }).then(edit),
  );
  mountDialog(root, "new-dataset", async (_values, data) => {
    await ask("POST", "datasets", { data });
    location.assign(editorFor(`datasets/${data.table}.toml`));
  });
  mountDialog(root, "import", ({ file }) =>
    upload("course", file, mostMb).then(() => location.reload()),
  );
  const replacesDraft = (button, question, method, path) =>
    part(root, button)?.addEventListener("click", () => {
      if (!confirm(question)) return;
      ask(method, path).then(
        () => location.reload(),
        (error) => fill(part(root, "problems"), failure("Not done", error)),
      );
    });
  replacesDraft("discard", "Discard every change that has not been published?", "DELETE", "draft");
  replacesDraft(
    "built-in",
    "Replace the whole draft with the built-in course? Learners see it once you publish.",
    "PUT",
    "draft/built-in",
  );
}
