// Holds the engine, so that the page never waits for it. See crates/web/src/lib.rs.

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): number;
  length(): number;
}

let instance: Promise<WebAssembly.Instance> | undefined;

self.onmessage = async ({ data }: MessageEvent<{ module: WebAssembly.Module; request: object }>) => {
  try {
    instance ??= WebAssembly.instantiate(data.module);
    const engine = (await instance).exports as unknown as Exports;
    const request = new TextEncoder().encode(JSON.stringify(data.request));
    // Memory may grow in each call, so its buffer is asked for afterwards.
    const input = engine.reserve(request.length) >>> 0;
    new Uint8Array(engine.memory.buffer).set(request, input);
    const output = engine.answer() >>> 0;
    self.postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, output, engine.length()))));
  } catch (fault) {
    instance = undefined;
    self.postMessage({ failure: String(fault) });
  }
};
