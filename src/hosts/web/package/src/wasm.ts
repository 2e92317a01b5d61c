// Fetches and compiles the WebAssembly. It is shipped packed by xz, which makes it a quarter smaller
// than a server's gzip would.
import { XzReadableStream } from "xz-decompress";
import { LopeError, messageOf } from "./error.js";

// In a variable, so that no bundler looks for it.
const NODE_FILES = ["node", "fs/promises"].join(":");

async function download(url: URL | string): Promise<BufferSource> {
  if (String(url).startsWith("file:") && "process" in globalThis) {
    const files = await import(/* @vite-ignore */ /* webpackIgnore: true */ NODE_FILES);
    return files.readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

async function unpacked(bytes: BufferSource): Promise<BufferSource> {
  const response = new Response(bytes);
  const start = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  if (String.fromCharCode(...start.subarray(0, 5)) !== "\xfd7zXZ") return bytes;
  return new Response(new XzReadableStream(response.body as ReadableStream)).arrayBuffer();
}

/** Where lope.wasm.xz is; or its bytes, packed or not; or what `compile` has made of it. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

/**
 * The slow part of `load`, to do once for several workers. By default the file is beside this
 * module, where bundlers find it.
 */
export async function compile(
  wasm: WasmSource = new URL("./lope.wasm.xz", import.meta.url),
): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  const isPlace = typeof wasm === "string" || wasm instanceof URL;
  try {
    return await WebAssembly.compile(await unpacked(isPlace ? await download(wasm) : wasm));
  } catch (cause) {
    const name = isPlace ? wasm : "the bytes of lope.wasm.xz";
    const why = String(name).includes("/.vite/deps/")
      ? 'Vite has moved lope.js away from it; add "lope" to optimizeDeps.exclude'
      : messageOf(cause);
    throw new LopeError("file", `cannot load ${name}: ${why}`, { cause });
  }
}
