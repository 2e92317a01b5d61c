// Reads from a world what the page draws.
import type { Mover, Skin, Solid, Vec, World } from "lope";
import { Triangle, Vector3 } from "three";
import { setting } from "./player.ts";
import type { Body, Frame, Gesture, LevelSolid, Part, Status } from "./protocol.ts";

const MOST_DETAILED = 64; // bodies with a skin or limbs
const MOST_BODIES = 2000;

const distance = (a: Vec, b: Vec) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

export class Scenery {
  private solidChanges = -1;
  private moving: Solid[] = [];
  private sentSkins = new Map<Skin, number>();
  private lastSkinId = 0;

  constructor(private readonly world: World) {}

  level(): Pick<Frame, "level" | "moving"> {
    const changes = this.world.stats.solidChanges;
    const stale = changes !== this.solidChanges || this.moving.some((solid) => !solid.valid);
    this.solidChanges = changes;
    const level = stale ? this.gather() : undefined;
    return { level, moving: this.moving.map((solid) => solid.drawn) };
  }

  moves(solid: Solid | undefined): boolean {
    return !!solid && this.moving.includes(solid);
  }

  private gather(): LevelSolid[] {
    const solids = this.world.geometry();
    this.moving = solids.filter(({ moving }) => moving).map(({ solid }) => solid);
    return solids.map(({ solid, moving, parts }) => ({
      ...solid.drawn,
      moving,
      parts: parts.map((part): Part =>
        part.kind === "triangles"
          ? { ...part, flatness: this.flatness(solid, part.positions) }
          : part,
      ),
    }));
  }

  private flatness(solid: Solid, positions: Float32Array): Float32Array {
    const { position, rotation } = solid.drawn;
    const uniform = this.world.fields.length === 0 && this.world.gravityAt(position);
    const [face, normal, down] = [new Triangle(), new Vector3(), new Vector3()];
    return Float32Array.from({ length: positions.length / 9 }, (_, index) => {
      [face.a, face.b, face.c].forEach((corner, i) =>
        corner
          .fromArray(positions, 9 * index + 3 * i)
          .applyQuaternion(rotation)
          .add(position),
      );
      down.copy(uniform || this.world.gravityAt(face.getMidpoint(down))).normalize();
      return Math.abs(face.getNormal(normal).dot(down));
    });
  }

  /** The bodies nearest to the eye, and the skins that the page does not have yet. */
  bodies(eye: Vec): Pick<Frame, "bodies" | "skins" | "moverCount"> {
    const { movers, positions: p, rotations: r, sizes } = this.world.poses();
    const all = movers.map((_, i): Body => ({
      index: i,
      position: { x: p[3 * i]!, y: p[3 * i + 1]!, z: p[3 * i + 2]! },
      rotation: { x: r[4 * i]!, y: r[4 * i + 1]!, z: r[4 * i + 2]!, w: r[4 * i + 3]! },
      radius: sizes[3 * i]!,
      height: sizes[3 * i + 1]!,
      length: sizes[3 * i + 2]!,
    }));
    const bodies = all
      .sort((a, b) => distance(a.position, eye) - distance(b.position, eye))
      .slice(0, MOST_BODIES);
    const used = new Map<Skin, number>();
    for (const body of bodies.slice(0, MOST_DETAILED)) {
      const mover = movers[body.index]!;
      const skin = mover.model?.skin;
      if (skin?.indices.length) {
        used.set(skin, used.get(skin) ?? this.sentSkins.get(skin) ?? ++this.lastSkinId);
        body.skin = { id: used.get(skin)!, matrices: mover.skinMatrices() };
      } else {
        body.gesture = gestureOf(mover);
      }
    }
    const fresh = [...used].filter(([skin]) => !this.sentSkins.has(skin));
    this.sentSkins = used;
    return {
      bodies,
      skins: new Map(fresh.map(([skin, id]) => [id, skin])),
      moverCount: movers.length,
    };
  }
}

function gestureOf(mover: Mover): Gesture {
  const { speed, lean, bend, stridePhase: phase } = mover;
  const crouch = mover.crouched ? setting(mover, "crouch_height") / setting(mover, "height") : 1;
  const wheeled = setting(mover, "min_turn_radius") > 0 && setting(mover, "max_bend") === 0;
  return {
    speed,
    lean,
    bend,
    phase,
    upright: Math.min(crouch, 1),
    wheeled,
    legs: mover.legs().map(({ hip, sole, normal }) => ({ hip, sole, normal })),
  };
}

export function statusOf(world: World, mover: Mover): Status {
  const { speed, mode, gait, limitedBy } = mover;
  const behaviours = mover.behaviours.map(({ name, state, paused }) => ({ name, state, paused }));
  const index = world.movers.indexOf(mover);
  return {
    ...{ speed, mode, gait, limitedBy, behaviours, index },
    name: mover.name ?? `mover ${index + 1}`,
    position: mover.drawn.position,
    up: mover.frame.up,
    height: setting(mover, "height"),
    goal: mover.facts.goal,
    path: mover.path?.waypoints({ tolerance: 0.02 }) ?? [],
  };
}
