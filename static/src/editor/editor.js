import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, tagHighlighter, tags } from "@lezer/highlight";
import { lineMarks } from "./marks.js";
import { pythonSupport } from "./python.js";
import { sqlSupport } from "./sql.js";

const LANGUAGES = {
  python: { name: "Python", support: pythonSupport },
  sql: { name: "SQL", support: sqlSupport },
};

const callHighlighter = tagHighlighter([
  { tag: [tags.function(tags.propertyName), tags.function(tags.variableName)], class: "tok-call" },
]);

/** One CodeMirror view over a document, with its own undo history, for each language. */
export class Editor {
  #states = {};

  constructor(
    parent,
    { sources, language, schemas, describedBy, readOnly, onRun, onEdit, onCursor },
  ) {
    for (const [name, source] of Object.entries(sources)) {
      const extensions = [
        keymap.of(["Mod-Enter", "Ctrl-Enter"].map((key) => ({ key, run: () => (onRun(), true) }))),
        tabWithoutTrap(),
        commonExtensions(),
        LANGUAGES[name].support(schemas),
        EditorView.contentAttributes.of({
          "aria-label": `${LANGUAGES[name].name} code`,
          "aria-describedby": describedBy,
          tabindex: "0",
        }),
        EditorView.updateListener.of((update) => update.docChanged && onEdit()),
        EditorView.updateListener.of((update) => update.selectionSet && onCursor()),
        EditorState.readOnly.of(readOnly),
      ];
      this.#states[name] = EditorState.create({ doc: source, extensions });
    }
    this.language = language;
    parent.replaceChildren();
    this.view = new EditorView({ state: this.#states[language], parent });
  }

  get source() {
    return this.view.state.doc.toString();
  }

  /** Replaces the text in one step that Ctrl+Z takes back. */
  set source(text) {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  sourceIn(language) {
    return language === this.language ? this.source : this.#states[language].doc.toString();
  }

  switchTo(language) {
    this.#states[this.language] = this.view.state;
    this.language = language;
    this.view.setState(this.#states[language]);
  }

  goToLine(number) {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(number, doc.lines));
    this.view.dispatch({ selection: { anchor: line.from, head: line.to }, scrollIntoView: true });
    this.view.focus();
  }
}

function commonExtensions() {
  return [
    EditorView.cspNonce.of(document.querySelector("meta[name=style-nonce]").nonce),
    lineNumbers(),
    EditorView.lineWrapping,
    history(),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    autocompletion({ icons: false }),
    syntaxHighlighting(classHighlighter),
    syntaxHighlighting(callHighlighter),
    lineMarks,
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
  ];
}

/** Tab indents once the learner has clicked or typed here. Until then, and after Esc, it moves on. */
function tabWithoutTrap() {
  let editing = false;
  const indent = (view) => {
    if (view.state.readOnly) return false;
    if (!view.state.selection.main.empty) return indentMore(view);
    view.dispatch(view.state.replaceSelection(view.state.facet(indentUnit)));
    return true;
  };
  return [
    EditorView.domEventObservers({
      mousedown: () => (editing = true),
      blur: () => (editing = false),
      keydown: (event) => (editing &&= event.key !== "Escape"),
    }),
    EditorView.updateListener.of(
      (update) => (editing ||= update.docChanged && update.view.hasFocus),
    ),
    keymap.of([
      {
        key: "Tab",
        run: (view) => acceptCompletion(view) || (editing && indent(view)),
        shift: (view) => editing && indentLess(view),
      },
    ]),
  ];
}
