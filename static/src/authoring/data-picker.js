import { fill, h, part, plural } from "../lib/dom.js";
import { dataTable } from "../report/table.js";
import { message, notice, problemList } from "./notices.js";
import { ask, upload } from "./requests.js";

/** Uploads a data file, and shows the schema proposed for it so that it can be corrected. */
export class DataPicker {
  #file = null;
  #types = {};
  #readable = true;
  #work = Promise.resolve();

  constructor(root) {
    this.root = root;
    this.table = root.querySelector("[name=table]");
    this.status = part(root, "data-status");
    const input = root.querySelector("[name=file]");
    input.addEventListener("change", () => this.#next(() => this.#upload(input.files[0])));
    part(root, "options").addEventListener("change", () => this.#next(() => this.#propose()));
  }

  /** Null when no file was chosen. Throws while the file cannot be read. */
  async choice() {
    await this.#work;
    if (!this.#readable) throw new Error("The file cannot be read yet. The reason is given above.");
    return this.#file && this.#choice();
  }

  #choice() {
    const options = {};
    for (const { dataset, value } of this.root.querySelectorAll("[data-option]")) {
      if (value) options[dataset.option] = dataset.option === "null_values" ? words(value) : value;
    }
    return { file: this.#file.name, table: this.table.value, options, types: this.#types };
  }

  #next(step) {
    const attempt = () => {
      this.#readable = true;
      return step();
    };
    this.#work = this.#work.then(attempt).catch((error) => this.#refuse(message(error.message)));
  }

  async #upload(file) {
    this.#file = file ?? null;
    this.#types = {};
    fill(part(this.root, "schema"));
    part(this.root, "reading").hidden = !file;
    if (!file) return;
    fill(this.status, message("Uploading…"));
    const path = `data/${encodeURIComponent(file.name)}`;
    this.table.value = (await upload(path, file, this.root.dataset.mostMb)).table;
    await this.#propose();
  }

  async #propose() {
    fill(this.status, message("Reading the file…"));
    const { columns, problems, rows } = await ask("POST", "schema", this.#choice());
    const focused = document.activeElement.dataset.column;
    const fields = columns.map((column) => this.#typeField(column));
    fill(
      part(this.root, "schema"),
      h("div", { class: "fields" }, fields),
      rows && dataTable("The first rows", rows),
    );
    fields[columns.findIndex(({ name }) => name === focused)]?.lastChild.focus();
    if (problems.length) return this.#refuse(problemList(problems, { linked: false }));
    fill(this.status, message(`Read ${plural(rows.total_rows, "row")}. Confirm each column's type.`));
  }

  #typeField({ name, type }) {
    const onchange = ({ target }) => {
      this.#types[name] = target.value;
      this.#next(() => this.#propose());
    };
    const input = h("input", { value: type, "data-column": name, onchange, autocomplete: "off" });
    return h("label", { class: "field" }, h("code", {}, name), input);
  }

  #refuse(reason) {
    this.#readable = false;
    fill(this.status, notice("bad", "The file cannot be read yet", reason));
    part(this.root, "options").open = true;
  }
}

/** `[]`, as the messages spell it, is no word at all. */
function words(text) {
  return text.trim() === "[]" ? [""] : text.split(",").map((word) => word.trim());
}
