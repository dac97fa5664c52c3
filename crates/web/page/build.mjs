// Joins the engine, the scripts, the styles, the gallery and the manual into one file.
import { build } from "esbuild";
import xz from "lzma-native";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { manual } from "./manual.mjs";
import { notices } from "./notices.mjs";
import { thumbnail } from "./thumbnails.mjs";

const root = new URL("../../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root));

/** The files of all that has been bundled. */
const inputs = new Set();

async function bundled(entry, constants = {}, format = "iife") {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const result = await build({ entryPoints: [entry], bundle: true, minify: true, write: false, target: "es2020", charset: "utf8", format, define, metafile: true });
  Object.keys(result.metafile.inputs).forEach((input) => inputs.add(input));
  return result.outputFiles[0].text;
}

const imported = async (entry) => import(`data:text/javascript,${encodeURIComponent(await bundled(entry, {}, "esm"))}`);
const { instantiate } = await imported("src/instance.ts");
const { nameIn, puzzleNamed } = await imported("src/puzzles.ts");

const wasm = read("target/wasm/wasm32-unknown-unknown/web/cmodel_web.wasm");
const engine = instantiate(new WebAssembly.Module(wasm), () => {});
const ask = (command, text) => JSON.parse(engine(JSON.stringify({ command, text })));

const stems = (extension) => readdirSync(new URL("models", root)).flatMap((name) => (name.endsWith(extension) ? [name.replace(extension, "")] : []));
const gallery = Object.fromEntries(stems(".yaml").map((stem) => [stem, read(`models/${stem}.yaml`).toString()]));
const offered = Object.entries(gallery).filter(([, text]) => puzzleNamed(nameIn(text)));
const sections = read("models/README.md").toString().split("\n## ").slice(1);
const subjects = sections.map((section) => [section.split("\n")[0], [...section.matchAll(/\((\w+)\.yaml\)/g)].map((link) => link[1])]);
// The manual has the notices of what the scripts hold, so a first pass finds out what that is.
await bundled("src/main.ts");
const worker = await bundled("src/worker.ts");
const parts = {
  style: await bundled("src/style.css"),
  // As xz, the engine is over a quarter smaller than as gzip, and the decoder adds only 10 kB.
  engine: (await xz.compress(wasm)).toString("base64"),
  script: await bundled("src/main.ts", {
    WORKER: worker,
    SUBJECTS: Object.fromEntries(subjects),
    GALLERY: gallery,
    THUMBNAILS: Object.fromEntries(offered.map(([stem, text]) => [stem, thumbnail(ask, text)])),
    SAMPLE_BOOKS: Object.fromEntries(stems(".xlsx").map((stem) => [nameIn(gallery[stem]), read(`models/${stem}.xlsx`).toString("base64")])),
    MANUAL: manual((page) => read(`docs/${page}.md`).toString(), notices(root, inputs)),
  }),
};
const page = readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
mkdirSync(new URL("target/web", root), { recursive: true });
writeFileSync(new URL("target/web/index.html", root), page);
console.log(`target/web/index.html: ${Math.round(gzipSync(page).length / 1000)} kB gzipped`);
