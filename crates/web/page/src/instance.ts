// One running copy of the WebAssembly engine. See crates/web/src/lib.rs.

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  answer(length: number): number;
  length(): number;
}

/** Takes a request and gives its answer, both in JSON. */
export type Instance = (request: string) => string;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const NEWS_INTERVAL_MS = 200;

/** During a long request, `onNews` gets JSON that says how far it has got. */
export function instantiate(module: WebAssembly.Module, onNews: (news: string) => void): Instance {
  let lastNews = 0;
  const page = {
    wants_news: () => performance.now() - lastNews > NEWS_INTERVAL_MS,
    tell(address: number, length: number) {
      onNews(decoder.decode(new Uint8Array(engine.memory.buffer, address >>> 0, length)));
      lastNews = performance.now();
    },
  };
  // The zip library links wasm-bindgen for its encryption, which the engine never calls.
  const imports: Record<string, WebAssembly.ModuleImports> = { page };
  for (const unused of WebAssembly.Module.imports(module).filter((own) => own.module !== "page")) (imports[unused.module] ??= {})[unused.name] = () => {};
  const engine = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
  return (request) => {
    lastNews = performance.now();
    // A UTF-16 unit is three bytes at most. Memory may grow in each call, so its buffer is asked for afterwards.
    const room = 3 * request.length;
    const input = engine.reserve(room) >>> 0;
    const { written } = encoder.encodeInto(request, new Uint8Array(engine.memory.buffer, input, room));
    const output = engine.answer(written) >>> 0;
    return decoder.decode(new Uint8Array(engine.memory.buffer, output, engine.length()));
  };
}
