import { Behaviour } from "./behaviour.js";
import type { Camera, CameraOptions } from "./camera.js";
import { type Inputs, type Poses, readPoses, writeInputs } from "./columns.js";
import { refuseOthers } from "./error.js";
import { type LopeEvent, takeEvents } from "./events.js";
import { listed } from "./ffi/session.js";
import type { lope_stats } from "./generated/abi.js";
import { addFunction, type HostFunction } from "./hosting.js";
import { finished, Level } from "./level.js";
import { hexHash, type Mover, type MoverOptions } from "./mover.js";
import type { Vec, VecLike } from "./space.js";
import { isFile, numberSettings, splitTuning } from "./tuning.js";
import type { Value, ValueLike } from "./value.js";

/** Counts since the world was made, or of what it has now. */
export interface Stats {
  ticks: number;
  movers: number;
  solids: number;
  triangles: number;
  volumes: number;
  networked: number;
  cutSteps: number;
  gathers: number;
  solverLimits: number;
  /** Times that a solid was added, removed, replaced or first moved. */
  solidChanges: number;
  routes: number;
  navigationSteps: number;
}

export interface Drawing {
  kind: "line" | "arrow" | "point" | "circle" | "text" | "screen_text";
  /** 0xRRGGBBAA; 0 leaves it to the game. */
  colour: number;
  position: Vec;
  to: Vec;
  radius: number;
  text: string | undefined;
  seconds: number;
  mover: Mover | undefined;
  time: number;
}

export interface Plot {
  name: string;
  value: number;
  mover: Mover | undefined;
  time: number;
}

/** A key or a button that a scene wants for a named input. A "-" in front counts negatively. */
export interface Binding {
  input: string;
  control: string | undefined;
}

export type FileKind = "tuning" | "camera" | "behaviour" | "module" | "scene" | "mesh";

/** Solids, movers, and the tick that moves them. It starts with no floor. */
export class World extends Level {
  /** Frees it, and all that is in it. A second call does nothing. */
  destroy(): void {
    this.session.close();
  }

  get destroyed(): boolean {
    return this.session.closed;
  }

  // ---- Time ----

  #run(work: () => void): LopeEvent[] {
    work();
    if (this.destroyed) return [];
    this.session.handles.sweep();
    return this.takeEvents();
  }

  /** Runs one tick, and gives its events. */
  step(dt = 1 / this.tickRate): LopeEvent[] {
    return this.#run(() => this.c.lope_world_step(dt));
  }

  /** Runs as many fixed ticks as are due in so many seconds, and gives their events. */
  advance(elapsed: number): LopeEvent[] {
    return this.#run(() => this.c.lope_world_advance(elapsed));
  }

  /** The events that have not been given yet: those raised since the last step, or by one that threw. */
  takeEvents(): LopeEvent[] {
    return takeEvents(this.session);
  }

  /** Simulated seconds so far. */
  get time(): number {
    return this.c.lope_world_time();
  }

  get tickRate(): number {
    return this.c.lope_world_tick_rate();
  }

  get stats(): Stats {
    return this.c.lope_world_stats() as lope_stats;
  }

  // ---- Movers and cameras ----

  addMover({ tuning, settings, user, ...def }: MoverOptions = {}): Mover {
    const { base, settings: onTop } = splitTuning(tuning);
    const scripted = isFile(base) || typeof tuning !== "object";
    const overrides = scripted ? { ...onTop, ...settings } : { ...settings };
    const overridden = Object.keys(overrides).length > 0;
    if (overridden) this.c.lope_tuning_check({ ...onTop, ...settings, base });
    const made = scripted
      ? this.c.lope_script_add_mover(base, def)
      : this.c.lope_world_add_mover({ ...def, tuning });
    return finished(made, (mover) => {
      if (overridden) mover.set(overrides);
      mover.user = user;
    });
  }

  /** Oldest first. */
  get movers(): Mover[] {
    return this.c.lope_world_movers();
  }

  /** The oldest mover of that name. */
  find(name: string): Mover | undefined {
    return this.c.lope_world_find(name);
  }

  /** Nearest first. */
  moversNear(point: VecLike, radius: number): Mover[] {
    return this.c.lope_world_movers_near(point, radius);
  }

  /** What to draw, for all movers or for some. */
  poses(movers: readonly Mover[] = this.movers): Poses {
    return readPoses(this.session, [...movers]);
  }

  /** Gives input to all of these movers, or to none. */
  setInputs(movers: readonly Mover[], inputs: Inputs): void {
    writeInputs(this.session, movers, inputs);
  }

  addCamera({ tuning, settings = {}, ...def }: CameraOptions = {}): Camera {
    const overrides = numberSettings(settings, "settings");
    return this.c.lope_script_add_camera(tuning, { ...def, settings: overrides });
  }

  get cameras(): Camera[] {
    return this.c.lope_world_cameras();
  }

  // ---- Snapshots ----

  /** The bytes are the same as a native game's, which can open them too. */
  save(): Uint8Array {
    return this.c.lope_world_save();
  }

  /** Gives what differed, as after an edit of the level. With `exact`, a difference is refused. */
  restore(bytes: Uint8Array | ArrayBuffer, options: { exact?: boolean } = {}): string[] {
    const { session } = this;
    const { exact, ...others } = options;
    refuseOthers(others);
    const differences: string[] = [];
    session.using((scope) => {
      const difference = session.callback(scope, "lope_difference_fn", (_, message) => {
        differences.push(message);
      });
      this.c.lope_world_restore_with(bytes as Uint8Array, { exact, difference });
    });
    return differences;
  }

  /** 16 hexadecimal digits, which are equal for equal states on every machine. */
  hash(): string {
    return hexHash(this.c.lope_world_hash());
  }

  /** Says that all that has been set so far is the level, and not play. A scene file ends with it. */
  markScene(): void {
    this.c.lope_world_mark_scene();
  }

  // ---- Lua ----

  /** Runs a file that returns function(world). If it fails, what it added is removed again. */
  runScene(file: string): void {
    this.c.lope_script_run_scene(file);
  }

  /** Runs Lua text, which has `world`, and the values as `...`. Gives the first that it returns. */
  run(text: string, ...values: ValueLike[]): Value {
    return this.c.lope_script_run_text("run", text, values);
  }

  /**
   * Takes up the files that have changed, and gives a `reload` event for each. One that is refused
   * keeps its last good version, and gives an `error` event.
   */
  reload(): LopeEvent[] {
    return this.#run(() => this.c.lope_script_reload());
  }

  /** Checks a file, and adds nothing to the world. */
  check(file: string): FileKind {
    return this.c.lope_script_check(file) as FileKind;
  }

  /** Likely mistakes in the behaviours, the links and the costs. */
  warnings(): string[] {
    const { session } = this;
    const warnings: string[] = [];
    session.using((scope) => {
      const warn = session.callback(
        scope,
        "lope_warning_fn",
        (_, text) => void warnings.push(text),
      );
      this.c.lope_script_warnings(warn, undefined);
      this.c.lope_world_route_warnings(warn, undefined);
    });
    return warnings;
  }

  /**
   * Offers a function to scripts, as `host.NAME`. Its `parameters` read like "sound: text, at: vec?".
   * What it throws is an error in the script. `price` is its cost in Lua instructions.
   */
  addFunction(name: string, parameters: string, call: HostFunction, price?: number): void {
    addFunction(this.session, { name, parameters, price }, call);
  }

  /** Gives the world a behaviour of its own, from a file. */
  addBehaviour(file: string, name?: string): Behaviour {
    return this.behaviour(this.c.lope_script_on_tick(file, name));
  }

  removeBehaviour(name: string): void {
    this.c.lope_script_remove_behaviour(name);
  }

  behaviour(name: string): Behaviour {
    return new Behaviour(this.c, undefined, name);
  }

  get behaviours(): Behaviour[] {
    return listed(this.c.lope_script_behaviour_at).map((name) => this.behaviour(name));
  }

  // ---- What scripts want shown ----

  /** From `world:bind`. Lope reads no device: the game feeds `mover.setInput`. */
  get bindings(): Binding[] {
    const [at, count] = this.c.lope_world_bindings();
    return this.session.readList("lope_binding", at, count) as Binding[];
  }

  drawings(): Drawing[] {
    return listed(this.c.lope_world_drawing);
  }

  /** The values from every tick of the last step or advance. */
  plots(): Plot[] {
    return listed(this.c.lope_world_plot);
  }
}
