// The engine's requests and answers, and the worker that serves them one job at a time.

declare const WORKER: string;

export interface Mark { line: number; column: number; length: number; message: string }
export interface Rule { name: string; rule: string | null; instance: string; text: string }
export interface River { groups: [string, number][]; seats: number }
/** Each group's head count on the left bank, then 1 if the boat is there. */
export type State = number[];

export type Slip =
  | { kind: "off_centre" | "cell"; row: number; column: number }
  | { kind: "grade" | "lift"; from: number; to: number }
  | { kind: "count"; lift: number; change: number };

export interface Explanation {
  conflict: Rule[];
  reachable?: number;
  together?: boolean;
  nearest?: { cell: number[][]; torques: [number, number] } | null;
  repair?: { move: [number, number][] } | null;
  slips?: Slip[];
}

export interface TreeNode { state: State; row: number; offset: number; goal: boolean; used: boolean; parts: boolean; meets: boolean }
export interface Tree { nodes: TreeNode[]; links: [number, number, boolean][] }

interface Requests {
  /** A board's cell is -1 if it is blocked, and otherwise the lift that is placed there. */
  read: [{}, { board?: { width: number; cells: number[]; stock: [number, number][] }; river?: River }];
  resize: [{ group?: string; count: number }, { text: string | null }];
  solve: [{ number?: number; drawn?: boolean }, { solution: { cell?: number[][] } | null; text: string | null; objective: string | null }];
  count: [{ shortest?: boolean }, { count: string }];
  explain: [{}, { explanation: Explanation | null; text?: string }];
  hint: [{ one: boolean }, { hint: { name: string; value: number; forced: boolean } | null; text?: string }];
  check: [{ answer: object }, { broken: Rule[]; remarks: string[]; step: number | null }];
  plans: [{ shortest?: boolean }, { plans: State[][]; complete: boolean; tree: Tree | null }];
}

export type Ask = <Name extends keyof Requests>(command: Name, text: string, more: Requests[Name][0]) => Promise<Requests[Name][1]>;

export class Failure extends Error {
  constructor(message: string, readonly marks: Mark[] = []) {
    super(message);
  }
}

/** A job ends this way when the user stops it, or a newer one takes its place. */
export class Stopped extends Error {
  constructor(readonly byUser: boolean) {
    super();
  }
}

export async function compiled(): Promise<WebAssembly.Module> {
  const text = atob(document.getElementById("engine")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return WebAssembly.compile(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

export class Engine {
  onBusy: (isBusy: boolean) => void = () => {};
  private readonly module = compiled();
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  private worker?: Worker;
  private abandon?: (reason: Stopped) => void;
  private job = 0;

  /** A worker can't be interrupted, but it can be ended, and a new one costs little. */
  stop(byUser = true): void {
    this.job++;
    if (this.abandon) {
      this.worker?.terminate();
      this.abandon(new Stopped(byUser));
      this.worker = this.abandon = undefined;
    }
    this.onBusy(false);
  }

  /** Runs a series of requests in place of the one under way. */
  async run(work: (ask: Ask) => Promise<void>, onEnd: (reason: Failure | Stopped) => void): Promise<void> {
    this.stop(false);
    const job = this.job;
    this.onBusy(true);
    try {
      await work((command, text, more) => this.ask(job, { command, text, ...more }));
    } catch (reason) {
      if (!(reason instanceof Stopped)) onEnd(reason instanceof Failure ? reason : new Failure(String(reason)));
      else if (reason.byUser) onEnd(reason);
    }
    if (job === this.job) this.onBusy(false);
  }

  private async ask<Answer>(job: number, request: object): Promise<Answer> {
    const module = await this.module;
    if (job !== this.job) throw new Stopped(false);
    if (!this.worker) (this.worker = new Worker(this.script)).postMessage(module);
    const { worker } = this;
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      worker.onerror = (event) => reject(new Failure(event.message));
      worker.onmessage = ({ data }) => {
        this.abandon = undefined;
        const answer = JSON.parse(data);
        if ("failure" in answer) reject(new Failure(answer.failure, answer.marks));
        else resolve(answer);
      };
      worker.postMessage(JSON.stringify(request));
    });
  }
}
