// The worker that serves the engine's requests, one job at a time.

import { XzReadableStream } from "xz-decompress";
import type { Command, Mark, News, RefusalKind, Reply } from "./protocol";

declare const WORKER: string;

export type * from "./protocol";

/** Each group's head count on the left bank, then 1 if the boat is there. */
export type State = number[];

/** The library's options that the page sets. */
interface Settings { seed?: number; shortest?: boolean; steps?: number; up_to_symmetry?: boolean }
type Name = Command["command"];
type Arguments<N extends Name> = Omit<Extract<Command, { command: N }>, "command"> & { settings?: Settings; books?: [name: string, bytes: string][] };

export type Ask = <N extends Name>(command: N, text: string, more: Arguments<N>, onNews?: (news: News) => void) => Promise<Extract<Reply, { command: N }>>;

export class Failure extends Error {
  constructor(message: string, readonly kind: RefusalKind | "crash" = "other", readonly marks: Mark[] = [], readonly tries: number | null = null) {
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
  return WebAssembly.compile(await new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer());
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
      this.worker = this.start();
      this.isComputing = false;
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
    if ("failure" in answer) throw new Failure(answer.failure, answer.kind, answer.marks, answer.tries);
    return answer;
  }
}
