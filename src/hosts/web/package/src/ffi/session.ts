import { LopeError } from "../error.js";
import { abi, type Callbacks, type Functions, type Structs } from "../generated/abi.js";
import { Handles } from "../handle.js";
import { callback, callC } from "./calls.js";
import { codecOf, readList, writeNew } from "./codecs.js";
import { Address, type Memory, Scope } from "./memory.js";

type Out<Name extends keyof Structs> = Structs[Name][1];

/** The way into C for one world, or for the calls that need none. */
export class Session {
  /** The C API, without the parameters for the world, the script, errors, counts and results. */
  readonly c: Functions;
  readonly handles = new Handles(this);
  /** Is closed with the session. */
  readonly lasting: Scope;
  world = 0;
  script = 0;
  #depth = 0;
  #closed = false;
  #lockedBy?: string;
  #thrown: unknown[] = [];

  constructor(readonly memory: Memory) {
    const bind = (name: string) => [name, (...values: unknown[]) => callC(this, name, values)];
    this.c = Object.fromEntries(Object.keys(abi.functions).map(bind));
    this.lasting = new Scope(memory);
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** From a callback, the world is freed only when the outermost call returns. */
  close(): void {
    this.#closed = true;
    if (this.#depth === 0) this.lasting.close();
  }

  /** Runs `work` with a scope for what it allocates. Every call into C is inside one of these. */
  using<Result>(work: (scope: Scope) => Result): Result {
    if (this.#closed) throw new LopeError("stale", "the world has been destroyed");
    if (this.#lockedBy)
      throw new LopeError("state", `'${this.#lockedBy}' must not call into its world`);
    const scope = new Scope(this.memory);
    this.#depth++;
    try {
      return work(scope);
    } finally {
      scope.close();
      if (--this.#depth === 0) this.#finish();
    }
  }

  #finish(): void {
    if (this.#closed) this.lasting.close();
    if (this.#thrown.length > 0) throw this.#thrown.pop();
  }

  /** Keeps the first error of a callback, for the outermost call to throw. */
  throwLater(thrown: unknown): void {
    if (this.#thrown.length === 0) this.#thrown.push(thrown);
  }

  /** Runs a game's callback, which comes in the middle of Lope's work on the world. */
  locked<Result>(name: string, work: () => Result): Result {
    this.#lockedBy = name;
    try {
      return work();
    } finally {
      this.#lockedBy = undefined;
    }
  }

  callback<Name extends keyof Callbacks>(scope: Scope, name: Name, call: Callbacks[Name]): Address {
    return callback(this, scope, name, call);
  }

  read<Name extends keyof Structs>(type: Name, at: number): Out<Name> {
    return codecOf(type).read(this, at) as Out<Name>;
  }

  readList<Name extends keyof Structs>(type: Name, at: number, count: number): Out<Name>[] {
    return readList(this, type, at, count) as Out<Name>[];
  }

  writeAt(scope: Scope, type: keyof Structs, at: number, value: unknown): void {
    codecOf(type).write(this, at, value, "result", scope);
  }

  write<Name extends keyof Structs>(scope: Scope, type: Name, value: Structs[Name][0]): Address {
    return new Address(writeNew(this, { name: type, type }, value, scope));
  }

  /** Throws what a call would for these arguments of one type. Undefined ones pass. */
  check(type: string, values: Record<string, unknown>): void {
    this.using((scope) => {
      for (const [name, value] of Object.entries(values))
        if (value !== undefined) writeNew(this, { name, type }, value, scope);
    });
  }

  /** A typed array of what `fill` has had C write. */
  filled<Items>(
    Type: { new (buffer: ArrayBuffer): Items; BYTES_PER_ELEMENT: number },
    length: number,
    fill: (address: Address, scope: Scope) => void,
  ): Items {
    return this.using((scope) => {
      const size = length * Type.BYTES_PER_ELEMENT;
      const at = scope.allocate(size);
      fill(new Address(at), scope);
      return new Type(this.memory.copy(at, size));
    });
  }

  /** The address of one member of the struct at `at`. */
  member<Name extends keyof Structs>(type: Name, at: number, name: keyof Out<Name>): number {
    return at + (abi.structs[type].members.find((member) => member.name === name)?.offset ?? NaN);
  }

  /** Fills a callback's `lope_error`, and gives the false that the callback then returns. */
  fail(error: number, message: string): false {
    const at = this.member("lope_error", error, "message");
    this.memory.setText(at, error + abi.structs.lope_error.size - at, message);
    return false;
  }
}

/** The items of a C list that is read by index, and ends with NULL. */
export function listed<Item>(at: (index: number) => Item | undefined): Item[] {
  const items = [];
  for (let item; (item = at(items.length)) !== undefined;) items.push(item);
  return items;
}
