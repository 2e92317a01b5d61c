import { refuseOthers } from "./error.js";
import { unsigned } from "./ffi/codecs.js";
import { Handle } from "./handle.js";
import type { Frame, FrameLike, Points, Pose, Vec, VecLike } from "./space.js";

export interface SolidOptions {
  /** Lets a saved game find the solid after the level is edited. */
  name?: string;
  material?: string;
  /** A mask of collision layers; default 1. */
  layers?: number;
  /** Movers raise `push` events for it. */
  dynamic?: boolean;
}

/** An index into `names` for each triangle or cell. */
export interface Materials {
  names: readonly string[];
  indices: ArrayLike<number>;
}

export interface Triangles {
  vertices: Points;
  /** Three for each triangle, from 0. */
  indices: ArrayLike<number>;
  materials?: Materials;
}

export interface Placement {
  position?: VecLike;
  frame?: FrameLike;
}

/** Triangles, or an OBJ, glTF or GLB file, which is kept up to date across reloads. */
export type MeshOptions = (Triangles | { file: string }) &
  Placement &
  SolidOptions & { scale?: VecLike | number };

/** The sample in a column and a row is at (column * spacingX, height, row * spacingZ). */
export interface HeightFieldOptions extends Placement, SolidOptions {
  /** Row after row. */
  heights: ArrayLike<number>;
  columns: number;
  spacingX?: number;
  spacingZ?: number;
  materials?: Materials;
}

export interface Hit {
  position: Vec;
  normal: Vec;
  distance: number;
  solid: Solid;
  material: string | undefined;
}

export interface Sweep extends Hit {
  /** Of the ball, where it stopped. */
  center: Vec;
  /** By which the ball overlaps the solid at its start. */
  depth: number;
}

export class Solid extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_solid_valid(this);
  }

  remove(): void {
    this.c.lope_solid_remove(this);
  }

  get name(): string | undefined {
    return this.c.lope_solid_name(this.live);
  }

  get material(): string | undefined {
    return this.c.lope_solid_material(this.live);
  }

  get layers(): number {
    return this.c.lope_solid_layers(this.live);
  }

  get dynamic(): boolean {
    return this.c.lope_solid_dynamic(this.live);
  }

  get position(): Vec {
    return this.c.lope_solid_position(this.live);
  }

  get frame(): Frame {
    return this.c.lope_solid_frame(this.live);
  }

  get velocity(): Vec {
    return this.c.lope_solid_velocity(this.live);
  }

  /** The pose to draw, which after an advance is between the last two ticks. */
  get drawn(): Pose {
    return this.c.lope_solid_drawn(this.live);
  }

  get triangleCount(): number {
    return this.c.lope_solid_triangle_count(this.live);
  }

  /** A solid of the scene can be given a material or layers only before the first tick. */
  set({ name, material, layers, dynamic, ...others }: SolidOptions): void {
    refuseOthers(others);
    if (name !== undefined) this.c.lope_solid_set_name(this, name);
    if (material !== undefined) this.c.lope_solid_set_material(this, material);
    if (layers !== undefined) this.c.lope_solid_set_layers(this, unsigned(layers));
    if (dynamic !== undefined) this.c.lope_solid_set_dynamic(this, dynamic);
  }

  /** Makes it a platform, which gets there during the next step or advance, and carries movers. */
  moveTo(position: VecLike, frame?: FrameLike): void {
    this.c.lope_solid_move_to(this, position, frame);
  }

  /** Gives a mesh other triangles. It keeps its scale and its pose. */
  replaceMesh(triangles: Triangles): void {
    this.c.lope_world_replace_meshes([this], triangles);
  }
}
