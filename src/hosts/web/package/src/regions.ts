// Gravity fields, volumes and links.
import type { lope_gravity_def, lope_link_def, lope_volume_def } from "./generated/abi.js";
import { Handle } from "./handle.js";
import type { Solid } from "./solid.js";
import type { Frame, FrameLike, Vec, VecLike } from "./space.js";

/** The members of a definition as they may be given: any of them, and vectors in either form. */
export type Given<Def> = {
  [Key in keyof Def]?: Def[Key] extends Vec
    ? VecLike
    : Def[Key] extends Frame
      ? FrameLike
      : Def[Key];
};

export interface FieldDef {
  kind: "sphere" | "line" | "box" | "uniform" | "solid";
  /** In m/s²; default 9.81. Negative pushes out. */
  strength: number;
  priority: number;
  /** How far it reaches; -1, the default, is endless. */
  range: number;
  /** The last part of `range`, where it blends into the next field. */
  fade: number;
  /** Of the ground round a sphere or a line. */
  radius: number;
  center: Vec;
  from: Vec;
  to: Vec;
  /** A box's full size. */
  extent: Vec;
  frame: Frame;
  direction: Vec;
  solid: Solid | undefined;
}

export class Field extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_field_get(this) !== undefined;
  }

  remove(): void {
    this.c.lope_field_remove(this);
  }

  get name(): string | undefined {
    return this.c.lope_field_name(this.live);
  }

  get(): FieldDef {
    return this.c.lope_field_get(this.live) as lope_gravity_def;
  }

  /** What is left out keeps its value. */
  set(changes: Given<FieldDef>): void {
    this.c.lope_field_set(this, { ...this.get(), ...changes });
  }

  moveTo(center: VecLike, frame?: FrameLike): void {
    this.c.lope_field_move_to(this, center, frame);
  }
}

export interface VolumeDef {
  center: Vec;
  /** Its full size. */
  extent: Vec;
  frame: Frame;
  water: boolean;
  /** The velocity of the water or the air. */
  flow: Vec;
  name: string | undefined;
  /** Of whatever is underfoot in it. */
  material: string | undefined;
}

export class Volume extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_volume_get(this) !== undefined;
  }

  remove(): void {
    this.c.lope_volume_remove(this);
  }

  get name(): string | undefined {
    return this.get().name;
  }

  get(): VolumeDef {
    return this.c.lope_volume_get(this.live) as lope_volume_def;
  }
}

export interface LinkDef {
  from: Vec;
  to: Vec;
  /** Such as "ladder", for behaviours and `costs`. */
  kind: string | undefined;
  name: string | undefined;
  /** In metres of plain ground; -1, the default, is its length. */
  cost: number;
  oneWay: boolean;
  enabled: boolean;
}

export class Link extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_link_get(this) !== undefined;
  }

  remove(): void {
    this.c.lope_link_remove(this);
  }

  get name(): string | undefined {
    return this.get().name;
  }

  get(): LinkDef {
    return this.c.lope_link_get(this.live) as lope_link_def;
  }

  /** What is left out keeps its value. */
  set(changes: Given<Omit<LinkDef, "name">>): void {
    this.c.lope_link_set(this, { ...this.get(), ...changes });
  }
}
