const KEPT = 70; // simulated seconds: a rewind's reach, and what is then shown

/** Things that happened, in order of time. A rewind hides the later ones, and playing on drops them. */
export class Track<Item extends { time: number }> {
  private items: Item[] = [];

  constructor(private readonly most = 10_000) {}

  /** Adds what happened in a frame that played on from the time `since`. */
  extend(since: number, items: Item[]): void {
    const all = this.items;
    while (all.length && all.at(-1)!.time > since) all.pop();
    for (const item of items) all.push(item);
    if (all.length > this.most || (all[0] && all[0].time < since - 2 * KEPT))
      this.items = all.filter(({ time }) => time > since - KEPT).slice(-0.8 * this.most);
  }

  last(seconds: number, now: number): Item[] {
    return this.items.filter(({ time }) => time > now - seconds && time <= now);
  }
}
