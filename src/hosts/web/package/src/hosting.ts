// Makes a world and its script, and answers what they ask of their host.
import { expected, messageOf, refuseOption } from "./error.js";
import { Address, type Memory, Scope } from "./ffi/memory.js";
import { Session } from "./ffi/session.js";
import type { Callbacks } from "./generated/abi.js";
import type { Mover } from "./mover.js";
import type { Vec, VecLike } from "./space.js";
import type { SurfaceFacts } from "./surface.js";
import type { Value, ValueLike } from "./value.js";

export type FileContent = string | ArrayBuffer | ArrayBufferView;

/** Files by their paths, such as "ai/horse.lua". A function gives undefined for a missing file. */
export type Files =
  | ReadonlyMap<string, FileContent>
  | Readonly<Record<string, FileContent>>
  | ((path: string) => FileContent | undefined);

export type LogLevel = "info" | "warning" | "error";

/** The callbacks must not call into the world. What one throws comes out of the call that ran it. */
export interface WorldOptions {
  /** Default (0, -9.81, 0). */
  gravity?: VecLike;
  /** Ticks a second; default 60. */
  tickRate?: number;
  seed?: number | bigint;
  /** Steps of route planning and surface repair in a tick. */
  routeBudget?: number;
  /** The level's name in snapshots, which lets them open after the level is edited. */
  level?: string;
  /** It is not copied: change it, and call `reload`. */
  files?: Files;
  /** Lua instructions for one callback or file; default 10 million, and 0 is no limit. */
  budget?: number;
  /** Bytes that scripts may hold; default 256 MB. */
  memoryLimit?: number;
  /** Without it, `drawings` and `plots` stay empty. */
  keepDrawings?: boolean;
  /** Also takes what scripts print. The default writes to the console. */
  log?(level: LogLevel, message: string): void;
  /** Hears of each file that is about to be read. */
  reading?(path: string): void;
  /** Hears of each surface that is built at once. Returning false cancels the build. */
  progress?(facts: SurfaceFacts): unknown;
  /** The game's own gravity at a point, given what the world and its fields have there. */
  gravityAt?(point: Vec, gravity: Vec): VecLike;
}

/** A function for scripts gets this after its parameters. */
export interface Caller {
  /** Whose behaviour is calling. */
  mover: Mover | undefined;
  /** This tick has run before, so a sound must not be played again. */
  replayed: boolean;
}

/** Its arguments are of the kinds that `addFunction` was given. Its result is a `ValueLike`. */
export type HostFunction = (...values: never[]) => unknown;

const CHUNK = 1 << 16;

function bytesOf(content: FileContent, path: string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (!ArrayBuffer.isView(content)) expected(path, "text or bytes", content);
  return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
}

function lookUp(files: Files, path: string): FileContent | undefined {
  if (typeof files === "function") return files(path);
  const get = (key: string) => {
    if (files instanceof Map) return files.get(key);
    return Object.hasOwn(files, key) ? (files as Record<string, FileContent>)[key] : undefined;
  };
  // A bundler's list of files has "./" in front of each.
  const key = path.replace(/^(\.\/)+/, "");
  return get(key) ?? get(`./${key}`);
}

/** In pieces, since Lope may want only to know that the file is there, or find it too large. */
function handOver(session: Session, request: number, bytes: Uint8Array): void {
  const { memory } = session;
  const add = memory.runtime.wasmTable.get(session.read("lope_file_request", request).add);
  session.using((scope) => {
    const at = scope.allocate(Math.min(CHUNK, bytes.length));
    for (let start = 0; start < bytes.length; start += CHUNK) {
      const piece = bytes.subarray(start, start + CHUNK);
      memory.bytes.set(piece, at);
      if (!memory.call(add, [request, at, piece.length])) return;
    }
  });
}

function reader(session: Session, files: Files): Callbacks["lope_read_fn"] {
  if (Object(files) !== files) expected("files", "a Map, an object or a function", files);
  return (_, request, error) => {
    try {
      const path = session.read("lope_file_request", request).path as string;
      const content = session.locked("files", () => lookUp(files, path));
      if (content === undefined || content === null) return false;
      handOver(session, request, bytesOf(content, path));
      return true;
    } catch (thrown) {
      return session.fail(error, messageOf(thrown));
    }
  };
}

function toConsole(level: LogLevel, message: string): void {
  console[level === "warning" ? "warn" : level](message);
}

/** The C functions for the callbacks among the options. */
function callbacksOf(session: Session, options: WorldOptions) {
  type Option = "log" | "reading" | "progress" | "gravityAt";
  const lasting = <Name extends keyof Callbacks>(
    key: Option,
    name: Name,
    call: Callbacks[Name],
  ) => {
    if (options[key] === undefined) return undefined;
    if (typeof options[key] !== "function") expected(key, "a function", options[key]);
    const locked = (...values: unknown[]) =>
      session.locked(key, () => Reflect.apply(call, undefined, values));
    return session.callback(session.lasting, name, locked as Callbacks[Name]);
  };
  const { log, reading, progress, gravityAt } = options as Required<WorldOptions>;
  return {
    log: lasting("log", "lope_log_fn", (_, level, message) => log(level, message)),
    reading: lasting("reading", "lope_reading_fn", (_, path) => reading(path)),
    progress: lasting("progress", "lope_progress_fn", (_, facts) => progress(facts) !== false),
    gravityAt: lasting("gravityAt", "lope_gravity_fn", (_, at, down) => gravityAt(at, down)),
  };
}

const OPTIONS: Record<keyof WorldOptions, true> = {
  ...{ gravity: true, tickRate: true, seed: true, routeBudget: true, level: true },
  ...{ files: true, budget: true, memoryLimit: true, keepDrawings: true },
  ...{ log: true, reading: true, progress: true, gravityAt: true },
};

function start(session: Session, options: WorldOptions): Address | undefined {
  const { c, lasting, memory } = session;
  const { gravity, tickRate, seed, routeBudget, budget, memoryLimit, files = {} } = options;
  const { log, reading, progress, gravityAt } = callbacksOf(session, options);
  const read = session.callback(lasting, "lope_read_fn", reader(session, files));
  session.world = c.lope_world_create({ gravity, tickRate, seed, routeBudget, log, gravityAt });
  lasting.defer(() => memory.runtime._lope_world_destroy(session.world));
  c.lope_world_keep_drawings(options.keepDrawings ?? false);
  if (options.level !== undefined) c.lope_world_set_level(options.level);
  session.script = c.lope_script_create({ budget, memoryLimit, read, reading, progress });
  lasting.defer(() => memory.runtime._lope_script_destroy(session.script));
  return progress;
}

/** @internal Also gives the C function for `progress`. */
export function openWorld(memory: Memory, options: WorldOptions): [Session, Address | undefined] {
  for (const key of Object.keys(options)) if (!Object.hasOwn(OPTIONS, key)) refuseOption(key);
  const session = new Session(memory);
  try {
    return [session, start(session, { ...options, log: options.log ?? toConsole })];
  } catch (thrown) {
    session.close();
    throw thrown;
  }
}

/** @internal */
export function addFunction(
  session: Session,
  def: { name: string; parameters: string; price?: number },
  offered: HostFunction,
): void {
  if (typeof offered !== "function") expected("call", "a function", offered);
  const count = String(def.parameters).split(":").length - 1;
  // Lope copies the result after the function has returned, so it is kept until the next one.
  const result = new Scope(session.memory);
  const own = new Scope(session.memory);
  const call = session.callback(own, "lope_function_fn", (_, at, error) => {
    try {
      if (session.closed) return true;
      const { mover, replayed, arguments: values } = session.read("lope_call", at);
      const given: (Value | Caller)[] = [...values.slice(0, count), { mover, replayed }];
      const value = offered(...(given as never[])) as ValueLike;
      result.close();
      session.writeAt(result, "lope_value", session.member("lope_call", at, "results"), value);
      return true;
    } catch (thrown) {
      return session.fail(error, messageOf(thrown));
    }
  });
  own.defer(() => result.close());
  try {
    session.c.lope_script_add_function({ ...def, call });
    session.lasting.defer(() => own.close());
  } catch (thrown) {
    own.close();
    throw thrown;
  }
}
