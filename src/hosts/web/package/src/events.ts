import { listed, type Session } from "./ffi/session.js";
import type { lope_event, lope_event_kind } from "./generated/abi.js";
import type { Mover } from "./mover.js";
import type { Link, Volume } from "./regions.js";
import type { Solid } from "./solid.js";
import type { Vec } from "./space.js";
import type { Value } from "./value.js";

interface Contact {
  position: Vec;
  normal: Vec;
}

/** What each kind of event has, beside its `kind`, `name`, `time` and `replayed`. */
export interface EventDetails {
  /** `message` says why a script's `data` could not be copied. */
  message: { mover: Mover | undefined; data: Value; message: string | undefined };
  error: {
    mover: Mover | undefined;
    message: string;
    file: string | undefined;
    /** From 1, or 0 if it is not known. */
    line: number;
    /** The one that the error has paused. */
    behaviour: string | undefined;
    repeated: boolean;
  };
  reload: { mover?: undefined; file: string; message: string | undefined; data: Value };
  arrive: { mover: Mover };
  blocked: { mover: Mover; reason: string; destination: Vec; step: number };
  pivot_start: { mover: Mover; angle: number };
  pivot_end: { mover: Mover };
  land: { mover: Mover; speed: number; solid: Solid | undefined };
  leave_ground: { mover: Mover };
  hit: Contact & { mover: Mover; solid: Solid; speed: number; material: string | undefined };
  mode: { mover: Mover; from: string; to: string };
  jump: { mover: Mover };
  enter: { mover: Mover; volume: Volume };
  exit: { mover: Mover; volume: Volume };
  crush: { mover: Mover; solid: Solid };
  push: { mover: Mover; solid: Solid; position: Vec; impulse: Vec; shift: Vec };
  bump: Contact & { mover: Mover; other: Mover; speed: number };
  link: { mover: Mover; link: Link; position: Vec; destination: Vec };
  footfall: Contact & {
    mover: Mover;
    /** The index in `mover.legs()`. */
    foot: number;
    solid: Solid | undefined;
    material: string | undefined;
  };
}

/** Test `kind` to narrow it. The `name` is the kind, or a message's own. */
export type LopeEvent = {
  [Kind in keyof EventDetails]: {
    kind: Kind;
    name: string;
    time: number;
    /** Its tick was run again after a correction, so it may have been seen before. */
    replayed: boolean;
  } & EventDetails[Kind];
}[keyof EventDetails];

const COMMON = ["kind", "name", "time", "replayed", "mover"] as const;

const DETAILS: { [Kind in lope_event_kind]: (keyof EventDetails[Kind] & keyof lope_event)[] } = {
  message: ["data", "message"],
  error: ["message", "file", "line", "behaviour", "repeated"],
  reload: ["file", "message", "data"],
  arrive: [],
  blocked: ["reason", "destination", "step"],
  pivot_start: ["angle"],
  pivot_end: [],
  land: ["speed", "solid"],
  leave_ground: [],
  hit: ["solid", "position", "normal", "speed", "material"],
  mode: ["from", "to"],
  jump: [],
  enter: ["volume"],
  exit: ["volume"],
  crush: ["solid"],
  push: ["solid", "position", "impulse", "shift"],
  bump: ["other", "position", "normal", "speed"],
  link: ["link", "position", "destination"],
  footfall: ["foot", "solid", "position", "normal", "material"],
};

/** @internal */
export function takeEvents({ c }: Session): LopeEvent[] {
  const events = listed(c.lope_world_event);
  c.lope_world_drop_read_events();
  return events.map((event) => {
    const keys = [...COMMON, ...DETAILS[event.kind]];
    return Object.fromEntries(keys.map((key) => [key, event[key]])) as unknown as LopeEvent;
  });
}
