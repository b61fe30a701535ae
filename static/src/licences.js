// Run after each build. The bundled libraries and fonts may only be passed on with their licences.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const notices = Object.entries(packages)
  .filter(([folder, { dev, optional }]) => folder && !dev && !optional)
  .map(([folder, { version }]) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(`${folder}/${file}`, "utf8");
    return `${folder.replace("node_modules/", "")} ${version}\n\n${text}`;
  });
writeFileSync("static/dist/licences.txt", notices.join("\n\n"));
