import type { Frame, Sample } from "../simulation/protocol.ts";
import { Track } from "../view/track.ts";
import { byId, element } from "./dom.ts";

const SECONDS = 10;
const MOST = 6;
const SVG = "http://www.w3.org/2000/svg";

class Chart {
  readonly card: HTMLElement;
  private readonly value = element("span");
  private readonly line = document.createElementNS(SVG, "polyline");

  constructor(name: string) {
    const picture = document.createElementNS(SVG, "svg");
    picture.setAttribute("viewBox", `${-SECONDS} 0 ${SECONDS} 1`);
    picture.setAttribute("preserveAspectRatio", "none");
    picture.append(this.line);
    const heading = element("div", {}, element("span", { className: "dim" }, name), this.value);
    this.card = element("div", { className: "card" }, heading, picture);
  }

  show(samples: Sample[], now: number): void {
    const values = samples.map(({ value }) => value);
    const high = Math.max(0, ...values);
    const range = Math.max(high - Math.min(0, ...values), 1e-6);
    const top = high + (range > 1e-6 ? 0 : range);
    this.line.setAttribute(
      "points",
      samples
        .map(
          ({ time, value }) => `${(time - now).toFixed(2)},${((top - value) / range).toFixed(2)}`,
        )
        .join(" "),
    );
    const last = values.at(-1)!;
    this.value.textContent = String(
      Math.abs(last) < 1e-9 ? 0 : Number(last.toPrecision(Math.abs(last) < 1000 ? 3 : 6)),
    );
  }
}

/** The last seconds of the player's speed, and of each lope.plot. */
export class Plots {
  private readonly samples = new Track<Sample>(60_000);
  private charts = new Map<string, Chart>();

  update({ samples, playedFrom, time }: Frame): void {
    if (playedFrom !== undefined) this.samples.extend(playedFrom, samples);
    const series = [...Map.groupBy(this.samples.last(SECONDS, time), ({ name }) => name)];
    // The names that were plotted last come first, so a renamed plot takes over at once.
    const shown = new Map(
      series.sort(([, a], [, b]) => b.at(-1)!.time - a.at(-1)!.time).slice(0, MOST),
    );
    const names = new Set(
      [...this.charts.keys(), ...shown.keys()].filter((name) => shown.has(name)),
    );
    this.charts = new Map(
      [...names].map((name) => [name, this.charts.get(name) ?? new Chart(name)]),
    );
    for (const [name, chart] of this.charts) chart.show(shown.get(name)!, time);
    byId("plots").replaceChildren(...[...this.charts.values()].map(({ card }) => card));
  }
}
