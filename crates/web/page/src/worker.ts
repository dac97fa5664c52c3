// Holds the engine, so that the page never waits for it. Every message gets one reply, after any news. The first is
// the compiled module; the others are requests in JSON.

import { REHEARSALS, toYaml } from "./board";
import { type Instance, instantiate } from "./instance";

let module: WebAssembly.Module;
let instance: Instance | undefined;

function answer(request: string): string {
  try {
    return (instance ??= instantiate(module, (news) => self.postMessage({ news })))(request);
  } catch (fault) {
    // A trap leaves the engine's memory in an unknown state.
    instance = undefined;
    return JSON.stringify({ failure: String(fault), kind: "crash" });
  }
}

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") return self.postMessage(answer(data));
  module = data;
  // A browser compiles each function when it is first called. This has it done before the visitor's first tap.
  for (const text of REHEARSALS.map(toYaml)) {
    for (const command of ["solve", "count"]) answer(JSON.stringify({ command, text, number: 1 }));
  }
  self.postMessage("ready");
};
