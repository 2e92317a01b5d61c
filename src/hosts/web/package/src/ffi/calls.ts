// Calls in both directions, by WebAssembly's C ABI: a struct of more than one member goes by its
// address, and is returned through an address that comes before the arguments.
import { LopeError } from "../error.js";
import { abi, type Callbacks } from "../generated/abi.js";
import { codecOf, initialize, readList, writeList, writeNew } from "./codecs.js";
import type { Signature, Slot } from "./description.js";
import { Address, type Scope, type Word } from "./memory.js";
import type { Session } from "./session.js";

const goesByAddress = ({ type, form }: Slot) => !form && type !== "void" && !codecOf(type).word;

function toWord(session: Session, slot: Slot, value: unknown, scope: Scope): Word {
  if (slot.form === "pointer" && value === undefined) return 0;
  const word = slot.form ? undefined : codecOf(slot.type).word;
  return word ? word.to(value, slot.name, session, scope) : writeNew(session, slot, value, scope);
}

function fromWord(session: Session, { type, form }: Slot, word: Word): unknown {
  const codec = codecOf(type);
  if (!form && codec.word) return codec.word.from(word, session);
  return word ? codec.read(session, word as number) : undefined;
}

function allocateFor(session: Session, { type }: Slot, scope: Scope): number {
  const at = scope.allocate(codecOf(type).size);
  initialize(session, type, at);
  return at;
}

// The count that each function with `outs` last gave. With room for a few more, one call is enough.
const lastCounts = new Map<string, number>();
const SPARE = 1.25;

/** One call of a C function. The world, the script, the error and the outs are not given to it. */
class Call {
  readonly #words: Word[] = [];
  readonly #outs: [Slot, number][] = [];
  #list?: { slot: Slot; index: number };
  #error = 0;

  constructor(
    readonly session: Session,
    readonly name: string,
    readonly scope: Scope,
  ) {}

  #addOut(slot: Slot): void {
    const at = allocateFor(this.session, slot, this.scope);
    this.#outs.push([slot, at]);
    this.#words.push(at);
  }

  #addParameters({ result, parameters }: Signature, values: unknown[]): void {
    const { session, scope } = this;
    const words = this.#words;
    let next = 0;
    if (goesByAddress(result)) this.#addOut(result);
    for (const slot of parameters) {
      if (slot.type === "lope_world*") words.push(session.world);
      else if (slot.type === "lope_script*") words.push(session.script);
      else if (slot.type === "lope_error*") words.push((this.#error = this.#newError()));
      else if (slot.form === "out") this.#addOut(slot);
      else if (slot.form === "outs") this.#list = { slot, index: words.push(0, 0) - 2 };
      else if (slot.form !== "list") words.push(toWord(session, slot, values[next++], scope));
      else
        words.push(
          ...writeList(session, slot, values[next++], scope).slice(0, slot.counted ? 2 : 1),
        );
    }
  }

  #newError(): number {
    return this.scope.allocate(abi.structs.lope_error.size);
  }

  #enter(): Word {
    const { memory } = this.session;
    const word = memory.call(memory.runtime[`_${this.name}`], this.#words);
    if (word || !this.#error || !memory.pointer(this.#error)) return word;
    const { code, message } = this.session.read("lope_error", this.#error);
    throw new LopeError(code, message);
  }

  #fill({ type }: Slot, index: number): unknown {
    const enterWith = (capacity: number) => {
      this.#words.splice(index, 2, this.scope.allocate(capacity * codecOf(type).size), capacity);
      return Number(this.#enter());
    };
    const capacity = Math.ceil(SPARE * (lastCounts.get(this.name) ?? 0));
    const count = enterWith(capacity);
    if (count > capacity) enterWith(count);
    lastCounts.set(this.name, count);
    return readList(this.session, type, this.#words[index] as number, count);
  }

  run(values: unknown[]): unknown {
    const signature = abi.functions[this.name];
    const { result } = signature;
    this.#addParameters(signature, values);
    if (this.#list) return this.#fill(this.#list.slot, this.#list.index);
    const word = this.#enter();
    const results = this.#outs.map(([{ type }, at]) => codecOf(type).read(this.session, at));
    const isStatus = result.type === "void" || (result.type === "bool" && this.#error);
    if (!isStatus && !goesByAddress(result)) results.unshift(fromWord(this.session, result, word));
    return results.length > 1 ? results : results[0];
  }
}

export function callC(session: Session, name: string, values: unknown[]): unknown {
  return session.using((scope) => new Call(session, name, scope).run(values));
}

/** As Emscripten's addFunction names the types of WebAssembly. */
function letterOf(slot: Slot): string {
  const type = slot.form ? undefined : codecOf(slot.type).word?.type;
  return { Float32: "f", Float64: "d", BigInt64: "j" }[type as string] ?? "i";
}

/**
 * Makes a C function that lasts as long as `scope`. An error must not unwind through C: the session
 * throws it when C has returned, and meanwhile the function gives zero or writes NaN.
 */
export function callback<Name extends keyof Callbacks>(
  session: Session,
  scope: Scope,
  name: Name,
  call: Callbacks[Name],
): Address {
  const { result, parameters } = abi.callbacks[name];
  const { memory } = session;
  const first = Number(goesByAddress(result));
  const enter = (...words: Word[]) => {
    try {
      const values = parameters.map((slot, index) => fromWord(session, slot, words[first + index]));
      const value = (call as (...values: unknown[]) => unknown)(...values);
      if (first) codecOf(result.type).write(session, Number(words[0]), value, "result", scope);
      else if (result.type !== "void") return toWord(session, result, value, scope);
    } catch (thrown) {
      session.throwLater(thrown);
      const at = Number(words[0]);
      if (first) memory.bytes.fill(0xff, at, at + codecOf(result.type).size);
    }
    return 0;
  };
  const start = first ? "vi" : result.type === "void" ? "v" : letterOf(result);
  const at = memory.runtime.addFunction(enter, start + parameters.map(letterOf).join(""));
  scope.defer(() => memory.runtime.removeFunction(at));
  return new Address(at);
}
