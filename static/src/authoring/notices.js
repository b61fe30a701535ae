import { h, icon, withCode } from "../lib/dom.js";
import { editorFor } from "./requests.js";

export function notice(tone, title, ...children) {
  return h(
    "div",
    { class: `notice ${tone}` },
    icon(tone === "good" ? "right" : "alert"),
    h("div", {}, h("p", { class: "notice-title" }, title), children),
  );
}

export function message(text) {
  return h("p", { class: "message" }, withCode(text));
}

export function failure(title, error) {
  return notice("bad", title, message(error.message));
}

/** Each links to its line in the editor, unless the file is not one of the draft's. */
export function problemList(problems, { linked = true } = {}) {
  const item = ({ file, line, message: text }) => {
    const [first, ...printed] = text.split("\n");
    const place = `${file}:${line}`;
    return h(
      "li",
      {},
      linked ? h("a", { href: editorFor(file, line) }, place) : h("strong", {}, place),
      message(first),
      printed.length > 0 && h("pre", { class: "printed", tabindex: 0 }, printed.join("\n")),
    );
  };
  return h("ul", { class: "problem-list" }, problems.map(item));
}
