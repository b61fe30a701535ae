import { api } from "../lib/api.js";

const API = "/api/author";

export function address(name) {
  return name.split("/").map(encodeURIComponent).join("/");
}

export function ask(method, path, body) {
  return api(method, `${API}/${path}`, body);
}

export async function upload(path, file, mostMb) {
  if (file.size > mostMb * 2 ** 20) throw new Error(`The file is over the limit of ${mostMb} MB.`);
  const response = await fetch(`${API}/uploads/${path}`, { method: "PUT", body: file });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The upload failed (${response.status}).`);
  return answer;
}

/** The editor page on which a file is open at a line. */
export function editorFor(file, line = 1) {
  const parts = file.split("/");
  const depth = ["lessons", "exercises", "reference"].includes(parts[0]) ? 2 : 1;
  const place = parts.slice(0, depth).join("/");
  return `/author/edit/${address(place)}#${new URLSearchParams({ file, line })}`;
}
