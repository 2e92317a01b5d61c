// Rigged models, as plain data that a renderer can draw.
import { Address } from "./ffi/memory.js";
import type { Session } from "./ffi/session.js";
import type { lope_joint, lope_model_def, lope_skin } from "./generated/abi.js";
import type { VecLike } from "./space.js";

export interface Joint {
  name: string;
  /** An earlier joint, or -1. */
  parent: number;
  /** In its parent's space: translation, rotation and scale, as 3, 4 and 3 numbers. */
  rest: Float32Array;
  /** By columns. */
  inverseBind: Float32Array;
}

/** A run of triangles that have one material. */
export interface SkinPart {
  firstIndex: number;
  indexCount: number;
  /** Linear RGBA. */
  colour: number[];
  /** A PNG or JPEG file, which multiplies the colour. */
  image: Uint8Array | undefined;
}

/** Each vertex has 3 numbers of position and of normal, 2 of UV, and 4 of each of the others. */
export interface Skin {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  colours: Uint8Array;
  joints: Uint16Array;
  weights: Float32Array;
  indices: Uint32Array;
  parts: SkinPart[];
}

export interface Model {
  name: string | undefined;
  joints: Joint[];
  skin: Skin;
}

/** Joints by name, for a skeleton whose shape does not show them. What is left out is found. */
export interface RigKeys {
  feet?: readonly string[];
  hips?: readonly string[];
  head?: string;
  tail?: string;
  /** Metres to one unit of the model. The default fits the model to the body. */
  scale?: number;
  forward?: VecLike;
  up?: VecLike;
}

/** @internal The numbers of one joint's transform. */
export const TRANSFORM = 10;

function toJoint({ name = "", parent, rest, inverseBind }: lope_joint): Joint {
  return {
    name,
    parent,
    rest: Float32Array.of(...rest.translation, ...rest.rotation, ...rest.scale),
    inverseBind: Float32Array.from(inverseBind),
  };
}

function toSkin({ vertices, indices, parts }: lope_skin): Skin {
  const all = (key: keyof (typeof vertices)[0]) => vertices.flatMap((vertex) => vertex[key]);
  return {
    positions: new Float32Array(all("position")),
    normals: new Float32Array(all("normal")),
    uvs: new Float32Array(all("uv")),
    colours: new Uint8Array(all("colour")),
    joints: new Uint16Array(all("joints")),
    weights: new Float32Array(all("weights")),
    indices,
    parts: parts.map((part) => ({ ...part, image: part.image.length ? part.image : undefined })),
  };
}

/** Each model of a world is copied once. It holds a reference, so that its address is not reused. */
class Models {
  readonly #copies = new Map<number, Model>();

  constructor(readonly session: Session) {
    session.lasting.defer(() => this.#keepOnly([]));
  }

  #keepOnly(wanted: number[]): void {
    for (const at of this.#copies.keys()) {
      if (wanted.includes(at)) continue;
      this.#copies.delete(at);
      this.session.memory.runtime._lope_model_release(at);
    }
  }

  get(at: number): Model {
    const known = this.#copies.get(at);
    if (known) return known;
    const { c } = this.session;
    this.#keepOnly(c.lope_world_movers().map((mover) => c.lope_mover_model(mover)));
    const { name, joints, skin } = c.lope_model_contents(new Address(at)) as lope_model_def;
    const model = { name, joints: joints.map(toJoint), skin: toSkin(skin) };
    this.#copies.set(c.lope_model_retain(new Address(at)), model);
    return model;
  }
}

const models = new WeakMap<Session, Models>();

/** @internal */
export function modelAt(session: Session, at: number): Model {
  const known = models.get(session) ?? new Models(session);
  models.set(session, known);
  return known.get(at);
}
