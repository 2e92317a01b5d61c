import type { Functions } from "./generated/abi.js";
import type { Mover } from "./mover.js";
import type { Value, ValueLike } from "./value.js";

/** One Lua behaviour of a mover, or of the world. */
export class Behaviour {
  readonly name: string;
  readonly #c: Functions;
  readonly #mover: Mover | undefined;

  /** @internal */
  constructor(c: Functions, mover: Mover | undefined, name: string) {
    this.name = name;
    this.#c = c;
    this.#mover = mover;
  }

  /** Which of its `states` it is in. */
  get state(): string | undefined {
    return this.#c.lope_script_state_name(this.#mover, this.name) || undefined;
  }

  /** An error has paused it, until it is reloaded or resumed. */
  get paused(): boolean {
    return this.#c.lope_script_paused(this.#mover, this.name);
  }

  resume(): void {
    this.#c.lope_script_resume(this.#mover, this.name);
  }

  param(key: string): Value {
    return this.#c.lope_script_get_param(this.#mover, this.name, key);
  }

  /** It holds across reloads, until the params are unset. */
  setParam(key: string, value: ValueLike): void {
    this.#c.lope_script_set_param(this.#mover, this.name, key, value ?? null);
  }

  unsetParams(): void {
    this.#c.lope_script_unset_params(this.#mover, this.name);
  }

  /** A key of its state table. */
  get(key: string): Value {
    return this.#c.lope_script_get_state(this.#mover, this.name, key);
  }

  set(key: string, value: ValueLike): void {
    this.#c.lope_script_set_state(this.#mover, this.name, key, value);
  }
}
