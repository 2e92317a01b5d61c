// Prints the types of the settings, from the library's own tables.
import { load } from "../dist/lope.js";

const lope = await load();
const presets = lope.presets.map((name) => [name, lope.tuning(name)]);

const TYPES = { number: "number", flag: "boolean", gaits: "readonly Gait[]", costs: "Costs" };

const shown = (value) => (typeof value === "number" ? Number(value.toPrecision(6)) : value);

function described({ name, meaning, kind, min, max, unit, default: value }) {
  if (kind === "gaits" || kind === "costs") return meaning;
  const range = kind === "number" ? ` From ${min} to ${`${max} ${unit}`.trim()}.` : "";
  const defaults = presets.map(([preset, values]) => `${preset} ${shown(values[name])}`);
  return `${meaning}${range} Default: ${shown(value) ?? defaults.join(", ")}.`;
}

const members = (rows) =>
  rows.map((row) => `  /** ${described(row)} */\n  ${row.name}?: ${TYPES[row.kind]};`).join("\n");

const union = (names) => `"${names.join('" | "')}"`;
const numbers = lope.settings.filter(({ kind }) => kind === "number").map(({ name }) => name);

console.log(`// tools/settings.js writes this file from the table of settings.
import type { Costs, Gait } from "../tuning.js";

export type Preset = ${union(lope.presets)};

export interface Settings {
${members(lope.settings)}
}

export type Factors = Partial<Record<${union(["gravity", ...numbers])}, number>>;

export interface CameraSettings {
${members(lope.cameraSettings)}
}`);
