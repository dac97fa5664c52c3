// One running copy of the WebAssembly engine. See crates/web/src/lib.rs.

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(): number;
  length(): number;
}

/** Takes a request and gives its answer, both in JSON. */
export type Instance = (request: string) => string;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  const engine = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  return (request) => {
    const bytes = encoder.encode(request);
    // Memory may grow in each call, so its buffer is asked for afterwards.
    const input = engine.reserve(bytes.length) >>> 0;
    new Uint8Array(engine.memory.buffer).set(bytes, input);
    const output = engine.answer() >>> 0;
    return decoder.decode(new Uint8Array(engine.memory.buffer, output, engine.length()));
  };
}
