// Vectors, rotations and frames. Their members are named as in three.js, whose own can be given.
import { expected, refuseOthers } from "./error.js";
import { checkNumber, type Codec, structCodec } from "./ffi/codecs.js";
import type { Session } from "./ffi/session.js";

/** A point, direction or velocity. Space is right-handed: a body's +x is right, and -z forward. */
export interface Vec {
  x: number;
  y: number;
  z: number;
}

export type VecLike = Readonly<Vec> | ArrayLike<number>;

/** Points, or their coordinates in threes. */
export type Points = readonly VecLike[] | ArrayLike<number>;

export interface Quat extends Vec {
  w: number;
}

export interface Pose {
  position: Vec;
  rotation: Quat;
}

export interface Place {
  position: Vec;
  facing: Vec;
}

export interface Bounds {
  min: VecLike;
  max: VecLike;
}

/** Unit axes at right angles. */
export interface Frame {
  right: Vec;
  up: Vec;
  forward: Vec;
}

/** A rotation. `up` defaults to +y, and `forward` is projected onto the floor. */
export type FrameLike = Readonly<Quat> | Frame | { up?: VecLike; forward?: VecLike };

function coordinates(value: unknown, name: string): number[] {
  const given = Object(value);
  const all = given.length === 3 ? [given[0], given[1], given[2]] : [given.x, given.y, given.z];
  const isVec = all.every((each) => typeof each === "number");
  return isVec ? all : expected(name, "a vector, as { x, y, z } or [x, y, z]", value);
}

/** @internal */
export const vecCodec: Codec = {
  size: 24,
  read: ({ memory: { view } }, at) => ({
    x: view.getFloat64(at, true),
    y: view.getFloat64(at + 8, true),
    z: view.getFloat64(at + 16, true),
  }),
  write({ memory }, at, value, name) {
    coordinates(value, name).forEach((each, axis) =>
      memory.view.setFloat64(at + 8 * axis, each, true),
    );
  },
};

function toFrame({ c }: Session, value: unknown, name: string): Frame {
  if (typeof value !== "object" || value === null)
    expected(name, "a quaternion or { up, forward }", value);
  if ("w" in value) {
    const [x, y, z] = coordinates(value, name);
    const w = checkNumber(value.w, name);
    const up = [2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)];
    const forward = [-2 * (x * z + w * y), 2 * (w * x - y * z), x * x + y * y - w * w - z * z];
    return c.lope_frame_init(up, forward);
  }
  const { right, up, forward, ...others } = value as Partial<Frame>;
  refuseOthers(others);
  return right && up && forward ? { right, up, forward } : c.lope_frame_init(up, forward);
}

/** @internal */
export function frameCodec(): Codec {
  const plain = structCodec("lope_frame");
  return {
    ...plain,
    write: (session, at, value, name, scope) =>
      plain.write(session, at, toFrame(session, value, name), name, scope),
  };
}
