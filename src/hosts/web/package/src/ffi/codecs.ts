// Reads and writes each C type in WebAssembly's memory, and checks what a game gives for it.
import { expected, refuse, refuseOption } from "../error.js";
import { abi } from "../generated/abi.js";
import type { Member, Slot } from "./description.js";
import { Address, type Scope, type Word } from "./memory.js";
import type { Session } from "./session.js";

export interface Codec {
  size: number;
  read(session: Session, at: number): unknown;
  /** Onto zeros or defaults. `name` is for messages, and `scope` owns what the value points at. */
  write(session: Session, at: number, value: unknown, name: string, scope: Scope): void;
  /** Only for a type that a function takes or returns as one word, and not by its address. */
  word?: WordCodec;
}

type WordType = "Uint8" | "Uint16" | "Int32" | "Uint32" | "Float32" | "Float64" | "BigInt64";

export interface WordCodec {
  type: WordType;
  from(word: Word, session: Session): unknown;
  to(value: unknown, name: string, session: Session, scope: Scope): Word;
}

export function wordCodec(word: WordCodec): Codec {
  const get = DataView.prototype[`get${word.type}`] as (at: number, little: boolean) => Word;
  const set = DataView.prototype[`set${word.type}`] as (at: number, w: Word, l: boolean) => void;
  return {
    size: Number(word.type.replace(/\D/g, "")) / 8,
    word,
    read: (session, at) => word.from(get.call(session.memory.view, at, true), session),
    write(session, at, value, name, scope) {
      const written = word.to(value, name, session, scope);
      set.call(session.memory.view, at, written, true);
    },
  };
}

export function checkNumber(value: unknown, name: string): number {
  return typeof value === "number" ? value : expected(name, "a number", value);
}

/** JavaScript's bit operators give signed numbers, so `~2` and `1 << 31` are negative masks. */
export const unsigned = <Mask>(mask: Mask): Mask | number =>
  typeof mask === "number" && (mask | 0) === mask ? mask >>> 0 : mask;

const real = (type: WordType) => wordCodec({ type, from: (word) => word, to: checkNumber });

const whole = (type: WordType, min: number, max: number) =>
  wordCodec({
    type,
    from: (word) => (min < 0 ? word : Number(word) >>> 0),
    to: (value, name) =>
      typeof value === "number" && Number.isInteger(value) && value >= min && value <= max
        ? value
        : expected(name, `a whole number from ${min} to ${max}`, value),
  });

/** It is read as a number where that is exact, and otherwise as a bigint. */
const long = (wrap: (bits: number, value: bigint) => bigint, wanted: string) =>
  wordCodec({
    type: "BigInt64",
    from(word) {
      const value = wrap(64, word as bigint);
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    },
    to(value, name) {
      const big = Number.isInteger(value) ? BigInt(value as number) : value;
      return typeof big === "bigint" && wrap(64, big) === big ? big : expected(name, wanted, value);
    },
  });

/** An opaque pointer. `make` converts what is no Address, where the type has a JavaScript form. */
export const pointerCodec = (make?: WordCodec["to"]) =>
  wordCodec({
    type: "Uint32",
    from: (word) => word,
    to(value, name, session, scope) {
      if (value === undefined || value instanceof Address) return value?.at ?? 0;
      return make?.(value, name, session, scope) ?? refuseOption(name);
    },
  });

const codecs: Record<string, Codec> = {
  bool: wordCodec({
    type: "Uint8",
    from: Boolean,
    to: (value, name) =>
      typeof value === "boolean" ? Number(value) : expected(name, "true or false", value),
  }),
  u8: whole("Uint8", 0, 2 ** 8 - 1),
  u16: whole("Uint16", 0, 2 ** 16 - 1),
  i32: whole("Int32", -(2 ** 31), 2 ** 31 - 1),
  u32: whole("Uint32", 0, 2 ** 32 - 1),
  i64: long(BigInt.asIntN, "a whole number that fits 64 bits"),
  u64: long(BigInt.asUintN, "a whole number from 0 that fits 64 bits"),
  f32: real("Float32"),
  f64: real("Float64"),
  text: wordCodec({
    type: "Uint32",
    from: (word, session) => (word ? session.memory.text(word as number) : undefined),
    to(value, name, _, scope) {
      if (value === undefined) return 0;
      return typeof value === "string" ? scope.text(name, value) : expected(name, "text", value);
    },
  }),
};

function enumCodec(values: Record<string, number>): Codec {
  const names = new Map(Object.entries(values).map(([name, value]) => [value, name]));
  return wordCodec({
    type: "Int32",
    from: (word) => names.get(word as number),
    to: (value, name) =>
      typeof value === "string" && Object.hasOwn(values, value)
        ? values[value]
        : expected(name, `one of "${Object.keys(values).join('", "')}"`, value),
  });
}

const ARRAYS: Record<string, typeof Uint8Array | typeof Uint32Array | typeof Float64Array> = {
  u8: Uint8Array,
  u32: Uint32Array,
  f64: Float64Array,
};

function readArray(session: Session, item: Codec, at: number, count: number): unknown[] {
  const items = [];
  for (let index = 0; index < count; index++)
    items.push(item.read(session, at + index * item.size));
  return items;
}

export function readList(session: Session, type: string, at: number, count: number): unknown {
  const item = codecOf(type);
  return type in ARRAYS
    ? new ARRAYS[type](session.memory.copy(at, count * item.size))
    : readArray(session, item, at, count);
}

function checkList(value: unknown, name: string): ArrayLike<unknown> {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
  return isList ? (value as ArrayLike<unknown>) : expected(name, "an array", value);
}

/** Gives the address of the list, and its count. Points may be given as their bare coordinates. */
export function writeList(session: Session, slot: Slot, value: unknown, scope: Scope): number[] {
  if (value === undefined) return [0, 0];
  const items = checkList(value, slot.name);
  const isBare = slot.type === "lope_vec" && typeof items[0] === "number";
  const [type, group] = isBare ? ["f64", 3] : [slot.type, slot.counted ?? 1];
  if (items.length % group) refuse(`the length of '${slot.name}' must be a multiple of ${group}`);
  if (type in ARRAYS && items instanceof ARRAYS[type])
    return [scope.bytes(items), items.length / group];
  const item = codecOf(type);
  const at = scope.allocate(items.length * item.size);
  for (let index = 0; index < items.length; index++)
    item.write(session, at + index * item.size, items[index], slot.name, scope);
  return [at, items.length / group];
}

/** A copy of one value, by its address. */
export function writeNew(session: Session, slot: Slot, value: unknown, scope: Scope): number {
  const codec = codecOf(slot.type);
  const at = scope.allocate(codec.size);
  codec.write(session, at, value, slot.name, scope);
  return at;
}

const countAt = ({ offset, countOffset = NaN }: Member, at: number) => at - offset + countOffset;

function readMember(session: Session, member: Member, at: number): unknown {
  const { memory } = session;
  const { type, form, length = 0, counted } = member;
  if (type === "char") return memory.text(at);
  if (!form) return codecOf(type).read(session, at);
  if (form === "array") return readArray(session, codecOf(type), at, length);
  const pointer = memory.pointer(at);
  if (counted)
    return readList(session, type, pointer, counted * memory.pointer(countAt(member, at)));
  return pointer && form === "pointer" ? codecOf(type).read(session, pointer) : undefined;
}

function writeMember(session: Session, member: Member, at: number, value: unknown, scope: Scope) {
  const { memory } = session;
  const { name, type, form, length = 0 } = member;
  if (type === "char") {
    if (typeof value !== "string" || value.includes("\0") || !memory.setText(at, length, value))
      expected(name, `text of at most ${length - 1} bytes`, value);
  } else if (form === "array") {
    const items = checkList(value, name);
    const item = codecOf(type);
    if (items.length > length) expected(name, `an array of at most ${length}`, value);
    for (let index = 0; index < items.length; index++)
      item.write(session, at + index * item.size, items[index], name, scope);
  } else if (form === "list") {
    const [pointer, count] = writeList(session, member, value, scope);
    memory.setPointer(at, pointer);
    if (member.counted) memory.setPointer(countAt(member, at), count);
  } else if (form === "pointer") {
    memory.setPointer(at, writeNew(session, member, value, scope));
  } else {
    codecOf(type).write(session, at, value, name, scope);
  }
}

/** Gives zeros the struct's size, or its defaults where it has a function for them. */
export function initialize({ memory }: Session, type: string, at: number): void {
  const struct = abi.structs[type];
  if (!struct?.sized) return;
  memory.setPointer(at, struct.size);
  memory.runtime[`_${type}_init`]?.(at, struct.size);
}

export function structCodec(type: string): Codec {
  const { size, members } = abi.structs[type];
  const byName = new Map(members.map((member) => [member.name, member]));
  return {
    size,
    read(session, at) {
      const value: Record<string, unknown> = {};
      for (const member of members) {
        if (member.variant && member.name !== value.kind) continue;
        value[member.name] = readMember(session, member, at + member.offset);
      }
      return value;
    },
    write(session, at, value, name, scope) {
      if (typeof value !== "object" || value === null)
        expected(name === "def" ? "options" : name, "an object", value);
      initialize(session, type, at);
      for (const [key, given] of Object.entries(value)) {
        const member = byName.get(key) ?? refuseOption(key);
        if (given !== undefined) writeMember(session, member, at + member.offset, given, scope);
      }
    },
  };
}

function plainCodec(type: string): Codec {
  if (type in abi.enums) return enumCodec(abi.enums[type]);
  return type in abi.structs ? structCodec(type) : pointerCodec();
}

export function codecOf(type: string): Codec {
  return (codecs[type] ??= plainCodec(type));
}

/** Gives C types their JavaScript forms, in place of the plain ones. */
export function defineCodecs(forms: Record<string, Codec>): void {
  Object.assign(codecs, forms);
}
