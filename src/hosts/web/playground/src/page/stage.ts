// The left half of the page. In each frame it asks the worker to play on, and draws the answer.
import type { Setting } from "lope";
import type { Frame, Input, Message, Problem } from "../simulation/protocol.ts";
import { Runner } from "../simulation/runner.ts";
import { View } from "../view/view.ts";
import { Controls } from "./controls.ts";
import { byId, setText } from "./dom.ts";
import { showBindings, showHud, toast } from "./hud.ts";
import { Plots } from "./plots.ts";
import { Transport } from "./transport.ts";

export interface StageListener {
  started(settings: readonly Setting[]): void;
  problems(problems: Problem[]): void;
  messages(messages: Message[]): void;
  restart(): void;
}

export class Stage {
  readonly runner = new Runner({
    started: (settings) => this.begin(settings),
    changed: () => this.report(),
  });
  readonly transport = new Transport(() => this.wake());
  private readonly view: View;
  private readonly controls: Controls;
  private plots = new Plots();
  private problems: Problem[] = [];
  /** Whether a frame is needed even if the world is paused. */
  private stale = true;
  private fresh = true;
  private nextMover = false;
  private lastInput = 0; // ms

  constructor(private readonly listener: StageListener) {
    const canvas = byId<HTMLCanvasElement>("view");
    const { transport } = this;
    const once = (action: () => void) => (repeat: boolean) => repeat || action();
    const next = () => {
      this.nextMover = true;
      this.wake();
    };
    this.view = new View(canvas, () => this.wake());
    this.controls = new Controls(
      new Map([
        ["p", once(() => transport.setPaused(!transport.paused))],
        ["n", () => transport.step()],
        ["t", once(() => transport.slow())],
        ["r", once(listener.restart)],
        ["m", once(next)],
      ]),
      () => this.wake(),
    );
    byId("restart").onclick = listener.restart;
    byId("next").onclick = next;
    // After a click of the mouse, the keys ride again. A keyboard keeps its place.
    byId("transport").addEventListener("click", (event) => event.detail && canvas.focus());
    requestAnimationFrame((now) => this.animate(now));
  }

  /** Whether the picture is up to date, and will stay so. Nothing is drawn meanwhile. */
  private get idle(): boolean {
    return this.transport.paused && !this.stale && !this.controls.active;
  }

  private wake(): void {
    this.stale = true;
    byId("stage").toggleAttribute("data-still", false);
  }

  private begin(settings: readonly Setting[]): void {
    this.fresh = true;
    this.problems = [];
    this.plots = new Plots();
    this.view.reset();
    this.listener.started(settings);
  }

  private report(): void {
    this.wake();
    this.showState();
  }

  private showState(): void {
    const { failure, loading, playing } = this.runner;
    const own = playing ? this.problems.filter(({ message }) => message !== failure?.message) : [];
    this.listener.problems(failure ? [failure, ...own] : own);
    setText(
      "curtain",
      playing ? "" : loading ? "Loading…" : "Nothing is playing. See the error under the editor.",
    );
    byId("stage").ariaBusy = String(loading || (playing && this.fresh));
  }

  private animate(now: number): void {
    requestAnimationFrame((later) => this.animate(later));
    byId("stage").toggleAttribute("data-still", this.idle && !this.runner.busy);
    if (this.idle) this.lastInput = now;
    else
      void this.runner.frame(() => this.takeInput(now)).then((frame) => frame && this.show(frame));
  }

  private takeInput(now: number): Input {
    const elapsed = this.fresh ? 0 : (now - this.lastInput) / 1000;
    const { rewinding, click, ...reading } = this.controls.read(Math.min(elapsed, 0.25));
    const { nextMover } = this;
    this.lastInput = now;
    this.stale = this.nextMover = false;
    if (click || reading.controls.w) byId("hint").hidden = true;
    return {
      ...reading,
      ...this.transport.take(elapsed, rewinding),
      nextMover,
      click: click && this.view.ray(...click),
    };
  }

  private show(frame: Frame): void {
    if (this.fresh) {
      this.controls.bound = new Set(
        [...frame.bindings.values()].flat().map((control) => control.replace(/^-/, "")),
      );
      showBindings(frame.bindings);
    }
    this.fresh = false;
    this.view.draw(frame);
    this.plots.update(frame);
    this.transport.show(frame);
    showHud(frame, this.view);
    const news = frame.messages.findLast(({ kind }) => kind === "reload" || kind === "news");
    if (news) toast(news.text, news.kind);
    this.listener.messages(frame.messages);
    this.problems = frame.problems;
    this.showState();
  }
}
