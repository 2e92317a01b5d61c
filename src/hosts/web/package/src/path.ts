import { expected, refuseOthers } from "./error.js";
import { type Codec, pointerCodec } from "./ffi/codecs.js";
import { Address, type Memory } from "./ffi/memory.js";
import { Session } from "./ffi/session.js";
import type { Place, Points, Vec, VecLike } from "./space.js";

/** The shortest curve that turns no tighter than `radius`, in the plane square to `up`. */
export interface CurveOptions {
  from?: VecLike;
  facing?: VecLike;
  to: VecLike;
  arriveFacing?: VecLike;
  radius: number;
  /** It may back up. */
  reverse?: boolean;
  via?: Points;
  up?: VecLike;
}

/** Straight lines through points, or with `smooth`, a curve whose curvature never jumps. */
export interface PolylineOptions {
  points: Points;
  smooth?: boolean;
  up?: VecLike;
}

export interface PathSample extends Place {
  /** In 1/m; positive when the centre of the turn is on the left. */
  curvature: number;
  backing: boolean;
}

/** Paths belong to no world. Each instance of Lope keeps only the one that it last read in C's form. */
class PathReader {
  readonly session: Session;
  #bytes?: Uint8Array;
  #at = 0;

  constructor(memory: Memory) {
    this.session = new Session(memory);
  }

  open(bytes: Uint8Array): number {
    if (bytes !== this.#bytes) {
      const at = this.session.c.lope_path_load(bytes, undefined);
      this.session.c.lope_path_release(new Address(this.#at));
      [this.#bytes, this.#at] = [bytes, at];
    }
    return this.#at;
  }
}

const readers = new WeakMap<Memory, PathReader>();

function readerOf(memory: Memory): PathReader {
  const reader = readers.get(memory) ?? new PathReader(memory);
  readers.set(memory, reader);
  return reader;
}

/** Lines and arcs. A path never changes, and needs no freeing. */
export class Path {
  /** In metres. */
  readonly length: number;
  readonly #bytes: Uint8Array;
  readonly #reader: PathReader;

  /** @internal A copy of C's path. */
  constructor({ c, memory }: Session, at: number) {
    this.length = c.lope_path_length(new Address(at));
    this.#bytes = c.lope_path_save(new Address(at));
    this.#reader = readerOf(memory);
  }

  /** @internal A copy of C's path, whose reference is given up. */
  static take(session: Session, at: number): Path {
    try {
      return new Path(session, at);
    } finally {
      session.memory.runtime._lope_path_release(at);
    }
  }

  /** @internal */
  static codec = (): Codec =>
    pointerCodec((value, name, { memory }, scope) => {
      if (!(value instanceof Path)) expected(name, "a path", value);
      const at = readerOf(memory).open(value.#bytes);
      memory.runtime._lope_path_retain(at);
      scope.defer(() => memory.runtime._lope_path_release(at));
      return at;
    });

  /** The distance is from its start, and is held to its ends. */
  at(distance: number): PathSample {
    return this.#reader.session.c.lope_path_at(this, distance);
  }

  /** Its ends, joins and cusps, and chords within `tolerance` metres and `maxTurn` degrees. */
  waypoints({ tolerance = 0.05, maxTurn = 30, ...others } = {}): Vec[] {
    refuseOthers(others);
    return this.#reader.session.c.lope_path_waypoints(this, tolerance, maxTurn);
  }

  /** Bytes for `lope.loadPath`. */
  save(): Uint8Array {
    return this.#bytes.slice();
  }
}
