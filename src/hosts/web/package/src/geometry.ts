// The very shapes that movers collide with, to draw.
import { Address } from "./ffi/memory.js";
import type { Session } from "./ffi/session.js";
import type { lope_shape } from "./generated/abi.js";
import type { Solid } from "./solid.js";
import type { Bounds, Frame, Quat, Vec } from "./space.js";

/** Triangles have 9 numbers each, and are solid from both sides. A sphere's two ends are equal. */
export type Shape =
  | { kind: "triangles"; positions: Float32Array }
  | { kind: "box"; center: Vec; size: Vec; rotation: Quat }
  | { kind: "capsule"; from: Vec; to: Vec; radius: number }
  | { kind: "plane"; point: Vec; normal: Vec };

export type Part = Shape & { material: string | undefined };

export interface SolidGeometry {
  solid: Solid;
  /** It has been moved, or is dynamic. */
  moving: boolean;
  /** In the solid's own space, which `solid.drawn` places. */
  parts: Part[];
}

const MAX_COORDINATE = 1e9;
const EVERYWHERE = { min: Array(3).fill(-MAX_COORDINATE), max: Array(3).fill(MAX_COORDINATE) };

const dot = (a: Vec, b: Vec) => a.x * b.x + a.y * b.y + a.z * b.z;

class Collector {
  readonly #origin: Vec;
  readonly #frame: Frame;
  readonly #parts: Part[] = [];
  readonly #triangles = new Map<string | undefined, number[]>();

  constructor(
    readonly solid: Solid,
    readonly moving: boolean,
  ) {
    this.#origin = solid.position;
    this.#frame = solid.frame;
  }

  #direction(v: Vec): Vec {
    const { right, up, forward } = this.#frame;
    return { x: dot(v, right), y: dot(v, up), z: 0 - dot(v, forward) };
  }

  #point({ x, y, z }: Vec): Vec {
    const origin = this.#origin;
    return this.#direction({ x: x - origin.x, y: y - origin.y, z: z - origin.z });
  }

  #convex({ kind, box, capsule, plane }: lope_shape): Shape {
    if (kind === "plane")
      return { kind, point: this.#point(plane.point), normal: this.#direction(plane.normal) };
    if (kind === "capsule")
      return { kind, ...capsule, from: this.#point(capsule.from), to: this.#point(capsule.to) };
    // A box of the world's own is turned only as its solid is.
    const { x, y, z } = box.halfSize;
    const size = { x: 2 * x, y: 2 * y, z: 2 * z };
    const rotation = { x: 0, y: 0, z: 0, w: 1 };
    return { kind: "box", center: this.#point(box.center), size, rotation };
  }

  add(shape: lope_shape, material: string | undefined): void {
    if (shape.kind !== "triangle")
      return void this.#parts.push({ ...this.#convex(shape), material });
    const positions = this.#triangles.get(material) ?? [];
    this.#triangles.set(material, positions);
    for (const corner of shape.triangle) {
      const { x, y, z } = this.#point(corner);
      positions.push(x, y, z);
    }
  }

  finish(): SolidGeometry {
    for (const [material, positions] of this.#triangles)
      this.#parts.push({ kind: "triangles", positions: new Float32Array(positions), material });
    return { solid: this.solid, moving: this.moving, parts: this.#parts };
  }
}

/** @internal */
export function gatherGeometry(session: Session, bounds: Bounds = EVERYWHERE): SolidGeometry[] {
  const collectors = new Map<Solid, Collector>();
  session.using((scope) => {
    const add = session.callback(scope, "lope_gather.add", (_, at, motion) => {
      const shape = session.read("lope_shape", at);
      const solid = shape.solid as Solid;
      const collector = collectors.get(solid) ?? new Collector(solid, motion !== undefined);
      collectors.set(solid, collector);
      collector.add(shape, session.c.lope_shape_material(new Address(at)));
    });
    const gather = session.write(scope, "lope_gather", { bounds, fixed: true, moving: true, add });
    session.c.lope_world_gather(gather);
  });
  const all = [...collectors.values()].map((collector) => collector.finish());
  return all.sort((a, b) => (a.solid.id < b.solid.id ? -1 : 1));
}
