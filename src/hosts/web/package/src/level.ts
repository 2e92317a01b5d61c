// What a world holds beside its movers, and the queries on that. world.ts adds the rest.
import { expected, refuseOthers } from "./error.js";
import { unsigned } from "./ffi/codecs.js";
import type { Address } from "./ffi/memory.js";
import type { Session } from "./ffi/session.js";
import type { Functions, lope_hit } from "./generated/abi.js";
import { gatherGeometry, type SolidGeometry } from "./geometry.js";
import type { Handle } from "./handle.js";
import type { Field, FieldDef, Given, Link, LinkDef, Volume, VolumeDef } from "./regions.js";
import type { HeightFieldOptions, Hit, MeshOptions, Placement, Solid } from "./solid.js";
import type { SolidOptions, Sweep } from "./solid.js";
import type { Bounds, FrameLike, Points, Vec, VecLike } from "./space.js";
import { planRoute, type Route, type RouteOptions } from "./surface.js";
import type { Surface, SurfaceOptions } from "./surface.js";
import type { Tuning } from "./tuning.js";

const ORIGIN = [0, 0, 0];
const ALL_LAYERS = 2 ** 32 - 1;

/** @internal Removes a new object again if it cannot be finished, so that a failure changes nothing. */
export function finished<Made extends Handle>(made: Made, finish: (made: Made) => void): Made {
  try {
    finish(made);
    return made;
  } catch (thrown) {
    made.remove();
    throw thrown;
  }
}

export abstract class Level {
  readonly #session: Session;
  readonly #progress: Address | undefined;

  /** @internal */
  constructor(session: Session, progress: Address | undefined) {
    this.#session = session;
    this.#progress = progress;
  }

  /** @internal */
  protected get session(): Session {
    return this.#session;
  }

  /** @internal */
  protected get c(): Functions {
    return this.#session.c;
  }

  // ---- Solids ----

  // The options are checked first, because a solid that came and went would still use up a handle.
  #addSolid(options: SolidOptions, add: () => Solid): Solid {
    const { name, material, layers, dynamic, ...others } = options;
    refuseOthers(others);
    this.session.check("text", { name, material });
    this.session.check("u32", { layers: unsigned(layers) });
    this.session.check("bool", { dynamic });
    return finished(add(), (solid) => solid.set(options));
  }

  /** Everything behind it is solid. The default is a floor at the origin. */
  addPlane(options: { point?: VecLike; normal?: VecLike } & SolidOptions = {}): Solid {
    const { point = ORIGIN, normal = [0, 1, 0], ...rest } = options;
    return this.#addSolid(rest, () => this.c.lope_world_add_plane(point, normal));
  }

  addBox(options: { center?: VecLike; size: VecLike; frame?: FrameLike } & SolidOptions): Solid {
    const { center = ORIGIN, size, frame, ...rest } = options;
    return this.#addSolid(rest, () => this.c.lope_world_add_box(center, size, frame));
  }

  addSphere(options: { center?: VecLike; radius: number } & SolidOptions): Solid {
    const { center = ORIGIN, radius, ...rest } = options;
    return this.#addSolid(rest, () => this.c.lope_world_add_sphere(center, radius));
  }

  addCapsule(options: { from: VecLike; to: VecLike; radius: number } & SolidOptions): Solid {
    const { from, to, radius, ...rest } = options;
    return this.#addSolid(rest, () => this.c.lope_world_add_capsule(from, to, radius));
  }

  /** The convex hull of the points, which is solid throughout. */
  addHull(options: { points: Points } & Placement & SolidOptions): Solid {
    const { points, position = ORIGIN, frame, ...rest } = options;
    return this.#addSolid(rest, () => this.c.lope_world_add_hull(points, position, frame));
  }

  /** Triangles are solid from both sides. */
  addMesh({ name, material, layers, dynamic, scale, ...rest }: MeshOptions): Solid {
    const { file, ...mesh } = rest as typeof rest & { file?: string };
    const def = { ...mesh, scale: typeof scale === "number" ? [scale, scale, scale] : scale };
    return this.#addSolid({ name, material, layers, dynamic }, () =>
      file === undefined ? this.c.lope_world_add_mesh(def) : this.c.lope_script_add_mesh(file, def),
    );
  }

  addHeightField({ name, material, layers, dynamic, ...def }: HeightFieldOptions): Solid {
    const rows = def.heights?.length / def.columns;
    if (!Number.isInteger(rows))
      expected("heights", `whole rows of ${def.columns} columns`, def.heights);
    const add = () => this.c.lope_world_add_height_field({ ...def, rows });
    return this.#addSolid({ name, material, layers, dynamic }, add);
  }

  /** The solids that touch a box, or all. Ask again when `stats.solidChanges` changes. */
  geometry(bounds?: Bounds): SolidGeometry[] {
    return gatherGeometry(this.session, bounds);
  }

  #found(hit: lope_hit): Hit | undefined {
    return hit.solid && { ...hit, solid: hit.solid, material: this.c.lope_hit_material(hit) };
  }

  /** The first solid between two points, among those in any of some layers. */
  raycast(from: VecLike, to: VecLike, options: { collidesWith?: number } = {}): Hit | undefined {
    const { collidesWith = ALL_LAYERS, ...others } = options;
    refuseOthers(others);
    return this.#found(this.c.lope_world_raycast_layers(from, to, unsigned(collidesWith)));
  }

  /** The first solid that a ball meets, as its centre goes between two points. */
  sweep(
    from: VecLike,
    to: VecLike,
    options: { radius: number; collidesWith?: number },
  ): Sweep | undefined {
    const { radius, collidesWith = ALL_LAYERS, ...others } = options;
    refuseOthers(others);
    const { hit, center, depth } = this.c.lope_world_sweep_layers(
      from,
      to,
      radius,
      unsigned(collidesWith),
    );
    const found = this.#found(hit);
    return found && { ...found, center, depth };
  }

  // ---- Gravity, volumes and links ----

  /** What holds where no field reaches. */
  get gravity(): Vec {
    return this.c.lope_world_gravity();
  }

  set gravity(gravity: VecLike) {
    this.c.lope_world_set_gravity(gravity);
  }

  gravityAt(point: VecLike): Vec {
    return this.c.lope_world_gravity_at(point);
  }

  addGravity({ name, ...def }: Given<FieldDef> & { name?: string }): Field {
    this.session.check("text", { name });
    return finished(this.c.lope_world_add_gravity(def), (field) => {
      if (name !== undefined) this.c.lope_field_set_name(field, name);
    });
  }

  /** Water, wind or a trigger. */
  addVolume(def: Given<VolumeDef> & { extent: VecLike }): Volume {
    return this.c.lope_world_add_volume(def);
  }

  /** A ladder, a door, a lift or a teleporter. */
  addLink(def: Given<LinkDef> & { from: VecLike; to: VecLike }): Link {
    return this.c.lope_world_add_link(def);
  }

  /** Says that the game itself takes movers across the links that they cannot walk. */
  claimLinks(claims = true): void {
    this.c.lope_world_claim_links(claims);
  }

  get fields(): Field[] {
    return this.c.lope_world_fields();
  }

  get volumes(): Volume[] {
    return this.c.lope_world_volumes();
  }

  get links(): Link[] {
    return this.c.lope_world_links();
  }

  // ---- Navigation ----

  /** From then on, `goTo` takes such bodies by a route. */
  buildNavigation(options: SurfaceOptions = {}): Surface {
    return this.c.lope_world_build_navigation({ ...options, progress: this.#progress });
  }

  /** From what `surface.save` gave, or a file of it. */
  loadNavigation(saved: Uint8Array | string): Surface {
    return typeof saved === "string"
      ? this.c.lope_script_load_navigation(saved)
      : this.c.lope_world_load_navigation(saved);
  }

  get surfaces(): Surface[] {
    return this.c.lope_world_surfaces();
  }

  /** The surface that such a body uses. */
  surfaceFor(tuning?: Tuning): Surface | undefined {
    return this.c.lope_world_surface_for(tuning);
  }

  route(options: RouteOptions): Route {
    return planRoute(this.session, options);
  }
}
