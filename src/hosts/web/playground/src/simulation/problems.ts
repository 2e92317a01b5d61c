import type { LopeEvent, World } from "lope";
import type { Problem } from "./protocol.ts";

export type Fault = Extract<LopeEvent, { kind: "error" }>;

const MOST = 20;

/** Lope's advice on its command's options is left out, as the page has none. */
export function problemOf({ message = "", file, line }: Partial<Problem>): Problem {
  const short = message.replace(/\nstack traceback:(\n\t.*)*|;? --\w+ allows more/g, "");
  return { message: short.slice(0, 2000), file, line };
}

/** The same for every mover of a herd. */
const causeOf = ({ message }: Fault) => message.split("\nstack traceback:")[0]!;

/** The files in its traceback. */
export const scriptsOf = ({ message }: Fault): string[] =>
  [...message.matchAll(/^\t?(.+?):\d+:/gm)].map(([, name]) => name!);

/** The errors that a world has reported, until each is mended. */
export class Problems {
  private events: Fault[] = [];
  /** Those of scripts whose last good version plays. */
  private held: Problem[] = [];

  constructor(private readonly world: World) {}

  add(event: Fault): void {
    this.dropResumed();
    const known = this.events.some((other) => causeOf(other) === causeOf(event));
    if (!known && this.events.length < MOST) this.events.push(event);
  }

  hold(event: Fault, script: string): void {
    const message = `${causeOf(event)}\nThe last good version of ${script} plays on.`;
    this.held.push(problemOf({ ...event, message }));
  }

  release(): void {
    this.held = [];
  }

  /** A file that is still wrong after an edit is reported again. */
  dropAbout(file: string): void {
    this.events = this.events.filter(
      (event) => event.behaviour || (event.file !== file && !event.message.includes(file)),
    );
  }

  isPaused({ mover, behaviour }: Fault): boolean {
    if (mover && !mover.valid) return false;
    return (mover ?? this.world).behaviours.some(
      ({ name, paused }) => name === behaviour && paused,
    );
  }

  list(): Problem[] {
    this.dropResumed();
    return [...this.held, ...this.events.map(problemOf)];
  }

  /** The error of a callback lasts as long as its pause, which an edit or a rewind may lift. */
  private dropResumed(): void {
    this.events = this.events.filter((event) => !event.behaviour || this.isPaused(event));
  }
}
