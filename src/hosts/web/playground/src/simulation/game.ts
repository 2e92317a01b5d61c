import { type Lope, LopeError, type LopeEvent, type World } from "lope";
import { type Files, filesNamedFrom } from "../project/files.ts";
import { History } from "./history.ts";
import { Player, setting } from "./player.ts";
import { type Fault, Problems, scriptsOf } from "./problems.ts";
import type { Footfall, Frame, Input, Message, Opening, Sample } from "./protocol.ts";
import { Scenery, statusOf } from "./scenery.ts";
import { Versions } from "./versions.ts";

const MOST_MESSAGES = 100; // in a frame
const LONGEST_MESSAGE = 1000;
const MOST_PLOTS = 6;
const LONGEST_FRAME = 50; // ms: a heavy world plays slowly, and does not fall ever further behind

/** One run of a scene. */
export class Game {
  private readonly world: World;
  private readonly scene: string;
  private readonly player: Player;
  private readonly history: History;
  private readonly scenery: Scenery;
  private readonly problems: Problems;
  private readonly versions: Versions;
  private readonly read = new Set<string>();
  private readonly reloadable = new Set<string>();
  private reloading = false;
  private messages: Message[] = [];
  private footfalls: Footfall[] = [];
  private samples: Sample[] = [];
  private playedFrom?: number;
  /** The controls that no tick has seen yet. */
  private waiting: Input["controls"] = {};

  constructor(lope: Lope, files: Files, { scene, skip = 0, zoom = 1 }: Opening) {
    this.versions = new Versions(files);
    const world = (this.world = lope.createWorld({
      files: this.versions.playing,
      keepDrawings: true,
      reading: (path) => (this.reloading ? this.reloadable : this.read).add(path),
      log: (level, text) => {
        if (level !== "error") this.say(level === "info" ? "print" : "warning", text);
      },
    }));
    this.scene = scene;
    this.problems = new Problems(world);
    world.runScene(scene);
    this.warn();
    this.player = new Player(world, zoom);
    this.history = new History(world);
    this.scenery = new Scenery(world);
    this.history.keep();
    for (let tick = 0; tick < skip * world.tickRate; tick++) this.pass(() => world.step(), {});
  }

  /** Takes new versions of files. Returns whether one of them only counts when the scene starts. */
  edit(changes: Map<string, Uint8Array | undefined>): boolean {
    const { problems, versions } = this;
    const inUse = [...changes.keys()].filter((name) => this.read.has(name));
    const named = filesNamedFrom(this.scene, versions.wanted);
    const faultless = problems.list().length === 0;
    // The cause of a failure may lie in another file, so any edit may have mended it.
    const retried = versions.release().filter((name) => !changes.has(name));
    problems.release();
    for (const [name, bytes] of changes) {
      versions.write(name, bytes, faultless);
      problems.dropAbout(name);
    }
    const stillNamed = filesNamedFrom(this.scene, versions.wanted);
    for (const name of named) if (!stillNamed.has(name)) problems.dropAbout(name);
    const events = this.reload();
    // The last reload is the one that shows over the view.
    const isRetry = (event: LopeEvent) => event.kind === "reload" && retried.includes(event.file);
    this.take(events.toSorted((a, b) => +isRetry(b) - +isRetry(a)));
    if (events.some(({ kind }) => kind === "reload")) this.warn();
    return inUse.some((name) => !this.reloadable.has(name));
  }

  /** A reload reads every file that Lope keeps up to date, and no other. */
  private reload(): LopeEvent[] {
    this.reloading = true;
    const events = this.world.reload();
    this.reloading = false;
    return events;
  }

  /** If it has paused a behaviour, goes back on edits, the latest first, until that plays again. */
  private takeFault(fault: Fault): void {
    const { problems, versions } = this;
    const isOld = !!fault.file && versions.isHeldBack(fault.file);
    const scripts = scriptsOf(fault).filter((name) => this.reloadable.has(name));
    let held: string | undefined;
    while (problems.isPaused(fault) && (held = versions.holdBack(scripts))) this.reload();
    // The lines of an old version are not those in the editor.
    if (isOld) fault = { ...fault, line: 0, message: `In the last good ${fault.message}` };
    if (held) problems.hold(fault, held);
    else problems.add(fault);
  }

  frame(input: Input): Frame {
    const world = this.world;
    if (input.seek !== undefined) this.attempt(() => this.seek(input.seek!));
    this.attempt(() => this.player.command(input));
    for (let step = 0; step < input.steps; step++) this.pass(() => world.step(), input.controls);
    // Input lasts for one tick, so the time is spent a tick at a time.
    const deadline = performance.now() + LONGEST_FRAME;
    for (
      let left = input.seconds;
      left > 0 && performance.now() < deadline;
      left -= 1 / world.tickRate
    )
      this.pass(() => world.advance(Math.min(left, 1 / world.tickRate)), input.controls);
    return this.describe();
  }

  private seek(time: number): void {
    for (const difference of this.history.seek(time)) this.say("news", difference);
  }

  private pass(time: () => LopeEvent[], controls: Input["controls"]): void {
    const before = this.world.time;
    Object.assign(this.waiting, controls);
    this.attempt(() => this.player.drive(this.waiting));
    this.take(time());
    if (this.world.time === before) return;
    this.waiting = {};
    this.playedFrom ??= before;
    this.versions.played += this.world.time - before;
    this.sample();
    this.history.keep();
  }

  /** A refused order or snapshot is worth a line, and the game goes on. */
  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof LopeError)) throw error;
      this.say("news", error.message);
    }
  }

  private take(events: LopeEvent[]): void {
    for (const { file, message } of events.filter((event) => event.kind === "reload")) {
      this.problems.dropAbout(file);
      this.say("reload", `Reloaded ${file}${message ? `: ${message}` : ""}`);
    }
    for (const event of events) {
      if (event.kind === "error") this.takeFault(event);
      if (event.kind === "footfall") this.addFootfall(event);
      if (event.kind === "blocked" && event.mover === this.player.mover)
        this.say("news", `The order is blocked: ${event.reason}`);
    }
  }

  private addFootfall({
    mover,
    solid,
    time,
    position,
    normal,
  }: LopeEvent & { kind: "footfall" }): void {
    if (!mover.valid || this.scenery.moves(solid)) return;
    this.footfalls.push({ time, position, normal, radius: 0.16 * setting(mover, "radius") });
  }

  /** Of the movers that plot one name, the player's is shown, or else the first. */
  private sample(): void {
    const { time } = this.world;
    const player = this.player.mover;
    const values = new Map(player ? [["speed", player.speed]] : []);
    for (const { name, value, mover } of this.world.plots())
      if (values.has(name) ? mover === player : values.size < MOST_PLOTS) values.set(name, value);
    for (const [name, value] of values) this.samples.push({ name, value, time });
  }

  private warn(): void {
    for (const warning of this.world.warnings()) this.say("warning", warning);
  }

  private say(kind: Message["kind"], text: string): void {
    if (this.messages.length === MOST_MESSAGES) this.messages.shift();
    this.messages.push({ kind, text: text.slice(0, LONGEST_MESSAGE) });
  }

  private describe(): Frame {
    const { world, scenery, playedFrom } = this;
    this.playedFrom = undefined;
    const { mover, camera, bindings } = this.player;
    return {
      time: world.time,
      past: this.history.span,
      camera: {
        eye: camera.position,
        look: camera.look,
        axes: camera.frame,
        arm: camera.get("distance"),
      },
      ...scenery.level(),
      ...scenery.bodies(camera.position),
      volumes: world.volumes.map((volume) => volume.get()),
      links: world.links.map((link) => link.get()),
      status: mover && statusOf(world, mover),
      drawings: world.drawings().map((drawing) => ({ ...drawing, mover: undefined })),
      bindings,
      playedFrom,
      problems: this.problems.list(),
      footfalls: this.footfalls.splice(0),
      samples: this.samples.splice(0),
      messages: this.messages.splice(0),
    };
  }
}
