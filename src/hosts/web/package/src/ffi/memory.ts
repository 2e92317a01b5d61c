import { LopeError, refuse } from "../error.js";

/** A number or a bigint, as WebAssembly takes them. */
export type Word = number | bigint;
export type WasmFunction = (...words: Word[]) => Word;

/** What Emscripten's loader gives. C's functions have an underscore in front. */
export interface Runtime {
  [name: `_${string}`]: WasmFunction;
  wasmMemory: WebAssembly.Memory;
  wasmTable: WebAssembly.Table;
  addFunction(call: (...words: Word[]) => Word | undefined, signature: string): number;
  removeFunction(address: number): void;
}

/** A pointer to give to C. It is a class so that no number from a game can pass for one. */
export class Address {
  constructor(readonly at: number) {}
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** One instance's memory. Growth detaches every view, so none may be kept across a call into C. */
export class Memory {
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  /** What interrupted the C code, whose state cannot be trusted after that. */
  crash?: unknown;

  constructor(readonly runtime: Runtime) {}

  #refresh(): void {
    this.#bytes = new Uint8Array(this.runtime.wasmMemory.buffer);
    this.#view = new DataView(this.#bytes.buffer);
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#bytes;
  }

  get view(): DataView {
    if (this.#bytes.length === 0) this.#refresh();
    return this.#view;
  }

  pointer(at: number): number {
    return this.view.getUint32(at, true);
  }

  setPointer(at: number, pointer: number): void {
    this.view.setUint32(at, pointer, true);
  }

  text(at: number): string {
    return decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  /** Writes as many whole characters as fit before a final zero, and says whether all did. */
  setText(at: number, room: number, text: string): boolean {
    const { read, written } = encoder.encodeInto(text, this.bytes.subarray(at, at + room - 1));
    this.bytes[at + written] = 0;
    return read === text.length;
  }

  copy(at: number, size: number): ArrayBuffer {
    return this.bytes.buffer.slice(at, at + size);
  }

  /** Calls into C. No JavaScript error passes through it, so whatever comes out is a trap. */
  call(callee: WasmFunction, words: Word[]): Word {
    if (this.crash === undefined) {
      try {
        return callee(...words);
      } catch (trap) {
        this.crash = trap;
      }
    }
    const message = `Lope's WebAssembly has stopped (${this.crash}); load it again`;
    throw new LopeError("state", message, { cause: this.crash });
  }
}

const MAX_BLOCK = 2 ** 31;

/** Owns blocks of memory and other things of C's, until it is closed. */
export class Scope {
  readonly #blocks: number[] = [];
  #cleanups?: (() => void)[];

  constructor(readonly memory: Memory) {}

  /** A block of zeros. */
  allocate(size: number): number {
    const { memory } = this;
    const at = size < MAX_BLOCK && Number(memory.call(memory.runtime._calloc, [size || 1, 1]));
    if (!at) throw new LopeError("memory", `there is no room for ${size} more bytes`);
    this.#blocks.push(at);
    return at;
  }

  text(name: string, text: string): number {
    if (text.includes("\0")) refuse(`'${name}' must have no zero character`);
    const room = 3 * text.length + 1;
    const at = this.allocate(room);
    this.memory.setText(at, room, text);
    return at;
  }

  bytes(array: ArrayBufferView): number {
    const at = this.allocate(array.byteLength);
    this.memory.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), at);
    return at;
  }

  defer(cleanup: () => void): void {
    (this.#cleanups ??= []).push(cleanup);
  }

  /** It can be used again afterwards. */
  close(): void {
    if (this.memory.crash !== undefined) return;
    while (this.#cleanups?.length) this.#cleanups.pop()?.();
    while (this.#blocks.length) this.memory.runtime._free(this.#blocks.pop() as number);
  }
}
