// Settings as plain objects. A lope_tuning is made from one for the length of a call.
import { expected, refuse, refuseOthers } from "./error.js";
import { checkNumber, type Codec, pointerCodec, unsigned } from "./ffi/codecs.js";
import { Address, type Scope } from "./ffi/memory.js";
import { listed, type Session } from "./ffi/session.js";
import type { lope_gait_style_in } from "./generated/abi.js";
import type { Preset, Settings } from "./generated/settings.js";

export type Footfalls = "walk" | "trot" | "pace" | "canter" | "gallop" | "bound";

/** A named band of speed. What is left out is the tuning's own. */
export interface Gait {
  name: string;
  /** The top of the band. */
  speed: number;
  turn_rate?: number;
  stride_length?: number;
  acceleration?: number;
  /** Seconds for which the body keeps the gait, once it has taken it up. */
  min_time?: number;
  /** Or when each leg lands, as a share of the stride. */
  footfalls?: Footfalls | readonly number[];
}

/** What a route's length is multiplied by, for each material or kind of link. False forbids it. */
export type Costs = Record<string, number | false>;

/** A preset, a tuning file, or settings on top of either. The default is "biped". */
export type Tuning = Preset | (string & {}) | (Settings & { base?: Preset | (string & {}) });

/** One row of the table of settings. */
export interface Setting {
  name: string;
  unit: string;
  meaning: string;
  kind: "number" | "flag" | "gaits" | "costs";
  min: number;
  max: number;
}

function styleOf({ acceleration, min_time, footfalls }: Gait): lope_gait_style_in {
  const style = { acceleration, minTime: min_time };
  if (typeof footfalls !== "object") return { ...style, footfalls };
  return { ...style, footfalls: "phases", phaseCount: footfalls.length, phases: footfalls };
}

function setGaits({ c }: Session, tuning: Address, gaits: readonly Gait[]): void {
  if (!Array.isArray(gaits)) expected("gaits", "an array", gaits);
  const styles: lope_gait_style_in[] = [];
  const bands = gaits.map((gait: Gait) => {
    const { name, speed, turn_rate, stride_length, ...style } = gait;
    const { acceleration, min_time, footfalls, ...others } = style;
    refuseOthers(others);
    styles.push(styleOf({ name, speed, acceleration, min_time, footfalls }));
    return { name, speed, turnRate: turn_rate, strideLength: stride_length };
  });
  c.lope_tuning_set_gaits(tuning, bands);
  styles.forEach((style, index) => c.lope_tuning_set_gait_style(tuning, index, style));
}

function getGaits({ c }: Session, tuning: Address): Gait[] {
  return listed((index) => c.lope_tuning_gait(tuning, index)).map((band, index) => {
    const { acceleration, minTime, footfalls, phases, phaseCount } = c.lope_tuning_get_gait_style(
      tuning,
      index,
    );
    const named = footfalls === "auto" || footfalls === "phases" ? undefined : footfalls;
    const optional = {
      turn_rate: band.turnRate,
      stride_length: band.strideLength,
      acceleration,
      min_time: minTime,
      footfalls: phaseCount > 0 ? phases.slice(0, phaseCount) : named,
    };
    const given = Object.entries(optional).filter(([, value]) => value);
    return { name: band.name, speed: band.speed, ...Object.fromEntries(given) };
  });
}

function setCosts({ c }: Session, tuning: Address, costs: Costs): void {
  if (typeof costs !== "object" || !costs) expected("costs", "an object", costs);
  const rows = Object.entries(costs).map(([name, cost]) => ({
    name,
    cost: cost === false ? Infinity : checkNumber(cost, name),
  }));
  c.lope_tuning_set_costs(tuning, rows);
}

function getCosts({ c }: Session, tuning: Address): Costs {
  const rows = listed((index) => c.lope_tuning_cost(tuning, index));
  return Object.fromEntries(rows.map(({ name, cost }) => [name, cost < Infinity && cost]));
}

/** @internal */
export function getSetting(session: Session, tuning: Address, key: string): unknown {
  const { kind } = session.c.lope_setting_find(key);
  if (kind === "gaits") return getGaits(session, tuning);
  if (kind === "costs") return getCosts(session, tuning);
  const value = session.c.lope_tuning_get(tuning, key);
  return kind === "flag" ? value !== 0 : value;
}

const numberOf = (key: string, value: unknown) =>
  checkNumber(key === "collides_with" ? unsigned(value) : value, key);

function setSetting(session: Session, tuning: Address, key: string, value: unknown): void {
  if (key === "behaviours" || key === "model") refuse(`'${key}' can only be set in a tuning file`);
  const { kind } = session.c.lope_setting_find(key);
  if (kind === "gaits") return setGaits(session, tuning, value as Gait[]);
  if (kind === "costs") return setCosts(session, tuning, value as Costs);
  if (kind === "flag" && typeof value !== "boolean") expected(key, "true or false", value);
  session.c.lope_tuning_set(tuning, key, kind === "flag" ? Number(value) : numberOf(key, value));
}

/** @internal The entries of an object of settings that have a value. */
export function givenEntries(settings: object, name: string): [string, unknown][] {
  if (typeof settings !== "object" || !settings) expected(name, "an object", settings);
  return Object.entries(settings).filter(([, value]) => value !== undefined);
}

/** @internal As the two lists that C takes. */
export function numberSettings(settings: object, name: string) {
  const entries = givenEntries(settings, name);
  return {
    keys: entries.map(([key]) => key),
    values: entries.map(([key, value]) => numberOf(key, value)),
  };
}

/** @internal As lua/runtime/paths.lua tells a file's name from a preset's. */
export const isFile = (name: unknown) => typeof name === "string" && /[./\\]/.test(name);

/** @internal */
export function splitTuning(tuning: Tuning = "biped"): { base: string; settings: Settings } {
  if (typeof tuning === "string") return { base: tuning, settings: {} };
  if (typeof tuning !== "object" || !tuning) expected("tuning", "a name or an object", tuning);
  const { base = "biped", ...settings } = tuning;
  return { base, settings };
}

/** @internal */
export function makeTuning(session: Session, scope: Scope, tuning?: Tuning): Address {
  const { c, memory } = session;
  const { base, settings } = splitTuning(tuning);
  if (isFile(base) && !session.script) refuse(`only a world can read the file '${base}'`);
  const at = isFile(base) ? c.lope_script_load_tuning(base) : c.lope_tuning_create(base, undefined);
  const made = new Address(at);
  scope.defer(() => memory.runtime._lope_tuning_destroy(at));
  for (const [key, value] of givenEntries(settings, "tuning"))
    setSetting(session, made, key, value);
  return made;
}

/** @internal */
export const tuningCodec = (): Codec =>
  pointerCodec((value, _, session, scope) => makeTuning(session, scope, value as Tuning).at);
