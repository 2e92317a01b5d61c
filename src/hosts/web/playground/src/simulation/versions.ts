import { type Files, filesNamedFrom, isScript } from "../project/files.ts";

/** Simulated seconds that a version must play to be fallen back on. */
export const PROOF = 2;

/** The user's files, with the last good version in place of each script that has failed in play. */
export class Versions {
  /** What Lope reads. */
  readonly playing: Files;
  private readonly good: Files = new Map();
  private readonly failed = new WeakSet<Uint8Array>();
  /** When each file was last edited, by `played`. The latest edit comes last. */
  private readonly edits = new Map<string, number>();
  /** Simulated seconds, which a rewind does not take back. */
  played = 0;

  constructor(readonly wanted: Files) {
    this.playing = new Map(wanted);
  }

  isHeldBack(name: string): boolean {
    return this.playing.get(name) !== this.wanted.get(name);
  }

  /** Undefined deletes the file. `faultless` says that the version before it shows no error. */
  write(name: string, bytes: Uint8Array | undefined, faultless: boolean): void {
    const before = this.wanted.get(name);
    const proven = this.played - (this.edits.get(name) ?? -Infinity) > PROOF;
    if (before && faultless && proven && !this.failed.has(before)) this.good.set(name, before);
    this.edits.delete(name);
    this.edits.set(name, this.played);
    for (const files of [this.wanted, this.playing]) {
      if (bytes) files.set(name, bytes);
      else files.delete(name);
    }
  }

  /** Gives each script that is held back another try, and returns their names. */
  release(): string[] {
    const held = [...this.wanted].filter(([name]) => this.isHeldBack(name));
    for (const [name, bytes] of held) this.playing.set(name, bytes);
    return held.map(([name]) => name);
  }

  /** Holds back the latest edit among some scripts and their modules, and returns its name. */
  holdBack(scripts: string[]): string | undefined {
    const suspects = new Set(scripts.flatMap((name) => [...filesNamedFrom(name, this.playing)]));
    const name = [...this.edits.keys()].findLast(
      (name) =>
        suspects.has(name) && isScript(name) && this.good.has(name) && !this.isHeldBack(name),
    );
    if (!name) return undefined;
    this.failed.add(this.wanted.get(name)!);
    this.playing.set(name, this.good.get(name)!);
    return name;
  }
}
