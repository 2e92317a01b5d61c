// A game's use of the package's types. Each expected error fails the check if it is accepted.
import { type Caller, load, type Mover, type Vec } from "lope";

const world = (await load()).createWorld({ files: new Map([["horse.lua", "mass = 500"]]) });
const horse: Mover = world.addMover({ tuning: "horse.lua", settings: { strafe: false } });
world.addBox({ size: [1, 2, 3], frame: { forward: { x: 1, y: 0, z: 0 } } });
world.addFunction("play", "at: vec", (at: Vec, { replayed }: Caller) => replayed || at.x > 0);
horse.sequence([{ goTo: [1, 0, 0], gait: "trot" }, { wait: 2 }]);
horse.send("feed", { oats: [1, 2] });
export const radius: number = horse.get("radius");
export const positions: Float64Array = world.poses().positions;

for (const event of world.step()) {
  if (event.kind === "blocked") event.mover.goTo(event.destination);
  // @ts-expect-error: only `blocked` has a reason
  if (event.kind === "arrive") console.log(event.reason);
}
// @ts-expect-error: there is no such setting
horse.set({ radus: 1 });
// @ts-expect-error: a flag is no number
horse.set({ strafe: 1 });
// @ts-expect-error: facts are read-only
horse.position = { x: 0, y: 0, z: 0 };
