// What can be read of a mover. mover.ts adds what can be done to one.
import { expected, LopeError, refuseOthers } from "./error.js";
import { Address } from "./ffi/memory.js";
import { listed } from "./ffi/session.js";
import { Behaviour } from "./behaviour.js";
import type { lope_facts, lope_network_facts } from "./generated/abi.js";
import type { Settings } from "./generated/settings.js";
import { Handle } from "./handle.js";
import { type Model, modelAt, TRANSFORM } from "./model.js";
import type { Mover } from "./mover.js";
import { Path } from "./path.js";
import type { Link } from "./regions.js";
import type { Solid } from "./solid.js";
import type { Frame, Place, Pose, Vec, VecLike } from "./space.js";
import { getSetting } from "./tuning.js";

export type OrderName = "go_to" | "go_along" | "follow" | "face" | "keep_with" | "sequence";
export type Mode = "none" | "walk" | "fall" | "fly" | "swim" | "external" | "nav_walk";
export type Role = "authority" | "predicted" | "remote";

/** What steering has worked out, as a behaviour reads it. */
export interface SteeringFacts {
  /** Negative when backing. */
  speed: number;
  /** Degrees a second; left is positive. */
  yawRate: number;
  goal: Vec | undefined;
  /** The point that is steered at now. */
  target: Vec | undefined;
  goalDistance: number;
  headingError: number;
  turnRadius: number;
  neededTurnRate: number;
  turnRate: number;
  wouldOrbit: boolean;
  aligned: boolean;
  pivoting: boolean;
  arrived: boolean;
}

export interface Leg {
  hip: Vec;
  sole: Vec;
  normal: Vec;
  forward: Vec;
  solid: Solid | undefined;
  planted: boolean;
  /** From 0 to 1 through the stance of a planted foot, or else the swing. */
  progress: number;
}

export interface ProbeOptions {
  distance: number;
  direction?: VecLike;
  /** More room that is wanted at each side. */
  margin?: number;
  /** Whose share of the way is wanted. */
  material?: string;
}

export interface NetworkFacts {
  corrections: number;
  replayedTicks: number;
  guessedTicks: number;
  droppedInputs: number;
  waitingInputs: number;
  agreed: boolean;
  behind: number;
  error: number;
  extrapolated: number;
}

export abstract class MoverFacts extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_mover_valid(this as Handle as Mover);
  }

  get #me(): Mover {
    return this.live as Handle as Mover;
  }

  /** @internal */
  protected get steering(): Address {
    return new Address(this.c.lope_mover_steering(this.#me));
  }

  get name(): string | undefined {
    return this.c.lope_mover_name(this.#me);
  }

  /** Of its feet, as of the last tick. */
  get position(): Vec {
    return this.c.lope_mover_position(this.#me);
  }

  /** The pose to draw, which after an advance is between the last two ticks. */
  get drawn(): Pose {
    return this.c.lope_mover_drawn(this.#me);
  }

  /** It includes what a platform or a flow adds. */
  get velocity(): Vec {
    return this.c.lope_mover_velocity(this.#me);
  }

  get frame(): Frame {
    return this.c.lope_mover_frame(this.#me);
  }

  /** Along the floor, and never negative. */
  get speed(): number {
    return this.c.lope_mover_speed(this.#me);
  }

  get verticalSpeed(): number {
    return this.c.lope_mover_vertical_speed(this.#me);
  }

  /** What steering asks for, before walls and gravity. */
  get wantedVelocity(): Vec {
    return this.c.lope_mover_wanted_velocity(this.#me);
  }

  get gravity(): Vec {
    return this.c.lope_mover_gravity(this.#me);
  }

  /** Its gravity differs from the world's own. */
  get customGravity(): boolean {
    return this.c.lope_mover_custom_gravity(this.#me);
  }

  get grounded(): boolean {
    return this.c.lope_mover_grounded(this.#me);
  }

  get ground(): Solid | undefined {
    return this.c.lope_mover_ground(this.#me);
  }

  get groundNormal(): Vec {
    return this.c.lope_mover_ground_normal(this.#me);
  }

  get wall(): Solid | undefined {
    return this.c.lope_mover_wall(this.#me);
  }

  get wallNormal(): Vec {
    return this.c.lope_mover_wall_normal(this.#me);
  }

  /** Of what is underfoot. */
  get material(): string | undefined {
    return this.c.lope_mover_material(this.#me);
  }

  get canJump(): boolean {
    return this.c.lope_mover_can_jump(this.#me);
  }

  get crouched(): boolean {
    return this.c.lope_mover_crouched(this.#me);
  }

  /** The share of its height that is under water. */
  get immersion(): number {
    return this.c.lope_mover_immersion(this.#me);
  }

  get mode(): Mode | (string & {}) {
    return this.c.lope_mover_mode(this.#me) as string;
  }

  /** What held its speed down in the last tick, such as "turn", or the name of a behaviour. */
  get limitedBy(): string | undefined {
    return this.c.lope_mover_limited_by(this.#me);
  }

  get order(): OrderName | undefined {
    return this.c.lope_mover_order(this.#me) as OrderName | undefined;
  }

  /** In a sequence, the order of the present step. */
  get currentOrder(): OrderName | undefined {
    return this.c.lope_mover_current_order(this.#me) as OrderName | undefined;
  }

  /** In a sequence, the number of the present step, from 1; otherwise 0. */
  get step(): number {
    return this.c.lope_mover_step(this.#me);
  }

  /** The link that it is on. */
  get link(): Link | undefined {
    return this.c.lope_mover_link(this.#me);
  }

  /** Degrees, nose up. */
  get pitch(): number {
    return this.c.lope_mover_pitch(this.#me);
  }

  /** Degrees from the tail's heading to the nose's; left is positive. */
  get bend(): number {
    return this.c.lope_mover_bend(this.#me);
  }

  get lean(): number {
    return this.c.lope_mover_lean(this.#me);
  }

  get gait(): string | undefined {
    return this.c.lope_mover_gait(this.#me);
  }

  /** It goes from 0 to 1 in each stride. */
  get stridePhase(): number {
    return this.c.lope_mover_stride_phase(this.#me);
  }

  /** The input that is waiting for the next tick. */
  get inputMove(): Vec {
    return this.c.lope_mover_input_move(this.#me);
  }

  get inputLook(): Vec {
    return this.c.lope_mover_input_look(this.#me);
  }

  get backing(): boolean {
    return this.c.lope_mover_backing(this.#me);
  }

  /** Metres to one unit of its model. */
  get modelScale(): number {
    return this.c.lope_mover_model_scale(this.#me);
  }

  get role(): Role {
    return this.c.lope_mover_role(this.#me);
  }

  get facts(): SteeringFacts {
    const { hasGoal, hasTarget, ...facts } = this.c.lope_steering_facts(
      this.steering,
    ) as lope_facts;
    const goal = hasGoal ? facts.goal : undefined;
    return { ...facts, goal, target: hasTarget ? facts.target : undefined };
  }

  get network(): NetworkFacts {
    return this.c.lope_mover_network(this.#me) as lope_network_facts;
  }

  /** The detour or the route that it is on. */
  get path(): Path | undefined {
    const at = this.c.lope_mover_path(this.#me);
    return at ? new Path(this.session, at) : undefined;
  }

  /** In the order that they run. */
  get behaviours(): Behaviour[] {
    const names = listed((index) => this.c.lope_script_mover_behaviour(this.#me, index)[0]);
    return names.map((name) => this.behaviour(name));
  }

  behaviour(name: string): Behaviour {
    return new Behaviour(this.c, this.#me, name);
  }

  /** A setting, with any override. */
  get<Key extends keyof Settings>(key: Key): Required<Settings>[Key] {
    const tuning = new Address(this.c.lope_mover_tuning(this.#me));
    return getSetting(this.session, tuning, key) as Required<Settings>[Key];
  }

  /** The named input that is waiting for the next tick. */
  input(name: string): number {
    return this.c.lope_mover_input(this.#me, name);
  }

  /** Whether it has a clear line to a mover's eyes or a point, within `angle` to either side. */
  sees(what: Mover | VecLike, { range = Infinity, angle = 180, ...others } = {}): boolean {
    refuseOthers(others);
    return what instanceof Handle
      ? this.c.lope_mover_sees(this.#me, what, range, angle)
      : this.c.lope_mover_sees_point(this.#me, what, range, angle);
  }

  /** How far it could walk straight on, and the share of that way which is on `material`. */
  probe(options: ProbeOptions): { distance: number; share: number } {
    return this.c.lope_mover_probe(this.#me, options);
  }

  /** Where it will be, if its order and input hold and nothing is in its way. */
  predict(seconds: number): Place {
    return this.c.lope_mover_predict(this.#me, seconds);
  }

  /** The underside of the bent body, from 0 at the tail to 1 at the nose. */
  spine(t: number): Place {
    return this.c.lope_mover_spine(this.#me, t);
  }

  /** From the front, left before right: as they are to be drawn, or else as of the last tick. */
  legs({ drawn = true, ...others } = {}): Leg[] {
    refuseOthers(others);
    const read = drawn ? this.c.lope_mover_drawn_leg : this.c.lope_mover_leg;
    const me = this.#me;
    return Array.from({ length: this.c.lope_mover_leg_count(me) }, (_, index) => read(me, index));
  }

  /** The soles as they are to be drawn: 3 numbers each. */
  feet(): Float64Array {
    return new Float64Array(this.legs().flatMap(({ sole }) => [sole.x, sole.y, sole.z]));
  }

  /** It is the same object until the file is reloaded. */
  get model(): Model | undefined {
    const at = this.c.lope_mover_model(this.#me);
    return at ? modelAt(this.session, at) : undefined;
  }

  #needModel(): [Address, number] {
    const count = this.model?.joints.length;
    if (!count) throw new LopeError("state", "the mover has no model");
    return [new Address(this.c.lope_mover_model(this.#me)), count];
  }

  /**
   * Poses the skeleton on the legs, on top of `clip` or else the rest pose. Each joint has its
   * translation, rotation and scale in its parent's space: 10 numbers. Roots are in that of `drawn`.
   */
  joints(clip?: Float32Array): Float32Array {
    const [, count] = this.#needModel();
    const length = TRANSFORM * count;
    if (clip !== undefined && !(clip instanceof Float32Array && clip.length === length))
      expected("clip", `a Float32Array of ${length} numbers`, clip);
    return this.session.filled(Float32Array, length, (joints, scope) => {
      const from = clip && new Address(scope.bytes(clip));
      this.c.lope_mover_pose_joints(this.#me, from, joints, count);
    });
  }

  /** For each joint, the 16 numbers that take the skin's vertices into the space of `drawn`. */
  skinMatrices(clip?: Float32Array): Float32Array {
    const [model, count] = this.#needModel();
    return this.session.filled(Float32Array, 16 * count, (matrices, scope) => {
      const joints = new Address(scope.bytes(this.joints(clip)));
      this.c.lope_model_skin_matrices(model, joints, matrices);
    });
  }

  /** One joint in the world, as of the last tick. */
  joint(name: string): Pose {
    const [model] = this.#needModel();
    return this.c.lope_mover_joint(this.#me, this.c.lope_model_find_joint(model, name));
  }
}
