// The buttons under the view: they turn real time into simulated time.
import type { Frame, Input } from "../simulation/protocol.ts";
import { byId, fixed, setText } from "./dom.ts";

const RATES = [
  ["1×", 1],
  ["1/4×", 1 / 4],
  ["1/16×", 1 / 16],
] as const;
const LONGEST_FRAME = 0.25; // s: after a longer hitch the world does not catch up
const NOTCHES = 30; // of the timeline in a second, which is one for each snapshot

export class Transport {
  paused = false;
  private rate = 0;
  private steps = 0;
  private seek?: number;
  /** Where a held rewind has got to. */
  private rewoundTo?: number;
  private time = 0;
  private readonly timeline = byId<HTMLInputElement>("timeline");

  constructor(private readonly changed: () => void) {
    byId("pause").onclick = () => this.setPaused(!this.paused);
    byId("step").onclick = () => this.step();
    byId("rewind").onclick = () => this.goTo((this.seek ?? this.time) - 1);
    byId("slow").onclick = () => this.slow();
    this.timeline.oninput = () => this.goTo(this.timeline.valueAsNumber / NOTCHES);
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    byId("pause").ariaLabel = paused ? "Play" : "Pause";
    byId("pause")
      .querySelector("use")!
      .setAttribute("href", paused ? "#i-play" : "#i-pause");
    this.changed();
  }

  step(): void {
    this.steps++;
    this.setPaused(true);
  }

  slow(): void {
    this.rate = (this.rate + 1) % RATES.length;
    setText("rate", RATES[this.rate]![0]);
  }

  private goTo(time: number): void {
    this.seek = time;
    this.setPaused(true);
  }

  /** What a frame is to do, `elapsed` real seconds after the last. */
  take(elapsed: number, rewinding: boolean): Pick<Input, "seconds" | "steps" | "seek"> {
    const seconds = Math.min(elapsed, LONGEST_FRAME) * RATES[this.rate]![1];
    const { steps, seek } = this;
    this.steps = 0;
    this.seek = undefined;
    this.rewoundTo = rewinding ? (this.rewoundTo ?? this.time) - seconds : undefined;
    return { seconds: this.paused || rewinding ? 0 : seconds, steps, seek: seek ?? this.rewoundTo };
  }

  show({ time, past }: Frame): void {
    this.time = time;
    setText("time", `${fixed(time, 2)} s`);
    if (this.seek !== undefined) return;
    const [min, max, value] = [past.from, past.to, time].map((seconds) =>
      Math.ceil(seconds * NOTCHES - 1e-3),
    );
    Object.assign(this.timeline, { min, max, value, ariaValueText: `${fixed(time, 2)} seconds` });
  }
}
