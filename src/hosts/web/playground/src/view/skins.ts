// Bodies that have a model. Lope poses the joints, and the graphics card moves the skin.
import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Color,
  DetachedBindMode,
  DoubleSide,
  Group,
  Matrix4,
  MeshStandardMaterial,
  RepeatWrapping,
  Skeleton,
  SkinnedMesh,
  SRGBColorSpace,
  Texture,
} from "three";
import type { Skin } from "lope";
import type { Body, Frame } from "../simulation/protocol.ts";
import { quaternion } from "./instances.ts";

/** One skin, and a mesh for each body that wears it. */
class Wardrobe extends Group {
  private readonly geometry: BufferGeometry;
  private readonly materials: MeshStandardMaterial[];
  private readonly textures = new Map<Uint8Array, Promise<Texture>>();
  private readonly meshes: SkinnedMesh[] = [];

  constructor(skin: Skin, redraw: () => void) {
    super();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(skin.positions, 3))
      .setAttribute("normal", new BufferAttribute(skin.normals, 3))
      .setAttribute("uv", new BufferAttribute(skin.uvs, 2))
      .setAttribute("color", new BufferAttribute(skin.colours, 4, true))
      .setAttribute("skinIndex", new BufferAttribute(skin.joints, 4))
      .setAttribute("skinWeight", new BufferAttribute(skin.weights, 4))
      .setIndex(new BufferAttribute(skin.indices, 1));
    this.materials = skin.parts.map(({ firstIndex, indexCount, colour, image }, index) => {
      this.geometry.addGroup(firstIndex, indexCount, index);
      const material = new MeshStandardMaterial({
        color: new Color().fromArray(colour),
        vertexColors: true,
        roughness: 0.6,
        side: DoubleSide,
      });
      if (image)
        this.texture(image).then((map) => {
          Object.assign(material, { map, needsUpdate: true });
          redraw();
        }, console.warn);
      return material;
    });
  }

  private texture(image: Uint8Array): Promise<Texture> {
    const texture =
      this.textures.get(image) ??
      createImageBitmap(new Blob([image as BlobPart]), { premultiplyAlpha: "none" }).then(
        (bitmap) =>
          Object.assign(new Texture(bitmap), {
            colorSpace: SRGBColorSpace,
            flipY: false,
            wrapS: RepeatWrapping,
            wrapT: RepeatWrapping,
            needsUpdate: true,
          }),
      );
    this.textures.set(image, texture);
    return texture;
  }

  private addMesh(jointCount: number): SkinnedMesh {
    const mesh = new SkinnedMesh(this.geometry, this.materials);
    const bones = Array.from({ length: jointCount }, () => new Bone());
    mesh.bindMode = DetachedBindMode;
    mesh.bind(
      new Skeleton(
        bones,
        bones.map(() => new Matrix4()),
      ),
      new Matrix4(),
    );
    mesh.castShadow = mesh.receiveShadow = true;
    mesh.frustumCulled = false;
    this.meshes.push(mesh);
    this.add(mesh);
    return mesh;
  }

  dress(bodies: Body[]): void {
    for (const mesh of this.meshes) mesh.visible = false;
    bodies.forEach(({ position, rotation, skin }, index) => {
      const { matrices } = skin!;
      const mesh = this.meshes[index] ?? this.addMesh(matrices.length / 16);
      mesh.visible = true;
      mesh.position.copy(position);
      mesh.quaternion.copy(quaternion(rotation));
      mesh.skeleton.bones.forEach((bone, joint) =>
        bone.matrixWorld.fromArray(matrices, 16 * joint),
      );
    });
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    for (const mesh of this.meshes) mesh.skeleton.dispose();
    for (const material of this.materials) {
      material.map?.dispose();
      material.dispose();
    }
  }
}

export class Skins extends Group {
  private readonly wardrobes = new Map<number, Wardrobe>();

  /** `redraw` is called when a texture has been decoded. */
  constructor(private readonly redraw: () => void) {
    super();
  }

  update({ skins, bodies }: Frame): void {
    for (const [id, skin] of skins) {
      this.wardrobes.get(id)?.dispose();
      this.wardrobes.set(id, new Wardrobe(skin, this.redraw));
    }
    for (const [id, wardrobe] of this.wardrobes) {
      const wearers = bodies.filter(({ skin }) => skin?.id === id);
      this.add(wardrobe);
      wardrobe.dress(wearers);
      if (wearers.length) continue;
      wardrobe.dispose();
      this.wardrobes.delete(id);
    }
  }
}
