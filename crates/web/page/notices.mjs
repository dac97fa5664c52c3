// The licence notices of all that the page holds: cmodel, the engine's crates and the bundled npm packages.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function licenceTexts(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => !file.isDirectory() && /^(licen[sc]e|copying|notice)/i.test(file.name));
  return files.map((file) => readFileSync(join(folder, file.name), "utf8"));
}

function crates(root) {
  const cargo = (...words) => execFileSync("cargo", [...words, "--locked"], { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  const tree = cargo("tree", "--package=cmodel-web", "--target=wasm32-unknown-unknown", "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1"));
  const theirs = packages.filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`));
  return theirs.map((crate) => ({ ...crate, texts: licenceTexts(dirname(crate.manifest_path)) }));
}

/** A package without a licence file, such as the xz decoder, has its notices in `/*!` comments. */
function npmPackages(inputs) {
  const folderOf = (input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
  return [...new Set(inputs.map(folderOf).filter(Boolean))].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const comments = inputs.filter((input) => folderOf(input) === folder).flatMap((input) => readFileSync(input, "utf8").match(/\/\*!\s[^]*?\*\//g) ?? []);
    return { name, version, license, authors: [author?.name ?? author].filter(Boolean), texts: [...licenceTexts(folder), ...comments] };
  });
}

/** Each text stands once, under all the packages that have it. `inputs` are the files that were bundled. */
export function notices(root, inputs) {
  const own = { name: "cmodel", license: "MIT OR Apache-2.0", authors: [], texts: licenceTexts(fileURLToPath(root)) };
  const byText = new Map();
  for (const { name, version, license, authors, texts } of [own, ...crates(root), ...npmPackages([...inputs])]) {
    const title = [name, version, `(${license})`, ...authors.map((author) => author.replace(/ *<.*/, ""))].filter(Boolean).join(" ");
    for (const text of texts.length > 0 ? texts : ["These packages have no licence file of their own."]) {
      const words = text.replace(/\s+/g, " ").trim();
      byText.set(words, { text, titles: [...(byText.get(words)?.titles ?? []), title] });
    }
  }
  return [...byText.values()].map(({ text, titles }) => `==== ${titles.join("\n==== ")}\n\n${text.trim()}\n`).join("\n");
}
