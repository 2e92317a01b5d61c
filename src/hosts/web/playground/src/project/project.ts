import { decode, differences, encode, type Files, sameBytes } from "./files.ts";
import type { Origin } from "./origin.ts";
import { type Change, forgetChanges, loadChanges, saveChange, SCENE } from "./storage.ts";

/** What can be played. */
export interface Version {
  scene: string;
  files: Files;
}

export interface ProjectListener {
  changed(): void;
  stored(): void;
  storageFailed(error: unknown): void;
}

/** An origin with the user's changes, each of which is stored as it is made. */
export class Project implements Version {
  scene: string;
  /** It is replaced at each change, so an earlier value stays as it was. */
  files: Files;
  /** The files whose newest version is not stored, yet or at all. */
  private readonly pending = new Map<string, { change: Change | undefined }>();

  constructor(
    readonly origin: Origin,
    private readonly listener: ProjectListener,
  ) {
    this.scene = origin.scene;
    this.files = origin.files;
  }

  get edited(): boolean {
    return (
      this.scene !== this.origin.scene || differences(this.files, this.origin.files).length > 0
    );
  }

  get unsaved(): boolean {
    return this.pending.size > 0;
  }

  /** Takes up what is stored. */
  async load(): Promise<void> {
    let changes: Map<string, Change>;
    try {
      changes = await loadChanges(this.origin.address);
    } catch (error) {
      return this.listener.storageFailed(error);
    }
    for (const [name, { change }] of this.pending) {
      if (change === undefined) changes.delete(name);
      else changes.set(name, change);
    }
    this.scene = this.origin.scene;
    this.files = new Map(this.origin.files);
    for (const [name, change] of changes) {
      if (!change) this.files.delete(name);
      else if (name === SCENE) this.scene = decode(change);
      else this.files.set(name, change);
    }
  }

  write(name: string, bytes: Uint8Array): void {
    this.files = new Map(this.files).set(name, bytes);
    this.save(name, sameBytes(bytes, this.origin.files.get(name)) ? undefined : bytes);
  }

  remove(name: string): void {
    this.files = new Map(this.files);
    this.files.delete(name);
    this.save(name, this.origin.files.has(name) ? null : undefined);
  }

  setScene(name: string): void {
    this.scene = name;
    this.save(SCENE, name === this.origin.scene ? undefined : encode(name));
  }

  async reset(): Promise<void> {
    this.scene = this.origin.scene;
    this.files = this.origin.files;
    this.pending.clear();
    await forgetChanges(this.origin.address).catch(this.listener.storageFailed);
  }

  private save(name: string, change: Change | undefined): void {
    const entry = { change };
    this.pending.set(name, entry);
    saveChange(this.origin.address, name, change).then(() => {
      if (this.pending.get(name) === entry) this.pending.delete(name);
      this.listener.stored();
    }, this.listener.storageFailed);
    this.listener.changed();
  }
}
