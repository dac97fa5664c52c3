// Prints the page's table for docs/benchmarks.md, and each level's times on stderr. The arguments are balloon files.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import { CMODEL, PAGE, launch } from "../test/browser";
import type { Once, Repeated } from "./in-page";

type Level = Once & Repeated & { native: number };

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];
const shown = (number: number) => String(Number(number.toPrecision(2)));

function bundled(entry: string, workers: Record<string, string> = {}): string {
  const define = Object.fromEntries(Object.entries(workers).map(([name, source]) => [name, JSON.stringify(bundled(source))]));
  return buildSync({ entryPoints: [entry], bundle: true, write: false, define, platform: "browser" }).outputFiles[0].text;
}

function native(command: string, file: string): [milliseconds: number, output: string] {
  let output = "";
  const once = () => {
    const started = performance.now();
    output = spawnSync(CMODEL, [command, file, "--jobs=1"], { encoding: "utf8" }).stdout;
    return performance.now() - started;
  };
  return [median(Array.from({ length: 7 }, once)), output.trim()];
}

const browser = await launch();
const script = bundled("bench/in-page.ts", { WORKER: "src/worker.ts", PEER_WORKER: "bench/peer-worker.ts" });
const call = (name: string, file: string) => `${name}(${JSON.stringify(readFileSync(file, "utf8"))})`;

async function opened(): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(PAGE);
  await page.addScriptTag({ content: script });
  return page;
}

async function onFreshPages(file: string): Promise<Once> {
  const runs: Once[] = [];
  while (runs.length < 5) {
    const page = await opened();
    runs.push(await page.evaluate<Once>(call("once", file)));
    await page.close();
  }
  return { ownOnce: median(runs.map((run) => run.ownOnce)), peerOnce: median(runs.map((run) => run.peerOnce)) };
}

const [page, files, levels] = [await opened(), process.argv.slice(2), [] as Level[]];
// The browser compiles both sides better once they have run for a while.
for (const file of files.slice(0, 4)) await page.evaluate(call("repeatedly", file));
for (const file of files) {
  const { count, ...times } = { ...(await page.evaluate<Repeated>(call("repeatedly", file))), ...(await onFreshPages(file)) };
  const [[solving], [counting, nativeCount]] = [native("solve", file), native("count", file)];
  if (count !== nativeCount) throw new Error(`${file}: the page counts ${count}, and the command ${nativeCount}`);
  levels.push({ ...times, count, native: solving + counting });
  console.error(basename(file), Object.entries(times).map(([way, time]) => `${way} ${time.toFixed(3)}`).join(", "));
}
await browser.close();

function row(title: string, pair: (level: Level) => [own: number, theirs: number]): string {
  const ratios = levels.map(pair).map(([own, theirs]) => own / theirs);
  const slowest = [0, 1].map((side) => `${shown(Math.max(...levels.map((level) => pair(level)[side])))} ms`);
  return `| ${title} | ${shown(median(ratios))} | ${shown(Math.max(...ratios))} | ${ratios.filter((ratio) => ratio > 1).length} | ${slowest.join(" | ")} |`;
}

console.log(`| on ${levels.length} levels, our time over theirs | median | worst | levels lost | our slowest | their slowest |\n|---|--:|--:|--:|--:|--:|`);
console.log(row("solving and counting, against the command's two processes", (level) => [level.ownInWorker + level.counting, level.native]));
console.log(row("one solution on a fresh page, ours in its worker and the peer on the page's thread", (level) => [level.ownOnce, level.peerOnce]));
console.log(row("one solution, both on the page's thread", (level) => [level.ownHere, level.peerHere]));
console.log(row("one solution, each in a worker", (level) => [level.ownInWorker, level.peerInWorker]));
console.log(row("one solution, ours in its worker and the peer on the page's thread", (level) => [level.ownInWorker, level.peerHere]));
const trip = median(levels.map((level) => level.roundTrip));
console.log(`\nAn empty message to a worker and back takes ${shown(trip)} ms, which is longer than the peer needs on ${levels.filter((level) => level.peerHere < trip).length} levels.`);
