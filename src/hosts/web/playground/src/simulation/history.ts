import { LopeError, type World } from "lope";

const PERIOD = 1 / 30; // simulated seconds between snapshots
const REACH = 60; // simulated seconds
const MOST_BYTES = 64e6;
const ROUNDING = 1e-6;

/** Snapshots to rewind to. Those after the present last until the world plays on. */
export class History {
  private readonly snapshots: { time: number; bytes: Uint8Array }[] = [];
  private size = 0;

  constructor(private readonly world: World) {}

  get span(): { from: number; to: number } {
    const now = this.world.time;
    return { from: this.snapshots[0]?.time ?? now, to: Math.max(now, this.latest) };
  }

  private get latest(): number {
    return this.snapshots.at(-1)?.time ?? -Infinity;
  }

  /** Call it after the world has ticked. */
  keep(): void {
    const time = this.world.time;
    while (this.latest >= time) this.size -= this.snapshots.pop()!.bytes.length;
    if (time - this.latest > PERIOD - ROUNDING) this.addIfPossible();
    while (this.snapshots.length > 1 && (this.size > MOST_BYTES || time - this.span.from > REACH))
      this.size -= this.snapshots.shift()!.bytes.length;
  }

  /** The restore is not exact, so that files which were edited since stay in force. */
  seek(time: number): string[] {
    if (this.world.time > this.latest) this.add();
    const found =
      this.snapshots.findLast((snapshot) => snapshot.time <= time + ROUNDING) ?? this.snapshots[0]!;
    return found.time === this.world.time ? [] : this.world.restore(found.bytes, { exact: false });
  }

  /** A behaviour's state may hold what cannot be saved. `seek` says so, when it matters. */
  private addIfPossible(): void {
    try {
      this.add();
    } catch (error) {
      if (!(error instanceof LopeError)) throw error;
    }
  }

  private add(): void {
    const bytes = this.world.save();
    this.snapshots.push({ time: this.world.time, bytes });
    this.size += bytes.length;
  }
}
