// Holds the engine, so that the page never waits for it. The first message is the compiled module; each later one is
// a request, and gets an answer. Both are JSON, since a string crosses threads faster than an object does.

import { type Instance, instantiate } from "./instance";

let module: WebAssembly.Module;
let instance: Instance | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") return void (module = data);
  try {
    instance ??= await instantiate(module);
    self.postMessage(instance(data));
  } catch (fault) {
    // A trap leaves the engine's memory in an unknown state.
    instance = undefined;
    self.postMessage(JSON.stringify({ failure: String(fault) }));
  }
};
