import { python, pythonLanguage } from "@codemirror/lang-python";
import { syntaxTree } from "@codemirror/language";
import { columnNames, pysparkNames, tableNames } from "./vocabulary.js";

const VARIABLES = { spark: "session", Window: "window", F: "functions", functions: "functions" };
const PROPERTIES = { read: "reader", write: "writer", na: "na" };
const GROUPING = new Set(["groupBy", "groupby", "rollup", "cube", "pivot"]);
const READER_SETTINGS = new Set(["format", "option", "options", "schema"]);
const NAMES_A_COLUMN = /\.(?:alias|withColumn)\(\s*["'](\w+)["']/g;
const WORD = /^\w*$/;

export function pythonSupport(schemas) {
  return [
    python(),
    pythonLanguage.data.of({ autocomplete: (context) => complete(context, schemas) }),
  ];
}

async function complete(context, schemas) {
  const word = context.matchBefore(/\w*/);
  const options = await optionsAt(context, word, schemas);
  return options && { from: word.from, options, validFor: WORD };
}

async function optionsAt({ state, pos, explicit }, word, schemas) {
  const node = syntaxTree(state).resolveInner(pos, -1);
  if (node.name === "Comment") return null;
  const member = node.parent?.name === "MemberExpression" ? node.parent : null;
  if (member && (node.name === "." || node.name === "PropertyName")) {
    const group = groupOf(member.firstChild, state, schemas);
    return [...(await pysparkNames(group)), ...(group === "frame" ? columnNames(schemas) : [])];
  }
  if (!word.text && !explicit) return null;
  if (node.name === "String" || node.name === "FormatString") {
    return [...columnNames(schemas), ...namedInCode(state, word.text), ...tableNames(schemas)];
  }
  if (state.doc.lineAt(pos).text.startsWith("from pyspark.sql.functions import")) {
    return pysparkNames("functions");
  }
  const variables = tableNames(schemas).filter(({ label }) => WORD.test(label));
  return [
    ...variables,
    { label: "spark", type: "variable" },
    { label: "display", type: "function" },
  ];
}

function namedInCode(state, typed) {
  const names = new Set(
    Array.from(state.doc.toString().matchAll(NAMES_A_COLUMN), (match) => match[1]),
  );
  names.delete(typed);
  return [...names].map((label) => ({ label, type: "property" }));
}

/** A guess, from the shape of an expression, at which PySpark class its value has. */
function groupOf(node, state, schemas) {
  const text = (piece) => state.sliceDoc(piece.from, piece.to);
  const inner = (piece) => groupOf(piece, state, schemas);
  if (node.name === "VariableName") {
    const name = text(node);
    if (new RegExp(`functions as ${name}\\b`).test(state.doc.toString())) return "functions";
    return Object.hasOwn(VARIABLES, name) ? VARIABLES[name] : "frame";
  }
  if (node.name === "BinaryExpression") return "column";
  if (node.name === "ParenthesizedExpression") return inner(node.firstChild.nextSibling);
  if (node.name === "MemberExpression") {
    const name = text(node.lastChild);
    if (Object.hasOwn(PROPERTIES, name)) return PROPERTIES[name];
    return name === "]" || columnNames(schemas).some(({ label }) => label === name)
      ? "column"
      : "frame";
  }
  if (node.name !== "CallExpression") return "frame";
  const callee = node.firstChild;
  if (callee.name !== "MemberExpression") return "column";
  const method = text(callee.lastChild);
  const owner = inner(callee.firstChild);
  if (GROUPING.has(method)) return "grouped";
  if (owner === "functions") return method === "broadcast" ? "frame" : "column";
  if (owner === "reader") return READER_SETTINGS.has(method) ? "reader" : "frame";
  return ["column", "window", "writer"].includes(owner) ? owner : "frame";
}
