// The data of messages, params and state, between JavaScript and Lua.
import { expected, refuse } from "./error.js";
import { type Codec, structCodec } from "./ffi/codecs.js";
import type { lope_pair, lope_value, lope_value_in } from "./generated/abi.js";
import { Mover } from "./mover.js";
import { Solid } from "./solid.js";
import type { Vec } from "./space.js";

type Simple = undefined | boolean | number | bigint | string | Vec | Mover | Solid;

/**
 * What comes from Lua. A list is an array, and a table with only text for keys is an object,
 * as is an empty one. Any other table is a Map. An integer is a bigint only past 2^53.
 */
export type Value = Simple | Value[] | { [key: string]: Value } | Map<Value, Value>;

/** What goes to Lua. An object of just `x`, `y` and `z` becomes a vector, and null becomes nil. */
export type ValueLike = Simple | null | object;

// As in lope/event.h. They are checked here too, because a value may contain itself.
const MAX_DEPTH = 32;
const MAX_PAIRS = 65536;

const isPlain = (value: object) => [Object.prototype, null].includes(Object.getPrototypeOf(value));

function isVec(value: object): value is Vec {
  const { x, y, z } = value as Partial<Vec>;
  if ([x, y, z].some((each) => typeof each !== "number")) return false;
  return isPlain(value) ? Object.keys(value).length === 3 : !("w" in value);
}

function entriesOf(value: object, name: string): [unknown, unknown][] {
  if (value instanceof Map) return [...value];
  if (isPlain(value)) return Object.entries(value);
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value))
    expected(name, "plain data, a vector, a mover or a solid", value);
  const items = value as ArrayLike<unknown>;
  if (items.length > MAX_PAIRS) refuse(`'${name}' has more than ${MAX_PAIRS} items`);
  return Array.from(items, (item, index) => [index + 1, item]);
}

function tagged(value: unknown, name: string): lope_value_in {
  if (value === undefined || value === null) return { kind: "none" };
  if (typeof value === "boolean") return { kind: "boolean", boolean: value };
  if (typeof value === "string") return { kind: "text", text: value };
  if (typeof value === "bigint" || (Number.isSafeInteger(value) && !Object.is(value, -0)))
    return { kind: "integer", integer: value as number };
  if (typeof value === "number") return { kind: "number", number: value };
  if (value instanceof Mover) return { kind: "mover", mover: value };
  if (value instanceof Solid) return { kind: "solid", solid: value };
  if (typeof value !== "object") expected(name, "plain data", value);
  if (isVec(value)) return { kind: "vec", vec: value };
  const pairs = entriesOf(value, name)
    .filter(([, item]) => item !== undefined && item !== null)
    .map(([key, item]) => ({ key: key as ValueLike, value: item as ValueLike }));
  return { kind: "table", table: { pairs } };
}

function fromPairs(pairs: lope_pair[]): Value {
  if (pairs.length > 0 && pairs.every(({ key }, index) => key === index + 1))
    return pairs.map(({ value }) => value);
  const entries = pairs.map(({ key, value }) => [key, value] as const);
  const named = pairs.every(({ key }) => typeof key === "string");
  return named ? Object.fromEntries(entries) : new Map(entries);
}

/** @internal */
export function valueCodec(): Codec {
  const plain = structCodec("lope_value");
  let depth = 0;
  let pairs = 0;
  let outermost = "";
  return {
    size: plain.size,
    read(session, at) {
      const value = plain.read(session, at) as lope_value;
      if (value.kind === "none" || value.kind === "token") return undefined;
      return value.kind === "table" ? fromPairs(value.table.pairs) : value[value.kind];
    },
    write(session, at, value, name, scope) {
      if (depth === 0) [pairs, outermost] = [0, name];
      const fields = tagged(value, outermost);
      pairs += fields.table?.pairs?.length ?? 0;
      if (pairs > MAX_PAIRS) refuse(`'${outermost}' has more than ${MAX_PAIRS} items`);
      if (fields.table && depth >= MAX_DEPTH)
        refuse(`'${outermost}' contains itself, or is more than ${MAX_DEPTH} deep`);
      depth++;
      try {
        plain.write(session, at, fields, outermost, scope);
      } finally {
        depth--;
      }
    },
  };
}
