// The loader that Emscripten writes.
declare module "*/generated/runtime.cjs" {
  export default function createRuntime(options: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (made: WebAssembly.Instance) => void,
    ): unknown;
  }): Promise<import("./ffi/memory.js").Runtime>;
}
