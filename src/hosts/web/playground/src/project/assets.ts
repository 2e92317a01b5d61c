// Puts a dropped file to use by writing ordinary Lua, which the user can read, edit and download.
import { decode, encode, filesNamedFrom, freeName, isScript } from "./files.ts";
import type { Project } from "./project.ts";

// A name holds no quote, backslash or control character, so it is a Lua string as it stands.
const MODEL_KEY = /^((?:(?!--).)*?\bmodel\s*=\s*\{?\s*(?:file\s*=\s*)?)((["']).*?\3|false)/m;
const RETURNED_TABLE = /^return\s*\{/m;

function withModel(tuning: string, model: string): string {
  if (MODEL_KEY.test(tuning)) return tuning.replace(MODEL_KEY, (_, key) => `${key}"${model}"`);
  if (RETURNED_TABLE.test(tuning))
    return tuning.replace(RETURNED_TABLE, (start) => `${start}\n  model = "${model}",`);
  return `${tuning.trimEnd()}\nmodel = "${model}"\n`;
}

const textOf = (project: Project, name: string) =>
  decode(project.files.get(name) ?? new Uint8Array());

function scriptsInUse(project: Project): string[] {
  return [...filesNamedFrom(project.scene, project.files)].filter(isScript);
}

const isOwnTuning = (name: string) => /^animal(_\d+)?\.lua$/.test(name);

/** The tuning file of the player's mover, where the scene has one. */
function playerTuning(project: Project): string | undefined {
  const scripts = scriptsInUse(project);
  return (
    scripts.find(isOwnTuning) ?? scripts.find((name) => name === project.origin.example.tuning)
  );
}

/** A tuning for a new scene. The example's behaviours are left out, as they need its level. */
function ownTuning(project: Project): string {
  const base = playerTuning(project);
  if (base && isOwnTuning(base)) return base;
  const name = freeName(project.files, "animal", ".lua");
  const model = scriptsInUse(project)
    .map((script) => MODEL_KEY.exec(textOf(project, script))?.[2])
    .find(Boolean);
  const lines = [
    `base = "${base ?? "horse"}"`,
    ...(model && !base ? [`model = ${model}`] : []),
    `behaviours = {}`,
  ];
  project.write(name, encode(`${lines.join("\n")}\n`));
  return name;
}

function addScene(project: Project, stem: string, ground: string, tuning: string, start: number[]) {
  const name = freeName(project.files, stem, ".lua");
  const position = start.map((metres) => Number(metres.toFixed(2))).join(", ");
  const scene = `---@param world lope.World
return function(world)
  ${ground}
  world:add_mover { name = "animal", tuning = "${tuning}", position = { ${position} } }
  -- world:build_navigation() -- with this, it finds its way round walls
end
`;
  project.write(name, encode(scene));
  project.setScene(name);
  return name;
}

/** Gives the model to the player's mover, and returns the script that names it. */
export function useAsAnimal(project: Project, name: string, bytes: Uint8Array): string {
  project.write(name, bytes);
  let script =
    playerTuning(project) ??
    scriptsInUse(project).find((script) => MODEL_KEY.test(textOf(project, script)));
  if (!script) {
    script = ownTuning(project);
    addScene(project, "field", "world:add_plane()", script, [0, 0, 0]);
  }
  project.write(script, encode(withModel(textOf(project, script), name)));
  return script;
}

/** Plays on the level from `start`, and returns the scene. A level in use is only replaced. */
export function useAsLevel(project: Project, name: string, bytes: Uint8Array, start: number[]) {
  const key = `file = "${name}"`;
  const inUse = textOf(project, project.scene).includes(key);
  project.write(name, bytes);
  if (inUse) return project.scene;
  const tuning = ownTuning(project);
  return addScene(project, "level", `world:add_mesh { ${key} }`, tuning, start);
}
