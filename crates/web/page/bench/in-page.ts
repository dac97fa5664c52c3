// The part of the benchmark that runs in the page. Both sides start from the board as the view holds it, and end
// with the lift in each cell.

import { BLOCKED, type Board, LIFTS, REHEARSALS, placed, stockOf, toYaml, torques } from "../src/board";
import { type Ask, Engine, compiled, exchange } from "../src/engine";
import { type Instance, instantiate } from "../src/instance";
import { solveWithPeer } from "./peer";

declare const PEER_WORKER: string;

type Way = "ownHere" | "peerHere" | "ownInWorker" | "peerInWorker" | "counting" | "roundTrip";

/** Milliseconds for each way, and our count. */
export type Repeated = Record<Way, number> & { count: string };
export type Once = Record<"ownOnce" | "peerOnce", number>;

const [TURNS, TURN_MS, PAUSE_MS] = [9, 25, 200];

function workerFor(source: string): (message: string) => Promise<string> {
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  return (message) => exchange(worker, message);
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

function solversFor(ask: Ask, board: Board, here: Instance) {
  return {
    ownHere: () => JSON.parse(here(JSON.stringify({ command: "solve", text: toYaml(board), number: 1 }))).solution.cell.flat() as number[],
    peerHere: () => solveWithPeer(board),
    ownInWorker: async () => (await ask("solve", toYaml(board), { number: 1 })).solution!.cell!.flat(),
    peerInWorker: async () => JSON.parse(await peer(JSON.stringify(board))) as number[],
  };
}

async function boardOf(ask: Ask, file: string): Promise<Board> {
  const read = (await ask("read", file, {})).board!;
  return { ...read, stock: stockOf(read.stock) };
}

/** One call each on a page that has just opened. The peer has first solved the boards that our worker rehearses. */
async function once(ask: Ask, file: string): Promise<Once> {
  const board = await boardOf(ask, file);
  const { ownInWorker, peerHere } = solversFor(ask, board, await instance);
  for (const rehearsal of REHEARSALS) solveWithPeer(rehearsal);
  const afterPause = async (work: () => unknown) => {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  return { ownOnce: await afterPause(ownInWorker), peerOnce: await afterPause(peerHere) };
}

async function repeatedly(ask: Ask, file: string): Promise<Repeated> {
  const board = await boardOf(ask, file);
  const solvers = solversFor(ask, board, await instance);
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

const asJob = <Result>(work: (ask: Ask, file: string) => Promise<Result>) => (file: string) =>
  new Promise((resolve, reject) => engine.run(async (ask) => resolve(await work(ask, file)), reject));
Object.assign(window, { once: asJob(once), repeatedly: asJob(repeatedly) });
