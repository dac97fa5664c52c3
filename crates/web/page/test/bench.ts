// Prints the page's table for docs/benchmarks.md. The arguments are balloon files.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { CMODEL, PAGE, launch } from "./browser";

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Runs in the page, with its own copy of the engine's wrapper. Returns milliseconds. */
const inPage = `
  import { Engine } from "./src/engine";
  import { lever } from "./src/board";
  import solver from "javascript-lp-solver";
  const engine = new Engine();
  const timed = async (work) => {
    const times = [];
    for (let round = 0; round < 7 && times.reduce((a, b) => a + b, 0) < 2000; round++) {
      const started = performance.now();
      await work();
      times.push(performance.now() - started);
    }
    return times.sort((a, b) => a - b)[times.length >> 1];
  };
  window.measure = (text) => new Promise((resolve, reject) => engine.run(async (ask) => {
    const { width, cells, stock } = (await ask("read", text, {})).board;
    const model = { optimize: "nothing", opType: "min", constraints: { rows: { equal: 0 }, columns: { equal: 0 } }, variables: {}, binaries: {}, options: { timeout: 10000 } };
    for (const [lift, count] of stock) {
      model.constraints["lift" + lift] = { equal: count };
      cells.forEach((cell, at) => {
        if (cell < 0) return;
        model.constraints["cell" + at] = { max: 1 };
        model.binaries[at + "_" + lift] = 1;
        model.variables[at + "_" + lift] = { ["lift" + lift]: 1, ["cell" + at]: 1, rows: lift * lever(Math.floor(at / width), cells.length / width), columns: lift * lever(at % width, width) };
      });
    }
    let count;
    const solve = await timed(() => ask("solve", text, { number: 1 }));
    const counting = await timed(async () => ({ count } = await ask("count", text, {})));
    resolve({ solve, both: solve + counting, count, peer: await timed(() => solver.Solve(model)) });
  }, reject));
`;

function native(command: string, file: string): [milliseconds: number, output: string] {
  let output = "";
  const once = () => {
    const started = performance.now();
    output = spawnSync(CMODEL, [command, file, "--jobs=1"], { encoding: "utf8" }).stdout;
    return performance.now() - started;
  };
  return [median(Array.from({ length: 7 }, once)), output.trim()];
}

const define = { WORKER: JSON.stringify(buildSync({ entryPoints: ["src/worker.ts"], bundle: true, write: false }).outputFiles[0].text) };
const script = buildSync({ stdin: { contents: inPage, resolveDir: "." }, bundle: true, write: false, define, platform: "browser" }).outputFiles[0].text;
const browser = await launch();
const page = await browser.newPage();
await page.goto(PAGE);
await page.addScriptTag({ content: script });
const ratios: [number[], number[]] = [[], []];
for (const file of process.argv.slice(2)) {
  const own = (await page.evaluate(`measure(${JSON.stringify(readFileSync(file, "utf8"))})`)) as { solve: number; both: number; peer: number; count: string };
  const [[solving], [counting, count]] = [native("solve", file), native("count", file)];
  if (count !== own.count) throw new Error(`${file}: the page counts ${own.count}, and the command ${count}`);
  ratios[0].push(own.both / (solving + counting));
  ratios[1].push(own.solve / own.peer);
}
await browser.close();
console.log(`| the page's time, on ${ratios[0].length} boards | median | worst | boards above 1 |\n|---|--:|--:|--:|`);
["solve and count, over the command's two processes", "one solution, over `javascript-lp-solver` on the 0-1 model"].forEach((title, at) =>
  console.log(`| ${title} | ${median(ratios[at]).toPrecision(2)} | ${Math.max(...ratios[at]).toPrecision(2)} | ${ratios[at].filter((ratio) => ratio > 1).length} |`),
);
