import type { Camera, Mover, Settings, World } from "lope";
import { Vector3 } from "three";
import type { Input } from "./protocol.ts";

const DEFAULT_BINDINGS: [string, string[]][] = [
  ["jump", ["space", "pad_a"]],
  ["crouch", ["c", "pad_b"]],
  ["sprint", ["shift", "pad_righttrigger"]],
  ["back", ["x", "pad_x"]],
];
const ARM = 3; // sizes of the body, for a camera that the scene does not give
const SHORTEST_ARM = 0.5; // m
const LONGEST_ARM = 300;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

export const setting = (mover: Mover, name: keyof Settings): number => Number(mover.get(name));

/** The scene's first camera and its target, and the user's hold on them. */
export class Player {
  readonly bindings = new Map(DEFAULT_BINDINGS);
  private ownCamera = false;
  /** The zoom, which holds for the next mover too. */
  private farther = 1;
  private steered = false;
  private crouching = false;
  private jumping = false;

  constructor(
    private readonly world: World,
    zoom: number,
  ) {
    for (const { input } of world.bindings) this.bindings.set(input, []);
    for (const { input, control } of world.bindings)
      if (control) this.bindings.get(input)!.push(control);
    if (!this.mover) return;
    this.zoom(zoom);
    this.camera.cut();
  }

  /** Scripts and rewinds add and remove both cameras and movers, so neither is remembered. */
  get camera(): Camera {
    const camera = this.world.cameras[0];
    this.ownCamera ||= !camera;
    return camera ?? this.world.addCamera();
  }

  get mover(): Mover | undefined {
    const target = this.camera.target;
    if (target?.valid) return target;
    const first = this.world.movers[0];
    if (first) this.pick(first);
    return first;
  }

  pick(mover: Mover): void {
    const camera = this.camera;
    if (this.crouching && camera.target?.valid) camera.target.crouch(false);
    this.steered = this.crouching = false;
    camera.target = mover;
    if (this.ownCamera) {
      const height = setting(mover, "height");
      const distance = clamp(
        ARM * this.farther * Math.max(height, setting(mover, "length")),
        SHORTEST_ARM,
        LONGEST_ARM,
      );
      camera.set({
        distance,
        height: 0.8 * height,
        radius: Math.max(0.12 * height, 0.01),
        pitch: -25,
      });
    }
    camera.cut();
  }

  private zoom(factor: number): void {
    if (factor === 1) return;
    const before = Math.max(this.camera.get("distance"), SHORTEST_ARM);
    const distance = clamp(before * factor, SHORTEST_ARM, LONGEST_ARM);
    this.camera.set({ distance });
    this.farther *= distance / before;
  }

  /** What needs no tick, and so works while the world is paused. */
  command({ yaw, pitch, zoom, nextMover, click }: Input): void {
    const { camera, mover, world } = this;
    if (yaw || pitch) camera.orbit(yaw, pitch);
    this.zoom(zoom);
    if (!mover) return;
    if (nextMover) {
      const movers = world.movers;
      this.pick(movers[(movers.indexOf(mover) + 1) % movers.length]!);
    }
    const hit = click && world.raycast(click.from, click.to);
    if (hit) mover.goTo(hit.position);
  }

  /** Gives the input of the coming tick. */
  drive(controls: Input["controls"]): void {
    const mover = this.mover;
    if (!mover) return;
    const named = new Map([...this.bindings].map(([name, bound]) => [name, sum(controls, bound)]));
    for (const [name, value] of named) if (value) mover.setInput(name, value);
    const holds = (name: string) => named.get(name)! > 0;
    const afloat = mover.mode === "fly" || mover.mode === "swim";
    this.steer(mover, controls, holds("back"), afloat ? +holds("jump") - +holds("crouch") : 0);
    if (holds("jump") && !this.jumping) mover.jump();
    this.jumping = holds("jump");
    // Only a change is passed on, so that a behaviour may crouch too.
    const crouching = holds("crouch") && !afloat;
    if (crouching !== this.crouching) mover.crouch(crouching);
    this.crouching = crouching;
  }

  /** Even a zero move overrides an order, so none is given while the keys rest. */
  private steer(mover: Mover, controls: Input["controls"], back: boolean, rise: number): void {
    const taken = [...this.bindings.values()].flat().map((control) => control.replace(/^-/, ""));
    const axis = (...bound: string[]) =>
      sum(
        controls,
        bound.filter((control) => !taken.includes(control.replace(/^-/, ""))),
      );
    const way = new Vector3().copy(
      this.camera.input(axis("d", "-a", "pad_leftx"), axis("w", "-s", "-pad_lefty")),
    );
    const { forward, up } = mover.frame;
    if (back && way.length() === 0) way.copy(forward).negate();
    way.addScaledVector(new Vector3().copy(up), rise);
    const steered = way.length() > 0;
    if (steered && !this.steered) mover.stop();
    if (steered) mover[back ? "back" : "move"](way);
    this.steered = steered;
  }
}

function sum(controls: Input["controls"], bound: string[]): number {
  const value = (control: string) =>
    control.startsWith("-") ? -(controls[control.slice(1)] ?? 0) : (controls[control] ?? 0);
  return clamp(
    bound.reduce((total, control) => total + value(control), 0),
    -1,
    1,
  );
}
