// Joins the engine, the scripts, the styles and the gallery into one file.
import { build } from "esbuild";
import xz from "lzma-native";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const root = new URL("../../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root));

async function bundled(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const result = await build({ entryPoints: [entry], bundle: true, minify: true, write: false, target: "es2020", define });
  return result.outputFiles[0].text;
}

const names = readdirSync(new URL("models", root)).filter((name) => name.endsWith(".yaml"));
const sections = read("models/README.md").toString().split("\n## ").slice(1);
const subjects = sections.map((section) => [section.split("\n")[0], [...section.matchAll(/\((\w+)\.yaml\)/g)].map((link) => link[1])]);
// As xz, the engine is over a quarter smaller than as gzip, and the decoder adds only 10 kB.
const engine = await xz.compress(read("target/wasm/wasm32-unknown-unknown/web/cmodel_web.wasm"));
const parts = {
  style: await bundled("src/style.css"),
  engine: Buffer.from(engine).toString("base64"),
  script: await bundled("src/main.ts", {
    WORKER: await bundled("src/worker.ts"),
    SUBJECTS: Object.fromEntries(subjects),
    GALLERY: Object.fromEntries(names.map((name) => [name.replace(".yaml", ""), read(`models/${name}`).toString()])),
  }),
};
const page = readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
mkdirSync(new URL("target/web", root), { recursive: true });
writeFileSync(new URL("target/web/index.html", root), page);
console.log(`target/web/index.html: ${Math.round(gzipSync(page).length / 1000)} kB gzipped`);
