import { expected, refuseOthers } from "./error.js";
import { Address } from "./ffi/memory.js";
import type { Factors, Settings } from "./generated/settings.js";
import type { RigKeys } from "./model.js";
import { type Mode, MoverFacts, type Role } from "./mover_facts.js";
import type { FollowOptions, GoToOptions, KeepWithOptions, OrderOptions, Step } from "./orders.js";
import { toStep, TUNED } from "./orders.js";
import { Path } from "./path.js";
import type { Points, Vec, VecLike } from "./space.js";
import { givenEntries, numberSettings, type Tuning } from "./tuning.js";
import type { ValueLike } from "./value.js";

export interface MoverOptions {
  /** A file also brings its behaviours and its model, and is kept up to date across reloads. */
  tuning?: Tuning;
  /** Overrides, as by `set`. */
  settings?: Settings;
  name?: string;
  position?: VecLike;
  facing?: VecLike;
  velocity?: VecLike;
  user?: unknown;
}

/** The times are in seconds. */
export interface RoleOptions {
  /** An authority that a client drives. */
  client?: boolean;
  /** The named inputs that travel. Both ends must give the same list. */
  inputs?: readonly string[];
  inputLimit?: number;
  patience?: number;
  smoothing?: number;
  delay?: number;
  extrapolation?: number;
}

/** Each weight is the urge that its rule gives at full strength, where 1 is to run. */
export interface FlockOptions {
  /** The default is every mover but `threat`. */
  members?: Iterable<Mover>;
  threat?: Mover;
  range?: number;
  spacing?: number;
  separation?: number;
  cohesion?: number;
  alignment?: number;
  amble?: number;
  fear?: number;
  speed?: number;
}

export interface FlockUrge {
  strength: number;
  speed: number;
  alarm: number;
  /** For `goAlong`; zero with no urge. */
  direction: Vec;
}

/** One body in a world. */
export class Mover extends MoverFacts {
  /** The game's own. Lope does not read it. */
  user: unknown;

  remove(): void {
    this.c.lope_mover_remove(this);
  }

  // ---- Input, which the next step uses up, or the next advance that ticks ----

  /** The direction's length, at most 1, is the share of top speed. It overrides an order. */
  move(direction: VecLike): void {
    this.c.lope_mover_move(this, direction);
  }

  /** Moves tail first. */
  back(direction: VecLike): void {
    this.c.lope_mover_back(this, direction);
  }

  moveAway(from: VecLike): void {
    this.c.lope_mover_move_away(this, from);
  }

  look(direction: VecLike): void {
    this.c.lope_mover_look(this, direction);
  }

  /** The game's own buttons and axes, for behaviours to read. */
  setInput(name: string, value: number | boolean): void {
    this.c.lope_mover_set_input(this, name, typeof value === "boolean" ? Number(value) : value);
  }

  /** The default height is `jump_height`. */
  jump(height = TUNED, { inAir = false, ...others } = {}): void {
    refuseOthers(others);
    this.c.lope_mover_jump(this, height, inAir);
  }

  addImpulse(impulse: VecLike): void {
    this.c.lope_mover_add_impulse(this, impulse);
  }

  addForce(force: VecLike): void {
    this.c.lope_mover_add_force(this, force);
  }

  /** An animation's move, in the body's own frame. It replaces steering. */
  rootMotion(translation: VecLike, yaw = 0): void {
    this.c.lope_mover_root_motion(this, translation, yaw);
  }

  /** In a custom mode: its velocity for the tick. */
  drive(velocity: VecLike, facing?: VecLike): void {
    this.c.lope_mover_drive(this, velocity, facing);
  }

  // ---- Overrides for one tick ----

  /** Multiplies settings, or its gravity. */
  scale(factors: Factors): void {
    const { keys, values } = numberSettings(factors, "factors");
    this.c.lope_mover_scale(this, keys, values);
  }

  limitSpeed(speed: number): void {
    this.c.lope_steering_limit_speed(this.steering, speed);
  }

  limitGait(gait: string): void {
    this.c.lope_steering_limit_gait(this.steering, gait);
  }

  setTurnRate(rate: number): void {
    this.c.lope_steering_set_turn_rate(this.steering, rate);
  }

  /** Brakes, turns on the spot until its heading is `within` an angle, and goes on. */
  pivot({ rate = TUNED, within = TUNED, ...others } = {}): void {
    refuseOthers(others);
    this.c.lope_steering_pivot(this.steering, rate, within);
  }

  cancelPivot(): void {
    this.c.lope_steering_cancel_pivot(this.steering);
  }

  // ---- Orders, each kept until its `arrive` or `blocked` event ----

  goTo(goal: VecLike | Mover, options?: GoToOptions): void {
    if (goal instanceof Mover) this.c.lope_mover_go_to_mover(this, goal, options);
    else this.c.lope_mover_go_to(this, goal, options);
  }

  follow(way: Path | Points, options?: FollowOptions): void {
    if (way instanceof Path) this.c.lope_mover_follow(this, way, options);
    else this.c.lope_mover_follow_points(this, way, options);
  }

  /** Turns to a direction, or toward a mover. */
  face(toward: VecLike | Mover, options?: OrderOptions): void {
    if (toward instanceof Mover) this.c.lope_mover_face_mover(this, toward, options);
    else this.c.lope_mover_face_with(this, toward, options);
  }

  /** Keeps to a direction, round other movers. It never arrives. */
  goAlong(direction: VecLike, options?: { gait?: string }): void {
    this.c.lope_mover_go_along(this, direction, options);
  }

  /** Holds a place beside the leader. It never arrives. */
  keepWith(leader: Mover, options?: KeepWithOptions): void {
    this.c.lope_mover_keep_with(this, leader, options);
  }

  /** Takes the steps in turn, and arrives once, after the last. */
  sequence(steps: readonly Step[], options?: { loop?: boolean; gait?: string }): void {
    if (!Array.isArray(steps)) expected("steps", "an array", steps);
    this.c.lope_mover_sequence(this, steps.map(toStep), options);
  }

  /** Follows this way first, and then goes on with its order. */
  detour(way: Path | Points): void {
    if (way instanceof Path) this.c.lope_mover_detour(this, way);
    else this.c.lope_mover_detour_points(this, way);
  }

  stop(): void {
    this.c.lope_mover_stop(this);
  }

  /** On a `link` event: the order waits for `finishLink`, while the game moves the body. */
  holdLink(): void {
    this.c.lope_mover_hold_link(this);
  }

  finishLink(): void {
    this.c.lope_mover_finish_link(this);
  }

  /** Where its neighbours, and whatever frightens it, urge it to go. It moves nothing. */
  senseFlock({ members, ...options }: FlockOptions = {}): FlockUrge {
    const flock = members && new Set(members);
    return this.session.using((scope) => {
      const isMember =
        flock && this.session.callback(scope, "lope_flock_member_fn", (_, each) => flock.has(each));
      return this.c.lope_mover_sense_flock(this, { ...options, isMember });
    });
  }

  /** The next number in [0, 1) of its own random stream, which snapshots hold. */
  random(): number {
    return this.c.lope_mover_random(this.live);
  }

  // ---- Changes ----

  teleport(position: VecLike, facing?: VecLike): void {
    this.c.lope_mover_teleport(this, position, facing);
  }

  setVelocity(velocity: VecLike): void {
    this.c.lope_mover_set_velocity(this, velocity);
  }

  /** Overrides the world's gravity and its fields; undefined removes the override. */
  setGravity(gravity: VecLike | undefined): void {
    this.c.lope_mover_set_gravity(this, gravity);
  }

  crouch(crouch = true): void {
    this.c.lope_mover_crouch(this, crouch);
  }

  /** Keeps it in the plane through its position; undefined frees it. */
  constrain(normal: VecLike | undefined): void {
    this.c.lope_mover_constrain(this, normal);
  }

  setMode(mode: Mode): void {
    this.c.lope_mover_set_mode(this, mode);
  }

  /** A mode of the game's own, in which the body collides, has no gravity, and moves by `drive`. */
  setCustomMode(name: string): void {
    this.c.lope_mover_set_custom_mode(this, name);
  }

  /** In the mode "external": where the game has moved the body. */
  place(position: VecLike, velocity?: VecLike): void {
    this.c.lope_mover_place(this, position, velocity);
  }

  /** Overrides settings, all of them or none, until they are unset. */
  set(settings: Settings): void {
    const keys = givenEntries(settings, "settings").map(([key]) => key);
    this.c.lope_mover_set_from(this, settings, keys);
  }

  unset(key: keyof Settings): void {
    this.c.lope_mover_unset(this, key);
  }

  /** Swaps all its settings. Overrides stay on top, and its behaviours and model stay too. */
  setTuning(tuning: Tuning): void {
    this.c.lope_mover_set_tuning(this, tuning);
  }

  /** A skinned glTF or GLB file, as it is now; undefined takes the model away. */
  setModel(file: string | undefined, keys?: RigKeys): void {
    const model = new Address(file === undefined ? 0 : this.c.lope_script_load_model(file, keys));
    try {
      this.c.lope_mover_set_model(this, model);
    } finally {
      this.c.lope_model_release(model);
    }
  }

  // ---- Messages ----

  /** To its behaviours and its sequence, at the start of the next tick. */
  send(name: string, data?: ValueLike): void {
    this.c.lope_mover_send(this, name, data);
  }

  /** To the world's events. */
  emit(name: string, data?: ValueLike): void {
    this.c.lope_mover_emit(this, name, data);
  }

  // ---- Snapshots and the network ----

  save(): Uint8Array {
    return this.c.lope_mover_save(this);
  }

  restore(bytes: Uint8Array): void {
    this.c.lope_mover_restore(this, bytes);
  }

  hash(): string {
    return hexHash(this.c.lope_mover_hash(this));
  }

  setRole(role: Role, options?: RoleOptions): void {
    this.c.lope_mover_set_role(this, role, options);
  }

  writePacket(kind: "input" | "state" | "pose"): Uint8Array {
    return this.c.lope_mover_write_packet(this, kind);
  }

  readPacket(bytes: Uint8Array | ArrayBuffer): void {
    this.c.lope_mover_read_packet(this, bytes as Uint8Array);
  }
}

/** @internal */
export const hexHash = (hash: number | bigint) => hash.toString(16).padStart(16, "0");
