import type { LopeEvent } from "lope";
import type { Problem } from "./protocol.ts";

type Fault = Extract<LopeEvent, { kind: "error" }>;

const MOST = 20;

export function problemOf({ message = "", file, line }: Partial<Problem>): Problem {
  return { message: message.replace(/\nstack traceback:(\n\t.*)*/, "").slice(0, 2000), file, line };
}

/** The errors that a world has reported, until each is mended. */
export class Problems {
  private events: Fault[] = [];

  add(event: Fault): void {
    const known = this.events.some((other) => other.message === event.message);
    if (!known && this.events.length < MOST) this.events.push(event);
  }

  /** A file that is still wrong after an edit is reported again. */
  dropAbout(file: string): void {
    this.events = this.events.filter(
      (event) => isOfMover(event) || (event.file !== file && !event.message.includes(file)),
    );
  }

  /** After a rewind, the error of a callback has not happened yet. */
  dropAfter(time: number): void {
    this.events = this.events.filter((event) => !event.behaviour || event.time <= time);
  }

  list(): Problem[] {
    this.events = this.events.filter((event) => !isOfMover(event) || isPaused(event));
    return this.events.map(problemOf);
  }
}

const isOfMover = (event: Fault) => !!event.mover && !!event.behaviour;

function isPaused({ mover, behaviour }: Fault): boolean {
  return (
    !!mover?.valid && mover.behaviours.some(({ name, paused }) => name === behaviour && paused)
  );
}
