// How solids look. The colours are those of lope-play.
import { Color, DoubleSide, MeshLambertMaterial, type MeshLambertMaterialParameters } from "three";

export const GRASS = 0x7fae5c;
export const PAVING = 0xd2c9b4;
export const STEEP = 0xb0835c;
export const WALL = 0xb9b4ac;
export const PLATFORM = 0xeaa444;

const MATERIALS = new Map(
  Object.entries({
    grass: GRASS,
    road: 0xc9b184,
    mud: 0x6b4a2f,
    sand: 0xe6d49a,
    stone: 0x9a9ca0,
    wood: 0x8a6240,
    leaves: 0x3f7d3a,
    snow: 0xf4f6fa,
    ice: 0xb5e2f0,
    lava: 0xe8501c,
  }),
);

/** A common material looks like itself, and any other has a hue by its name. */
export function colourOfMaterial(name: string): number {
  const hue = [...name].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)!) % 360, 0);
  return MATERIALS.get(name) ?? new Color().setHSL(hue / 360, 0.3, 0.4).getHex();
}

export const CHECKER_PERIOD = 20; // m

const PLACE = `
#include <begin_vertex>
place = position;
facing = normal;
#ifdef USE_INSTANCING
place = (instanceMatrix * vec4(position, 1.0)).xyz;
facing = mat3(instanceMatrix) * normal;
#endif`;

// A square wave that is averaged over the pixel, so distant squares fade and do not shimmer.
const CHECKER = `
float checker(vec3 p, vec3 across) {
  vec3 width = fwidth(p) + 1e-4;
  vec3 wave = 2.0 * (abs(fract((p - 0.5 * width) / 2.0) - 0.5) - abs(fract((p + 0.5 * width) / 2.0) - 0.5)) / width;
  wave = mix(clamp(wave, -1.0, 1.0), vec3(1.0), across);
  return wave.x * wave.y * wave.z;
}`;

const SHADE = `
#include <color_fragment>
vec3 lean = abs(facing) * vec3(1.0, 1.002, 1.001);
vec3 across = step(max(lean.x, max(lean.y, lean.z)), lean);
diffuseColor.rgb *= 1.0 + 0.07 * checker(place, across) + 0.04 * checker(place / 10.0, across);`;

/** A matt surface with squares of 1 m, and fainter ones of 10 m, which show speed and size. */
function chequered(parameters: MeshLambertMaterialParameters = {}): MeshLambertMaterial {
  const material = new MeshLambertMaterial(parameters);
  const varyings = "varying vec3 place, facing;\n";
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = varyings + shader.vertexShader.replace("#include <begin_vertex>", PLACE);
    shader.fragmentShader = `${varyings}${CHECKER}\n${shader.fragmentShader.replace("#include <color_fragment>", SHADE)}`;
  };
  return material;
}

export const SOLID = chequered();
export const MESH = chequered({ vertexColors: true, side: DoubleSide });

const planeMaterials = new Map<number, MeshLambertMaterial>();

/** They are kept, since a new one would compile its shader again at each edit of the scene. */
export function planeMaterial(color: number): MeshLambertMaterial {
  // The offset lets a road that lies in the plane show.
  const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  if (!planeMaterials.has(color)) planeMaterials.set(color, chequered({ color, ...offset }));
  return planeMaterials.get(color)!;
}
