// Navigation surfaces, and routes over them.
import { LopeError, refuseOthers } from "./error.js";
import { codecOf } from "./ffi/codecs.js";
import { Address } from "./ffi/memory.js";
import type { Session } from "./ffi/session.js";
import type { lope_route_result, lope_surface_facts } from "./generated/abi.js";
import { Handle } from "./handle.js";
import type { Mover } from "./mover.js";
import { TUNED } from "./orders.js";
import { Path } from "./path.js";
import type { Link } from "./regions.js";
import type { Bounds, Points, Vec, VecLike } from "./space.js";
import type { Tuning } from "./tuning.js";

export interface SurfaceOptions {
  /** The body that it is for. */
  tuning?: Tuning;
  /** Seed points, above ground. The default is the movers' feet. */
  from?: Points;
  /** The movers' feet are seeds as well as `from`. */
  fromMovers?: boolean;
  /** How far it reaches from the nearest seed. */
  range?: number;
  /** How far a start or a goal may be from it. */
  snap?: number;
  maxNodes?: number;
  /** The call returns at once, and the ticks build the surface. */
  background?: boolean;
  /** It starts with no tiles, and has those that the game builds or loads. */
  streamed?: boolean;
}

export interface SurfaceFacts {
  nodeCount: number;
  islandCount: number;
  spacing: number;
  range: number;
  snap: number;
  surveyed: number;
  /** It is not yet built, or not yet up to date. */
  repairing: boolean;
  tileSize: number;
  tileCount: number;
  tilesLeft: number;
  /** From 0 to 1. */
  progress: number;
  streamed: boolean;
}

/** A convex piece of ground. */
export interface Region {
  /** Anticlockwise from above. */
  corners: Vec[];
  /** Whether the edge from each corner is a wall or a ledge. */
  borders: boolean[];
  up: Vec;
  island: number;
  material: string | undefined;
}

/** A way from ground to ground that is not a walk. */
export interface Crossing {
  kind: "link" | "drop" | "jump" | "climb";
  from: Vec;
  to: Vec;
  up: Vec;
  /** Of a jump's peak. */
  height: number;
  link: Link | undefined;
  /** Distances along a route. */
  start: number;
  end: number;
}

export interface Tile extends Vec {
  chart: number;
}

export interface RouteOptions {
  from?: VecLike;
  to: VecLike;
  tuning?: Tuning;
  facing?: VecLike;
  arriveFacing?: VecLike;
  /** In place of `from`, `facing` and `tuning`. */
  mover?: Mover;
  /** With no way to the goal, the path ends as near as the body can get. */
  partial?: boolean;
  /** Plans without first finishing a repair. */
  asIs?: boolean;
}

export interface Route {
  path: Path | undefined;
  crossings: Crossing[];
  /** Why there is no path, or why a partial one falls short. */
  reason: "no_surface" | "start_off_surface" | "goal_off_surface" | "unreachable" | undefined;
}

function crossingsOf(session: Session, visit: (callback: Address) => void): Crossing[] {
  const crossings: Crossing[] = [];
  session.using((scope) =>
    visit(session.callback(scope, "lope_crossing_fn", (_, each) => void crossings.push(each))),
  );
  return crossings;
}

/** @internal */
export function planRoute(session: Session, options: RouteOptions): Route {
  return session.using((scope) => {
    const codec = codecOf("lope_route_result");
    const at = scope.allocate(codec.size);
    const reason = () => {
      const result = codec.read(session, at) as lope_route_result;
      return result === "found" ? undefined : result;
    };
    try {
      const path = Path.take(session, session.c.lope_world_plan_route(options, new Address(at)));
      const visit = (callback: Address) => session.c.lope_path_crossings(path, callback, undefined);
      return { path, crossings: crossingsOf(session, visit), reason: reason() };
    } catch (thrown) {
      if (!(thrown instanceof LopeError && thrown.code === "state" && reason())) throw thrown;
      return { path: undefined, crossings: [], reason: reason() };
    }
  });
}

/** Where one kind of body can walk. It follows changes of the world by itself. */
export class Surface extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_surface_valid(this);
  }

  remove(): void {
    this.c.lope_surface_remove(this);
  }

  get facts(): SurfaceFacts {
    return this.c.lope_surface_get(this.live) as lope_surface_facts;
  }

  /** Does at once all the building and repair that is left. */
  finish(): void {
    this.c.lope_surface_finish(this);
  }

  regions(): Region[] {
    const { session, c } = this;
    const regions: Region[] = [];
    const done = session.using((scope) => {
      const visit = session.callback(scope, "lope_surface_region_fn", (_, region) => {
        regions.push(region);
      });
      return c.lope_surface_regions(this.live, visit, undefined);
    });
    if (!done) throw new LopeError("memory", "out of memory");
    return regions;
  }

  crossings(): Crossing[] {
    return crossingsOf(this.session, (visit) =>
      this.c.lope_surface_crossings(this.live, visit, undefined),
    );
  }

  /** With a `tuning`, the point is not on ground that such a body keeps off. */
  nearest(point: VecLike, options: { within?: number; tuning?: Tuning } = {}): Vec | undefined {
    const { within = TUNED, tuning, ...others } = options;
    refuseOthers(others);
    const [nearest, found] = this.c.lope_surface_nearest(this, point, within, tuning);
    return found ? nearest : undefined;
  }

  /** A point that can be walked to from `near`. The same seed gives the same point. */
  randomPoint(
    near: VecLike,
    radius: number,
    seed: number | bigint,
    tuning?: Tuning,
  ): Vec | undefined {
    const [point, found] = this.c.lope_surface_random_point(this, near, radius, tuning, seed);
    return found ? point : undefined;
  }

  /** Bytes for `world.loadNavigation`; or of one tile, for `loadTiles`. */
  save(tile?: Tile): Uint8Array {
    return tile ? this.c.lope_surface_save_tile(this, tile) : this.c.lope_surface_save(this);
  }

  /** Those that it has; or those that may hold ground in a box, whether it has them or not. */
  tiles(bounds?: Bounds): Tile[] {
    return bounds
      ? this.c.lope_surface_tiles_in(this, bounds)
      : this.c.lope_surface_tiles(this.live);
  }

  /** This and the next two are for a `streamed` surface. */
  buildTile(tile: Tile): void {
    this.c.lope_surface_build_tile(this, tile);
  }

  loadTiles(bytes: Uint8Array): void {
    this.c.lope_surface_load_tiles(this, bytes);
  }

  dropTile(tile: Tile): void {
    this.c.lope_surface_drop_tile(this, tile);
  }
}
