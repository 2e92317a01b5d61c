import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
  type Vector3Like,
} from "three";

export const vector = (v: Vector3Like): Vector3 => new Vector3(v.x, v.y, v.z);
export const quaternion = (q: { x: number; y: number; z: number; w: number }): Quaternion =>
  new Quaternion(q.x, q.y, q.z, q.w);

export const Y = new Vector3(0, 1, 0);
export const UNTURNED = new Quaternion();

/** Makes a material narrow each instance toward its top, by the `taper` of a Batch. */
export function tapered<M extends Material>(material: M): M {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `attribute float taper;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "#include <begin_vertex>\ntransformed.xz *= mix(1.0, taper, position.y + 0.5);",
    );
  };
  return material;
}

const matrix = new Matrix4();
const tint = new Color();

/** Any number of copies of one shape, in one draw call. */
export class Batch extends Group {
  private mesh: InstancedMesh;

  constructor(
    private readonly shape: BufferGeometry,
    private readonly material: Material,
    private readonly shadows = true,
  ) {
    super();
    this.mesh = this.allocate(16);
  }

  private allocate(capacity: number): InstancedMesh {
    const geometry = this.shape
      .clone()
      .setAttribute("taper", new InstancedBufferAttribute(new Float32Array(capacity), 1));
    const mesh = new InstancedMesh(geometry, this.material, capacity);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    mesh.count = 0;
    mesh.frustumCulled = false;
    mesh.castShadow = mesh.receiveShadow = this.shadows;
    this.add(mesh);
    return mesh;
  }

  private static attributes(mesh: InstancedMesh) {
    return [mesh.instanceMatrix, mesh.instanceColor!, mesh.geometry.getAttribute("taper")];
  }

  private grow(): void {
    const larger = this.allocate(4 * this.mesh.count);
    const old = Batch.attributes(this.mesh);
    Batch.attributes(larger).forEach((attribute, i) => attribute.array.set(old[i]!.array));
    larger.count = this.mesh.count;
    this.dispose();
    this.mesh = larger;
  }

  put(colour: number, center: Vector3, rotation: Quaternion, size: Vector3, taper = 1): void {
    if (this.mesh.count === this.mesh.instanceMatrix.count) this.grow();
    const index = this.mesh.count++;
    this.mesh.setMatrixAt(index, matrix.compose(center, rotation, size));
    this.mesh.setColorAt(index, tint.set(colour));
    this.mesh.geometry.getAttribute("taper").setX(index, taper);
    if (index === 0)
      for (const attribute of Batch.attributes(this.mesh)) attribute.needsUpdate = true;
    this.visible = true;
  }

  empty(): void {
    this.mesh.count = 0;
    this.visible = false;
  }

  override dispose(): void {
    this.mesh.removeFromParent().geometry.dispose();
    this.mesh.dispose();
  }
}

const BOX = new BoxGeometry();

/** Boxes, balls and rods of one material. */
export class Shapes extends Group {
  private readonly batches: Record<"boxes" | "balls" | "rods", Batch>;

  /** `sides` is how many faces go round a ball or a rod. */
  constructor(material: Material, sides: number, shadows = true) {
    super();
    this.batches = {
      boxes: new Batch(BOX, material, shadows),
      balls: new Batch(new SphereGeometry(1, sides, Math.ceil(sides * 0.6)), material, shadows),
      rods: new Batch(new CylinderGeometry(1, 1, 1, sides), material, shadows),
    };
    this.add(...Object.values(this.batches));
    this.empty();
  }

  box(colour: number, center: Vector3, rotation: Quaternion, size: Vector3): void {
    this.batches.boxes.put(colour, center, rotation, size);
  }

  ball(colour: number, center: Vector3, radius: number): void {
    this.batches.balls.put(colour, center, UNTURNED, new Vector3().setScalar(radius));
  }

  rod(colour: number, from: Vector3, to: Vector3, radius: number, endRadius = radius): void {
    const way = to.clone().sub(from);
    const size = new Vector3(radius, way.length(), radius);
    if (!(size.y > 0 && radius > 0)) return;
    const rotation = new Quaternion().setFromUnitVectors(Y, way.normalize());
    this.batches.rods.put(colour, from.clone().lerp(to, 0.5), rotation, size, endRadius / radius);
  }

  /** A rod with round ends. */
  limb(colour: number, from: Vector3, to: Vector3, radius: number, endRadius = radius): void {
    this.ball(colour, from, radius);
    if (from.equals(to)) return;
    this.rod(colour, from, to, radius, endRadius);
    this.ball(colour, to, endRadius);
  }

  empty(): void {
    for (const batch of Object.values(this.batches)) batch.empty();
  }

  override dispose(): void {
    for (const batch of Object.values(this.batches)) batch.dispose();
  }
}
