import { expected, refuse, refuseOthers } from "./error.js";
import type { lope_step_in } from "./generated/abi.js";
import { Mover } from "./mover.js";
import { Path } from "./path.js";
import type { Points, VecLike } from "./space.js";
import type { ValueLike } from "./value.js";

export interface OrderOptions {
  /** No faster than the tuning's gait of this name. */
  gait?: string;
  /** Comes to rest at the end; default true. */
  stop?: boolean;
  /** How near counts as there; the default is `arrive_radius`. */
  within?: number;
}

export interface GoToOptions extends OrderOptions {
  /** The heading to arrive with. */
  facing?: VecLike;
  /** Heads straight for the goal, never by a route. */
  direct?: boolean;
  /** With no way to the goal, goes as near as it can before it is blocked. */
  partial?: boolean;
}

export interface FollowOptions extends OrderOptions {
  loop?: boolean;
  /** With points: along a curve through them. */
  smooth?: boolean;
}

export interface KeepWithOptions extends OrderOptions {
  /** Right, up and back from the leader. */
  offset?: VecLike;
  /** Back is measured along the way that the leader went. */
  trail?: boolean;
}

/** One step of a sequence. `wait` takes seconds, or the name of a message to wait for. */
export type Step =
  | ({ goTo: VecLike | Mover } & GoToOptions)
  | ({ follow: Path | Points } & FollowOptions)
  | ({ face: VecLike | Mover } & OrderOptions)
  | ({ keepWith: Mover; seconds?: number } & KeepWithOptions)
  | { wait: number | string }
  | { emit: string; data?: ValueLike }
  | { send: string; to?: Mover; data?: ValueLike }
  | { jump: number | true; inAir?: boolean };

/** @internal Stands for an argument that is left to the tuning. */
export const TUNED = -1;

const target = (goal: VecLike | Mover) =>
  goal instanceof Mover ? { mover: goal } : { point: goal };

function orderStep(step: Step): lope_step_in | undefined {
  if ("goTo" in step) {
    const { goTo, ...options } = step;
    return { kind: "go_to", ...target(goTo), options };
  }
  if ("follow" in step) {
    const { follow, ...options } = step;
    const way = follow instanceof Path ? { path: follow } : { points: follow };
    return { kind: "follow", ...way, options };
  }
  if ("face" in step) {
    const { face, ...options } = step;
    return { kind: "face", ...target(face), options };
  }
  if (!("keepWith" in step)) return undefined;
  const { keepWith, seconds, ...options } = step;
  return { kind: "keep_with", mover: keepWith, seconds, options };
}

function otherStep(step: Step): [lope_step_in, object] {
  if ("wait" in step) {
    const { wait, ...others } = step;
    return [{ kind: "wait", [typeof wait === "string" ? "name" : "seconds"]: wait }, others];
  }
  if ("emit" in step) {
    const { emit, data, ...others } = step;
    return [{ kind: "emit", name: emit, data }, others];
  }
  if ("send" in step) {
    const { send, to, data, ...others } = step;
    return [{ kind: "send", name: send, mover: to, data }, others];
  }
  if (!("jump" in step))
    refuse("a step needs goTo, follow, face, keepWith, wait, emit, send or jump");
  const { jump, inAir, ...others } = step;
  return [{ kind: "jump", height: jump === true ? TUNED : jump, inAir }, others];
}

/** @internal */
export function toStep(step: Step): lope_step_in {
  if (typeof step !== "object" || !step) expected("step", "an object", step);
  const order = orderStep(step);
  if (order) return order;
  const [made, others] = otherStep(step);
  refuseOthers(others);
  return made;
}
