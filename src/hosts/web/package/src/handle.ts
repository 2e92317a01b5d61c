import { expected, LopeError, refuse } from "./error.js";
import { type Codec, wordCodec } from "./ffi/codecs.js";
import type { Session } from "./ffi/session.js";
import type { Functions } from "./generated/abi.js";

/** Something in a world. While it is there, one handle is always the same JavaScript object. */
export abstract class Handle {
  readonly id: bigint;
  readonly #session: Session;

  /** @internal */
  constructor(session: Session, id: bigint) {
    this.id = id;
    this.#session = session;
  }

  /** False once it is removed or its world is destroyed. Any other use of it then throws. */
  get valid(): boolean {
    return !this.#session.closed && this.exists();
  }

  abstract remove(): void;

  /** Its `id` as text, so that events can be logged as JSON, which has no bigint. */
  toJSON(): string {
    return String(this.id);
  }

  /** @internal */
  protected abstract exists(): boolean;

  /** @internal */
  get session(): Session {
    return this.#session;
  }

  /** @internal */
  protected get c(): Functions {
    return this.#session.c;
  }

  /** @internal For the calls that cannot fail, and would give zeros. */
  get live(): this {
    if (!this.exists()) throw new LopeError("stale", "it has been removed from its world");
    return this;
  }
}

/** @internal */
type HandleClass = new (session: Session, id: bigint) => Handle;

const FIRST_SWEEP = 256;

/** @internal The objects of one world, by class and id. */
export class Handles {
  readonly #tables = new Map<HandleClass, Map<bigint, Handle | WeakRef<Handle>>>();
  #added = 0;
  #sweepAt = FIRST_SWEEP;

  constructor(readonly session: Session) {}

  get(Class: HandleClass, id: bigint): Handle {
    let table = this.#tables.get(Class);
    if (!table) this.#tables.set(Class, (table = new Map()));
    const known = table.get(id);
    if (known instanceof Handle) return known;
    const handle = known?.deref() ?? new Class(this.session, id);
    table.set(id, handle);
    this.#added++;
    return handle;
  }

  /**
   * A restore may bring back what was removed, so its object is kept for as long as the game has it.
   * This does its work only when the tables have doubled.
   */
  sweep(): void {
    if (this.#added < this.#sweepAt) return;
    this.#added = 0;
    this.#sweepAt = FIRST_SWEEP;
    for (const table of this.#tables.values()) {
      for (const [id, known] of table) {
        const handle = known instanceof Handle ? known : known.deref();
        if (!handle) table.delete(id);
        else table.set(id, handle.valid ? handle : new WeakRef(handle));
      }
      this.#sweepAt += table.size;
    }
  }
}

/** @internal */
export function handleCodec(Class: HandleClass, noun: string): Codec {
  return wordCodec({
    type: "BigInt64",
    from: (word, session) =>
      word ? session.handles.get(Class, BigInt.asUintN(64, word as bigint)) : undefined,
    to(value, name, session) {
      if (value === undefined) return 0n;
      if (!(value instanceof Class)) expected(name, noun, value);
      return value.session === session ? value.id : refuse(`'${name}' is of another world`);
    },
  });
}
