// The engine's requests and answers, and the worker that serves them one job at a time.

declare const WORKER: string;

export interface Mark { line: number; column: number; length: number; message: string }
export interface Rule { name: string; rule: string | null; instance: string; text: string; line: number }
export interface RiverRule { name: string | null; text: string; banks: boolean; boat: boolean }
/** `counted` is false where the file lists individuals. */
export interface River { groups: [string, number][]; seats: number; counted: boolean; rules: RiverRule[] }
/** Each group's head count on the left bank, then 1 if the boat is there. */
export type State = number[];

export type Slip =
  | { kind: "off_centre" | "cell"; row: number; column: number }
  | { kind: "grade" | "lift"; from: number; to: number }
  | { kind: "count"; lift: number; change: number };

export interface Explanation {
  conflict: Rule[];
  complete: boolean;
  minimal?: boolean;
  reachable?: number;
  together?: boolean;
  nearest?: { cell: number[][]; torques: [number, number] } | null;
  repair?: { move: [number, number][] } | null;
  slips?: Slip[];
}

export interface Explained { explanation: Explanation | null; text?: string; marks?: Omit<Mark, "message">[] }

export interface Hint {
  subject: "solution" | "optimum" | "plan";
  unique: boolean | null;
  complete: boolean;
  /** Drawn: what all solutions share, and two that differ. */
  shared: string | null;
  pair: [string, string] | null;
}

export interface TreeNode { state: State; row: number; offset: number; goal: boolean; used: boolean; dead_end: boolean; parts: boolean; meets: boolean }
export interface Tree { nodes: TreeNode[]; links: [number, number, boolean][] }

/** Each has a number for every rank. A bound is there only while the solution is not proved the best. */
export interface Scores { penalty?: string[]; penalty_bound?: string[]; objective?: string[]; bound?: string[] }
/** One solution, as the command writes it in each format. */
export interface Result { text: string; json: string; csv: string; svg: string | null; scores: Scores; proved: boolean }
/** What is printed, as SVG. */
export interface Sheets { puzzle: string | null; solution: string | null }
export interface Vocabulary { keys: Record<string, string[]>; functions: string[] }
/** What "best" and "count" have found so far. */
export interface News { result?: Result | null; at_least?: string }

export interface Outline {
  kind: string;
  /** A board's cell is -1 if it is blocked, and otherwise the lift that is placed there. */
  board?: { width: number; cells: number[]; stock: [number, number][] };
  river?: River;
  clues?: true;
  /** The direction of each rank of the objective, with the penalty first. */
  maximize?: boolean[];
  /** The unsolved puzzle as SVG, if the file says how it is drawn. */
  picture: string | null;
  warnings: Mark[];
}

interface Requests {
  read: [{}, Outline];
  resize: [{ group?: string; count: number }, { text: string | null }];
  solve: [{ number: number }, { solution: { cell?: number[][] } | null }];
  best: [{}, { result: Result | null }];
  generate: [{ seed: number }, { text: string | null; status: "unsatisfiable" | "never_unique" | null }];
  sheets: [{}, Sheets];
  /** `file` has a character for each byte. */
  table: [{ name: string; file: string }, { text: string; param: string }];
  vocabulary: [{}, Vocabulary];
  count: [{ shortest?: boolean }, { count: string; optimal: boolean }];
  explain: [{}, Explained];
  hint: [{}, { hint: Hint | null }];
  "next balloon": [{}, { hint: { cell: number; lift: number; forced: boolean } | null }];
  check: [{ answer: object }, { broken: Rule[]; remarks: string[]; step: number | null }];
  plans: [{ shortest?: boolean; steps?: number }, { plans: State[][]; complete: boolean; tree: Tree | null }];
}

export type Ask = <Name extends keyof Requests>(command: Name, text: string, more: Requests[Name][0], onNews?: (news: News) => void) => Promise<Requests[Name][1]>;

export class Failure extends Error {
  constructor(message: string, readonly kind: "input" | "memory" | "undecided" | "crash" | "other" = "other", readonly marks: Mark[] = []) {
    super(message);
  }
}

/** A job ends this way when the user stops it, or a newer one takes its place. */
export class Stopped extends Error {
  constructor(readonly byUser: boolean) {
    super();
  }
}

async function compiled(): Promise<WebAssembly.Module> {
  if (![globalThis.Worker, globalThis.structuredClone, globalThis.ResizeObserver, Array.prototype.at].every(Boolean)) throw new Failure("the browser is too old");
  const text = atob(document.getElementById("engine")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return WebAssembly.compile(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

function exchange(worker: Worker, message: WebAssembly.Module | string, onNews?: (news: News) => void): Promise<string> {
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Failure(event.message ?? "the browser could not start a worker"));
    worker.onmessage = ({ data }) => (typeof data === "string" ? resolve(data) : onNews?.(JSON.parse(data.news)));
    worker.postMessage(message);
  });
}

export const randomSeed = (): number => crypto.getRandomValues(new Uint32Array(1))[0];

export class Engine {
  onBusy: (isBusy: boolean) => void = () => {};
  private readonly module = compiled();
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  private worker = this.start();
  /** Fails in a browser that lacks something which the page needs. */
  readonly ready: Promise<unknown> = this.module;
  private abandon?: (reason: Stopped) => void;
  private isComputing = false;
  private job = 0;

  constructor() {
    // `ready` reports it.
    this.worker.catch(() => {});
  }

  /** No request is under way until the worker is ready, so quick taps don't end one that is still starting. */
  private async start(): Promise<Worker> {
    const module = await this.module;
    const worker = new Worker(this.script);
    await exchange(worker, module);
    return worker;
  }

  /** A worker can't be interrupted, but it can be ended, and a new one costs little. */
  stop(byUser = true): void {
    this.job++;
    this.abandon?.(new Stopped(byUser));
    if (this.isComputing) {
      void this.worker.then((worker) => worker.terminate());
      [this.worker, this.isComputing] = [this.start(), false];
    }
    this.onBusy(false);
  }

  /** Runs a series of requests in place of the one under way. */
  async run(work: (ask: Ask) => Promise<void>, onEnd: (reason: Failure | Stopped) => void): Promise<void> {
    this.stop(false);
    const job = this.job;
    this.onBusy(true);
    try {
      await work((command, text, more, onNews) => this.ask(job, { command, text, ...more }, onNews));
    } catch (reason) {
      if (!(reason instanceof Stopped)) onEnd(reason instanceof Failure ? reason : new Failure(String(reason)));
      else if (reason.byUser) onEnd(reason);
    }
    if (job === this.job) this.onBusy(false);
  }

  private async ask<Answer>(job: number, request: object, onNews?: (news: News) => void): Promise<Answer> {
    if (job !== this.job) throw new Stopped(false);
    const abandoned = new Promise<never>((_, reject) => (this.abandon = reject));
    const worker = await Promise.race([abandoned, this.worker]);
    if (job !== this.job) throw new Stopped(false);
    this.isComputing = true;
    const reply = await Promise.race([abandoned, exchange(worker, JSON.stringify(request), (news) => job === this.job && onNews?.(news))]);
    this.isComputing = false;
    const answer = JSON.parse(reply);
    if ("failure" in answer) throw new Failure(answer.failure, answer.kind, answer.marks);
    return answer;
  }
}
