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
  // A browser's clock is coarse, so quick work is repeated.
  const timed = async (work) => {
    await work();
    const started = performance.now();
    let rounds = 0;
    for (; performance.now() - started < 100; rounds++) await work();
    return (performance.now() - started) / rounds;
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
    resolve({ solve, both: solve + counting, count, peer: await timed(() => solver.Solve(model).feasible || reject(new Error("the peer found no solution"))) });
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
const [both, one]: [number, number][][] = [[], []];
for (const file of process.argv.slice(2)) {
  const own = (await page.evaluate(`measure(${JSON.stringify(readFileSync(file, "utf8"))})`)) as { solve: number; both: number; peer: number; count: string };
  const [[solving], [counting, count]] = [native("solve", file), native("count", file)];
  if (count !== own.count) throw new Error(`${file}: the page counts ${own.count}, and the command ${count}`);
  both.push([own.both, solving + counting]);
  one.push([own.solve, own.peer]);
}
await browser.close();

function row(title: string, times: [number, number][]): string {
  const ratios = times.map(([own, peer]) => own / peer);
  const slowest = [0, 1].map((side) => `${Math.max(...times.map((pair) => pair[side])).toFixed(1)} ms`);
  return `| ${title} | ${median(ratios).toPrecision(2)} | ${Math.max(...ratios).toPrecision(2)} | ${ratios.filter((ratio) => ratio > 1).length} | ${slowest.join(" | ")} |`;
}

console.log(`| on ${one.length} levels, the page's time for | median ratio | worst ratio | levels lost | our slowest | their slowest |\n|---|--:|--:|--:|--:|--:|`);
console.log(row("solving and counting, over the command's two processes", both));
console.log(row("one solution, over `javascript-lp-solver` on the 0-1 model", one));
