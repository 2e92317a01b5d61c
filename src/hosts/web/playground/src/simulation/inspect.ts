// Tries a dropped file in a world of its own, before it touches the project.
import { type Lope, LopeError, type World } from "lope";
import { Triangle, Vector3 } from "three";
import type { Inspection } from "./protocol.ts";

const FLAT = 0.85; // the cosine of 32 degrees
const TRIES = 300;
const ROOM = 2.2; // m that a horse needs round it and above it
const STEP = 0.6; // m by which the ground there may differ

interface Face {
  middle: Vector3;
  area: number;
  facesUp: boolean;
}

function flatFaces(world: World): Face[] {
  const faces: Face[] = [];
  const [face, normal] = [new Triangle(), new Vector3()];
  for (const part of world.geometry().flatMap(({ parts }) => parts)) {
    if (part.kind !== "triangles") continue;
    for (let first = 0; first < part.positions.length; first += 9) {
      [face.a, face.b, face.c].forEach((corner, i) =>
        corner.fromArray(part.positions, first + 3 * i),
      );
      const { y } = face.getNormal(normal);
      if (Math.abs(y) > FLAT)
        faces.push({
          middle: face.getMidpoint(new Vector3()),
          area: face.getArea(),
          facesUp: y > 0,
        });
    }
  }
  return faces;
}

/** Points that are spread evenly by area. A face that looks down is an underside, unless all do. */
function candidates(faces: Face[]): Vector3[] {
  const floors = faces.some((face) => face.facesUp) ? faces.filter((face) => face.facesUp) : faces;
  const share = floors.reduce((sum, face) => sum + face.area, 0) / TRIES;
  let area = 0;
  return floors
    .filter((face) => Math.ceil(area / share) < Math.ceil((area += face.area) / share))
    .map((face) => face.middle);
}

/** In how many directions a body at this point lacks room or ground. */
function cramp(world: World, point: Vector3): number {
  const at = (x: number, y: number, z: number) => new Vector3(x, y, z).add(point);
  let count = world.raycast(at(0, 0.05, 0), at(0, ROOM, 0)) ? 8 : 0;
  for (let turn = 0; turn < 8; turn++) {
    const [x, z] = [ROOM * Math.cos((turn * Math.PI) / 4), ROOM * Math.sin((turn * Math.PI) / 4)];
    if (
      world.raycast(at(0, STEP, 0), at(x, STEP, z)) ||
      !world.raycast(at(x, STEP, z), at(x, -STEP, z))
    )
      count++;
  }
  return count;
}

/** Open ground, near the level's origin, and on a floor rather than on a roof. */
function findStart(world: World): Inspection["level"] {
  const cost = (point: Vector3) =>
    1e6 * cramp(world, point) + Math.hypot(point.x, point.z) + 10 * point.y;
  const [best] = candidates(flatFaces(world))
    .map((point) => ({ point, cost: cost(point) }))
    .sort((a, b) => a.cost - b.cost);
  return best
    ? { start: best.point.toArray() }
    : { fault: "It has no level ground to stand on. Up must be +y." };
}

export function inspect(lope: Lope, name: string, bytes: Uint8Array): Inspection {
  function attempt<Result>(use: (world: World) => Result): Result | { fault: string } {
    const world = lope.createWorld({ files: new Map([[name, bytes]]) });
    try {
      return use(world);
    } catch (error) {
      if (!(error instanceof LopeError)) throw error;
      return { fault: error.message };
    } finally {
      world.destroy();
    }
  }
  return {
    animal: attempt((world) => {
      world.addMover({ tuning: "horse" }).setModel(name);
      return {};
    }),
    level: attempt((world) => {
      world.addMesh({ file: name });
      return findStart(world);
    }),
  };
}
