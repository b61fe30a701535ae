import { api } from "../lib/api.js";

let request = null;

/** PySpark's names as completions, by what they belong to. Fetched once, on first use. */
export async function pysparkNames(group) {
  request ??= api("GET", "/api/vocabulary");
  try {
    return (await request)[group].map(({ name, parameters, summary }) => ({
      label: name,
      detail: parameters,
      info: summary,
      type: parameters ? "function" : "property",
      boost: summary.includes("is an alias for") ? -1 : 0, // groupBy before groupby
    }));
  } catch {
    request = null; // typing goes on without completions, and the next key tries again
    return [];
  }
}

export function tableNames(schemas) {
  return Object.keys(schemas).map((label) => ({ label, detail: "table", type: "class", boost: 1 }));
}

export function columnNames(schemas) {
  const types = Object.assign({}, ...Object.values(schemas));
  return Object.entries(types).map(([label, detail]) => ({
    label,
    detail,
    type: "property",
    boost: 2,
  }));
}
