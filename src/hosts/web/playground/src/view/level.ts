// The level, drawn from the shapes that movers collide with.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Quaternion,
  Vector3,
} from "three";
import type { Frame, LevelSolid, Part } from "../simulation/protocol.ts";
import {
  CHECKER_PERIOD,
  planeMaterial,
  colourOfMaterial,
  GRASS,
  MESH,
  PAVING,
  PLATFORM,
  SOLID,
  STEEP,
  WALL,
} from "./ground.ts";
import { quaternion, Shapes, vector, Y } from "./instances.ts";

const PLANET = 3; // m: a larger ball is ground, and gets more faces
const WALKABLE = Math.SQRT1_2; // the cosine of 45 degrees
const SHEER = 0.09; // of 85 degrees
const PLANE = new PlaneGeometry(6000, 6000, 60, 60).rotateX(-Math.PI / 2);

type PartOf<Kind> = Extract<Part, { kind: Kind }>;

function triangleMesh(
  { positions, flatness, material }: PartOf<"triangles"> & Part,
  colour?: number,
): Mesh {
  const colours = new Float32Array(positions.length);
  const tint = new Color();
  const bySlope = colour === undefined || material === "grass";
  flatness?.forEach((cosine, face) => {
    tint.set(!bySlope ? colour : cosine < SHEER ? WALL : cosine < WALKABLE ? STEEP : GRASS);
    for (let corner = 0; corner < 3; corner++) tint.toArray(colours, 9 * face + 3 * corner);
  });
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("color", new BufferAttribute(colours, 3));
  geometry.computeVertexNormals();
  return Object.assign(new Mesh(geometry, MESH), { castShadow: true, receiveShadow: true });
}

/** Solids that move as one. */
class Piece extends Group {
  private readonly small = new Shapes(SOLID, 16);
  private large?: Shapes;
  private readonly meshes: Mesh[] = [];
  private readonly planes: Mesh[] = [];

  addSolid({ parts, moving, ...pose }: LevelSolid): this {
    const rotation = moving ? new Quaternion() : quaternion(pose.rotation);
    const place = (point: LevelSolid["position"]) =>
      moving ? vector(point) : vector(point).applyQuaternion(rotation).add(pose.position);
    this.add(this.small);
    for (const part of parts) {
      const own = part.material ? colourOfMaterial(part.material) : moving ? PLATFORM : undefined;
      if (part.kind === "box") {
        this.small.box(
          own ?? PAVING,
          place(part.center),
          rotation.clone().multiply(quaternion(part.rotation)),
          vector(part.size),
        );
      } else if (part.kind === "capsule") {
        const large = part.radius > PLANET;
        if (large) this.add((this.large ??= new Shapes(SOLID, 128)));
        (large ? this.large! : this.small).limb(
          own ?? (large ? GRASS : PAVING),
          place(part.from),
          place(part.to),
          part.radius,
        );
      } else if (part.kind === "plane") {
        this.addPlane(
          own ?? GRASS,
          place(part.point),
          vector(part.normal).applyQuaternion(rotation),
        );
      } else {
        const mesh = triangleMesh(part, own);
        mesh.position.copy(place(new Vector3()));
        mesh.quaternion.copy(rotation);
        this.meshes.push(mesh);
        this.add(mesh);
      }
    }
    return this;
  }

  private addPlane(color: number, point: Vector3, normal: Vector3): void {
    const holder = new Group();
    holder.position.copy(point);
    holder.quaternion.setFromUnitVectors(Y, normal);
    const plane = new Mesh(PLANE, planeMaterial(color));
    plane.receiveShadow = true;
    this.planes.push(plane);
    this.add(holder.add(plane));
  }

  /** Keeps each plane under the eye, by whole squares. */
  follow(eye: Vector3): void {
    for (const plane of this.planes) {
      const under = plane.parent!.worldToLocal(eye.clone()).setY(0);
      plane.position.copy(
        under.divideScalar(CHECKER_PERIOD).round().multiplyScalar(CHECKER_PERIOD),
      );
    }
  }

  override dispose(): void {
    this.removeFromParent();
    this.small.dispose();
    this.large?.dispose();
    for (const mesh of this.meshes) mesh.geometry.dispose();
  }
}

const clear = (opacity: number) =>
  new Shapes(new MeshLambertMaterial({ transparent: true, opacity, depthWrite: false }), 3, false);

export class Level extends Group {
  private fixed = new Piece();
  private moving: Piece[] = [];
  private readonly water = clear(0.6);
  private readonly air = clear(0.2);

  update({ level, moving, volumes, camera }: Frame): void {
    if (level) this.rebuild(level);
    moving.forEach(({ position, rotation }, index) => {
      this.moving[index]!.position.copy(position);
      this.moving[index]!.quaternion.copy(quaternion(rotation));
    });
    for (const piece of [this.fixed, ...this.moving]) piece.follow(vector(camera.eye));
    this.water.empty();
    this.air.empty();
    for (const { center, extent, frame, water } of volumes) {
      const basis = new Matrix4().makeBasis(
        vector(frame.right),
        vector(frame.up),
        vector(frame.forward).negate(),
      );
      (water ? this.water : this.air).box(
        water ? 0x2f86cc : 0xd9a8ff,
        vector(center),
        new Quaternion().setFromRotationMatrix(basis),
        vector(extent),
      );
    }
  }

  private rebuild(solids: LevelSolid[]): void {
    for (const piece of [this.fixed, ...this.moving]) piece.dispose();
    this.fixed = new Piece();
    this.moving = [];
    for (const solid of solids) {
      if (solid.moving) this.moving.push(new Piece().addSolid(solid));
      else this.fixed.addSolid(solid);
    }
    for (const child of [this.fixed, ...this.moving, this.water, this.air]) this.add(child);
  }
}
