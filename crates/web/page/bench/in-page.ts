// The part of the benchmark that runs in the page. Both sides start from the board as the view holds it, and end
// with the lift in each cell.

import { BLOCKED, type Board, LIFTS, placed, toYaml, torques } from "../src/board";
import { type Ask, Engine, compiled } from "../src/engine";
import { instantiate } from "../src/instance";
import { solveWithPeer } from "./peer";

declare const PEER_WORKER: string;

type Way = "ownHere" | "peerHere" | "ownInWorker" | "peerInWorker" | "counting" | "roundTrip";

/** Milliseconds for each way, and our count. */
export type Measured = Record<Way, number> & { count: string };

const [TURNS, TURN_MS] = [9, 25];

function workerFor(source: string): (message: string) => Promise<string> {
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  return (message) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(message);
  });
}

const [engine, instance] = [new Engine(), compiled().then(instantiate)];
const [peer, echo] = [workerFor(PEER_WORKER), workerFor("onmessage = ({ data }) => postMessage(data)")];

function isSolution(board: Board, lifts: number[]): boolean {
  const filled = { ...board, cells: lifts };
  const keepsOff = board.cells.every((cell, at) => cell !== BLOCKED || lifts[at] === 0);
  return keepsOff && torques(filled).every((torque) => torque === 0) && LIFTS.every((lift) => placed(filled, lift) === board.stock[lift - 1]);
}

/** A browser's clock is coarse, so quick work is repeated. */
async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  let rounds = 0;
  for (; performance.now() - started < TURN_MS; rounds++) {
    const result = work();
    if (result instanceof Promise) await result;
  }
  return (performance.now() - started) / rounds;
}

async function measure(ask: Ask, file: string): Promise<Measured> {
  const [read, here] = [(await ask("read", file, {})).board!, await instance];
  const board = { ...read, stock: LIFTS.map((lift) => read.stock.find(([own]) => own === lift)?.[1] ?? 0) };
  const solvers = {
    ownHere: () => JSON.parse(here(JSON.stringify({ command: "solve", text: toYaml(board), number: 1 }))).solution.cell.flat() as number[],
    peerHere: () => solveWithPeer(board),
    ownInWorker: async () => (await ask("solve", toYaml(board), { number: 1 })).solution!.cell!.flat(),
    peerInWorker: async () => JSON.parse(await peer(JSON.stringify(board))) as number[],
  };
  for (const [name, solve] of Object.entries(solvers)) {
    if (!isSolution(board, await solve())) throw new Error(`${name} gave no solution of\n${file}`);
  }
  const counting = () => ask("count", toYaml(board), {});
  const ways = Object.entries({ ...solvers, counting, roundTrip: () => echo("") });
  // The ways take turns, so that a busy moment on the machine falls on all of them.
  const times = ways.map((): number[] => []);
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [at, [, work]] of ways.entries()) times[at].push(await timed(work));
  }
  const medians = ways.map(([name], at) => [name, times[at].sort((a, b) => a - b)[TURNS >> 1]]);
  return { ...Object.fromEntries(medians), count: (await counting()).count };
}

Object.assign(window, { measure: (file: string) => new Promise((resolve, reject) => engine.run(async (ask) => resolve(await measure(ask, file)), reject)) });
