// What the page and the worker tell each other. All of it is plain data.
import type * as lope from "lope";
import type { Leg, Pose, Skin, Vec } from "lope";
import type { Example } from "../project/catalogue.ts";

export interface Problem {
  message: string;
  file?: string;
  line?: number;
}

/** How an example's own scene opens. */
export type Opening = Pick<Example, "scene" | "skip" | "zoom">;

/** What the user has done since the last frame. */
export interface Input {
  /** Simulated seconds to play. */
  seconds: number;
  steps: number;
  /** A time to go back, or forward again, to. */
  seek?: number;
  /** By Lope's names of keys, buttons and axes. A short press is in one frame's. */
  controls: Record<string, number>;
  yaw: number;
  pitch: number;
  zoom: number;
  nextMover: boolean;
  /** A ray, to send the mover to what it hits. */
  click?: { from: Vec; to: Vec };
}

export type Drawing = Omit<lope.Drawing, "mover">;
export type Part = lope.Part & {
  /** For each triangle, how nearly it faces up, from 0 to 1. */
  flatness?: Float32Array;
};

export interface LevelSolid extends Pose {
  moving: boolean;
  parts: Part[];
}

export interface Body extends Pose {
  /** The mover's place in the world's list. */
  index: number;
  radius: number;
  height: number;
  length: number;
  /** A distant body has neither a skin nor a gesture. */
  skin?: { id: number; matrices: Float32Array };
  gesture?: Gesture;
}

export interface Gesture {
  speed: number;
  phase: number;
  lean: number;
  bend: number;
  /** The share of its height that is left by a crouch. */
  upright: number;
  wheeled: boolean;
  legs: Pick<Leg, "hip" | "sole" | "normal">[];
}

/** The player's mover. */
export interface Status {
  name: string;
  index: number;
  position: Vec;
  up: Vec;
  height: number;
  speed: number;
  mode: string;
  gait?: string;
  limitedBy?: string;
  behaviours: { name: string; state?: string; paused: boolean }[];
  goal?: Vec;
  path: Vec[];
}

export interface Footfall {
  time: number;
  position: Vec;
  normal: Vec;
  radius: number;
}

export interface Sample {
  name: string;
  time: number;
  value: number;
}

export interface Message {
  kind: "print" | "warning" | "reload" | "news";
  text: string;
}

export interface Frame {
  time: number;
  /** The times that `seek` can reach. */
  past: { from: number; to: number };
  camera: { eye: Vec; look: Vec; axes: lope.Frame; arm: number };
  /** Only when it has changed. */
  level?: LevelSolid[];
  /** Of the level's moving solids, in order. */
  moving: Pose[];
  volumes: lope.VolumeDef[];
  links: { from: Vec; to: Vec; enabled: boolean }[];
  moverCount: number;
  bodies: Body[];
  /** Those that the last frame's bodies did not have. */
  skins: Map<number, Skin>;
  status?: Status;
  drawings: Drawing[];
  /** The controls of each named input. */
  bindings: Map<string, string[]>;
  problems: Problem[];
  /** The time from which the world has played on since the last frame, if it has. */
  playedFrom?: number;
  // These three are since the last frame.
  footfalls: Footfall[];
  samples: Sample[];
  messages: Message[];
}

/** What a dropped file can be used as, or why not. */
export interface Inspection {
  animal: { fault?: string };
  level: { fault?: string; start?: number[] };
}
