// Many movers in one call, as typed arrays.
import { expected } from "./error.js";
import { writeList } from "./ffi/codecs.js";
import { Address, type Scope } from "./ffi/memory.js";
import type { Session } from "./ffi/session.js";
import type { Mover } from "./mover.js";

/** The arrays are new, and are not WebAssembly's, so they can be kept or given to another thread. */
export interface Poses {
  movers: Mover[];
  /** As they are to be drawn: 3 numbers for each mover. A removed mover has zeros throughout. */
  positions: Float64Array;
  /** Quaternions: 4 each. */
  rotations: Float64Array;
  velocities: Float64Array;
  /** The settings `radius`, `height` and `length`. */
  sizes: Float64Array;
  grounded: Uint8Array;
}

/** Input for each of some movers, in their order. */
export interface Inputs {
  /** 3 numbers each. Zeros leave an order in charge. */
  move?: ArrayLike<number>;
  look?: ArrayLike<number>;
  /** 0 or 1 each. */
  jump?: ArrayLike<number>;
  crouch?: ArrayLike<number>;
}

const DOUBLE = 8;
const POSE = 7;

function column(session: Session, scope: Scope, name: string, type: string, items: unknown) {
  return { first: new Address(writeList(session, { name, type }, items, scope)[0]) };
}

// Movers with equal settings share one tuning, so few are looked into.
function sizesOf({ c, memory, world }: Session, movers: Mover[], valid: Uint8Array): Float64Array {
  const sizes = new Float64Array(3 * movers.length);
  const known = new Map<number, number[]>();
  movers.forEach((mover, index) => {
    if (!valid[index]) return;
    const at = Number(memory.runtime._lope_mover_tuning(world, mover.id));
    const get = (key: string) => c.lope_tuning_get(new Address(at), key);
    const size = known.get(at) ?? ["radius", "height", "length"].map(get);
    known.set(at, size);
    sizes.set(size, 3 * index);
  });
  return sizes;
}

/** @internal */
export function readPoses(session: Session, movers: Mover[]): Poses {
  const count = movers.length;
  return session.using((scope) => {
    const room = (size: number) => ({ first: new Address(scope.allocate(count * size)) });
    const [drawn, velocity, grounded, valid] = [POSE * DOUBLE, 3 * DOUBLE, 1, 1].map(room);
    const handles = column(session, scope, "movers", "lope_mover", movers);
    session.c.lope_movers_get_poses({ movers: handles, drawn, velocity, grounded, valid }, count);
    const copy = ({ first }: typeof drawn, size: number) =>
      session.memory.copy(first.at, count * size);
    const poses = new Float64Array(copy(drawn, POSE * DOUBLE));
    const positions = new Float64Array(3 * count);
    const rotations = new Float64Array(4 * count);
    for (let index = 0; index < count; index++) {
      for (let k = 0; k < 3; k++) positions[3 * index + k] = poses[POSE * index + k];
      for (let k = 0; k < 4; k++) rotations[4 * index + k] = poses[POSE * index + 3 + k];
    }
    return {
      movers,
      positions,
      rotations,
      velocities: new Float64Array(copy(velocity, 3 * DOUBLE)),
      sizes: sizesOf(session, movers, new Uint8Array(copy(valid, 1))),
      grounded: new Uint8Array(copy(grounded, 1)),
    };
  });
}

/** @internal */
export function writeInputs(session: Session, movers: readonly Mover[], inputs: Inputs): void {
  session.using((scope) => {
    const handles = column(session, scope, "movers", "lope_mover", movers);
    const columns = Object.entries(inputs).map(([name, items]: [string, ArrayLike<number>]) => {
      if (items === undefined) return [name, undefined];
      const isVec = name === "move" || name === "look";
      const length = movers.length * (isVec ? 3 : 1);
      if (items?.length !== length) expected(name, `an array of ${length} numbers`, items);
      const values = isVec ? items : Array.from(items, Boolean);
      return [name, column(session, scope, name, isVec ? "f64" : "bool", values)];
    });
    session.c.lope_movers_set_input(
      { ...Object.fromEntries(columns), movers: handles },
      movers.length,
    );
  });
}
