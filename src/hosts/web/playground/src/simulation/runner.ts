import type { Setting } from "lope";
import { differences, isScript } from "../project/files.ts";
import type { Version } from "../project/project.ts";
import { Engine, wasm } from "./engine.ts";
import type { Frame, Input, Inspection, Opening, Problem } from "./protocol.ts";
import { PROOF } from "./versions.ts";

// The sandbox's budget stops a loop long before these. They are for what it cannot count.
const FRAME_PATIENCE = 8; // seconds
const LOAD_PATIENCE = 60;

export interface RunnerListener {
  /** A scene has begun, so nothing of the last one is wanted. */
  started(settings: readonly Setting[]): void;
  /** The next frame will differ, or `failure` or `loading` does. */
  changed(): void;
}

interface Run {
  engine: Engine;
  version: Version;
  /** Simulated seconds since the version changed. */
  played: number;
  /** Whether a call of its worker is under way. */
  busy: boolean;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/**
 * Keeps the newest version that works playing. A scene starts in a new worker while the old one
 * plays on, so a scene that is broken, slow or endless costs the user nothing.
 */
export class Runner {
  /** Why the wanted version is not the one that plays. */
  failure?: Problem;
  private live?: Run;
  private starting?: Engine;
  private wanted!: Version;
  /** The version that has been acted on. */
  private handled?: Version;
  /** The last version that is known to play. */
  private proven!: Version;
  private opening!: Opening;

  constructor(private readonly listener: RunnerListener) {}

  get loading(): boolean {
    return !!this.starting;
  }

  get busy(): boolean {
    return !!this.live?.busy;
  }

  get playing(): boolean {
    return !!this.live;
  }

  /** Turns to another project, whose `original` plays if its edited version cannot. */
  open(version: Version, original: Version, opening: Opening): void {
    this.live?.engine.end();
    this.live = this.failure = undefined;
    this.proven = original;
    this.opening = opening;
    this.restart(version);
  }

  restart(version: Version): void {
    this.wanted = this.handled = { scene: version.scene, files: version.files };
    void this.start(this.wanted);
  }

  edit({ scene, files }: Version): void {
    if (scene === this.wanted.scene && files === this.wanted.files) return;
    if (this.live) this.wanted = { scene, files };
    else this.restart({ scene, files });
    this.listener.changed();
  }

  /** Applies any edit, and plays. Gives nothing if no scene runs, or if it is still busy. */
  async frame(takeInput: () => Input): Promise<Frame | undefined> {
    const run = this.live;
    if (!run || run.busy) return undefined;
    run.busy = true;
    try {
      if (this.handled !== this.wanted) await this.apply(run, (this.handled = this.wanted));
      if (run !== this.live) return undefined;
      const input = takeInput();
      const frame = await run.engine.call(FRAME_PATIENCE, (api) => api.frame(input));
      if (run !== this.live) return undefined;
      run.played += input.seconds;
      if (run.played > PROOF && !frame.problems.length && !this.failure && !this.starting)
        this.proven = run.version;
      return frame;
    } catch (error) {
      if (run === this.live) this.recover(run, error);
      return undefined;
    } finally {
      run.busy = false;
    }
  }

  private async apply(run: Run, version: Version): Promise<void> {
    const names = differences(run.version.files, version.files);
    const changes = new Map(names.map((name) => [name, version.files.get(name)]));
    const otherScene = run.version.scene !== version.scene;
    run.version = { scene: run.version.scene, files: version.files };
    run.played = 0;
    const patience = names.every(isScript) ? FRAME_PATIENCE : LOAD_PATIENCE;
    const needsStart = await run.engine.call(patience, (api) => api.edit(changes));
    if (run !== this.live) return;
    if (needsStart || otherScene || this.failure || this.starting) void this.start(version);
  }

  private async start(version: Version): Promise<void> {
    this.starting?.end();
    const engine = (this.starting = new Engine());
    this.listener.changed();
    const { problem, settings } = await wasm
      .then((module) =>
        engine.call(LOAD_PATIENCE, (api) =>
          api.start(module, { scene: version.scene, files: version.files }, this.opening),
        ),
      )
      .catch((error) => ({
        problem: { message: `The scene did not start: ${messageOf(error)}`, file: version.scene },
        settings: [],
      }));
    if (engine !== this.starting) return;
    this.starting = undefined;
    if (problem) this.refuse(engine, version, problem);
    else this.adopt(engine, version, settings);
    this.listener.changed();
  }

  private adopt(engine: Engine, version: Version, settings: readonly Setting[]): void {
    this.live?.engine.end();
    this.live = { engine, version, played: 0, busy: false };
    if (version !== this.proven || version === this.handled) this.failure = undefined;
    this.listener.started(settings);
  }

  private refuse(engine: Engine, version: Version, problem: Problem): void {
    engine.end();
    if (version !== this.proven || !this.failure) this.failure = problem;
    if (!this.live && differs(version, this.proven)) void this.start(this.proven);
  }

  /** The worker is stuck or has crashed. The version that did it plays again only if asked to. */
  private recover(run: Run, error: unknown): void {
    run.engine.end();
    this.live = undefined;
    const back = differs(run.version, this.proven);
    const suspects = differences(run.version.files, this.proven.files);
    const next = back
      ? `The version before your edit of ${suspects.join(", ") || "the scene"} plays instead.`
      : "Edit a file, or restart.";
    this.failure = {
      message: `The simulation was stopped: ${messageOf(error)}. Is there an endless loop? ${next}`,
      file: suspects[0],
    };
    if (back && !this.starting) void this.start(this.proven);
    this.listener.changed();
  }
}

const differs = (a: Version, b: Version) =>
  a.scene !== b.scene || differences(a.files, b.files).length > 0;

export async function inspectFile(name: string, bytes: Uint8Array): Promise<Inspection> {
  const module = await wasm;
  const engine = new Engine();
  return engine
    .call(LOAD_PATIENCE, (api) => api.inspect(module, name, bytes))
    .finally(() => engine.end());
}
