// Lines over the level: the path and the goal, footprints, links, and what scripts draw.
import { CircleGeometry, Group, MeshBasicMaterial, Quaternion, Vector3 } from "three";
import type { Drawing, Footfall, Frame, Status } from "../simulation/protocol.ts";
import { Batch, Shapes, tapered, vector, Y } from "./instances.ts";
import { Track } from "./track.ts";

const GOAL = 0xff4f9e;
const PATH = 0xffffff;
const LINK = 0x9a5cf0;
const PLAIN = 0xd62fc0;
const WIDTH = 0.0016; // of a line's distance from the eye
const LIFT = 0.03; // m, so that a line on the ground is not half hidden
const PRINT_SECONDS = 12;
const MOST_PRINTS = 600;

export const colourOf = ({ colour }: Drawing, plain = PLAIN): number =>
  colour ? colour >>> 8 : plain;

export class Marks extends Group {
  private readonly lines = new Shapes(tapered(new MeshBasicMaterial()), 6, false);
  private readonly prints = new Batch(
    new CircleGeometry(1, 10).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ transparent: true, opacity: 0.4, depthWrite: false }),
    false,
  );
  private footfalls = new Track<Footfall>();
  private eye = new Vector3();
  private skyward = Y;

  constructor() {
    super();
    this.add(this.lines, this.prints);
  }

  forget(): void {
    this.footfalls = new Track();
  }

  update(frame: Frame): void {
    this.eye = vector(frame.camera.eye);
    this.skyward = vector(frame.camera.axes.up);
    this.lines.empty();
    if (frame.status) this.order(frame.status);
    for (const { from, to, enabled } of frame.links)
      this.arrow(enabled ? LINK : 0x888888, this.lifted(from), this.lifted(to));
    for (const drawing of frame.drawings) this.drawing(drawing);
    this.footprints(frame);
  }

  private lifted(point: Drawing["position"]): Vector3 {
    return vector(point).addScaledVector(this.skyward, LIFT);
  }

  private width(point: Vector3): number {
    return WIDTH * point.distanceTo(this.eye);
  }

  /** A line is cut where it passes the eye, so that both halves keep their width on the screen. */
  private line(colour: number, from: Vector3, to: Vector3): void {
    const way = to.clone().sub(from);
    const share = this.eye.clone().sub(from).dot(way) / way.lengthSq();
    const points = share > 0 && share < 1 ? [from, from.clone().lerp(to, share), to] : [from, to];
    points
      .slice(1)
      .forEach((end, i) =>
        this.lines.rod(colour, points[i]!, end, this.width(points[i]!), this.width(end)),
      );
  }

  private polyline(colour: number, points: Vector3[]): void {
    points.slice(1).forEach((point, index) => this.line(colour, points[index]!, point));
  }

  private arrow(colour: number, from: Vector3, to: Vector3): void {
    const head = Math.min(14 * this.width(to), from.distanceTo(to) / 2);
    const neck = from.clone().sub(to).setLength(head).add(to);
    this.line(colour, from, neck);
    this.lines.rod(colour, neck, to, head / 3, 0);
  }

  private circle(colour: number, center: Vector3, radius: number): void {
    const spoke = new Vector3(radius, 0, 0).applyQuaternion(
      new Quaternion().setFromUnitVectors(Y, this.skyward),
    );
    this.polyline(
      colour,
      Array.from({ length: 41 }, (_, step) =>
        spoke
          .clone()
          .applyAxisAngle(this.skyward, (step * Math.PI) / 20)
          .add(center),
      ),
    );
  }

  private order({ goal, path, height }: Status): void {
    this.polyline(
      PATH,
      path.map((point) => this.lifted(point)),
    );
    if (!goal) return;
    const foot = this.lifted(goal);
    const top = foot.clone().addScaledVector(this.skyward, 0.6 * height);
    this.circle(GOAL, foot, 0.2 * height);
    this.line(GOAL, foot, top);
    this.lines.ball(GOAL, top, 4 * this.width(top));
  }

  private drawing(drawing: Drawing): void {
    const [colour, from, to] = [
      colourOf(drawing),
      this.lifted(drawing.position),
      this.lifted(drawing.to),
    ];
    if (drawing.kind === "line") this.line(colour, from, to);
    if (drawing.kind === "arrow") this.arrow(colour, from, to);
    if (drawing.kind === "point") this.lines.ball(colour, from, 4 * this.width(from));
    if (drawing.kind === "circle") this.circle(colour, from, drawing.radius);
  }

  private footprints({ footfalls, playedFrom, time }: Frame): void {
    if (playedFrom !== undefined) this.footfalls.extend(playedFrom, footfalls);
    this.prints.empty();
    for (const print of this.footfalls.last(PRINT_SECONDS, time).slice(-MOST_PRINTS)) {
      const normal = vector(print.normal);
      const radius = print.radius * Math.min(1, (PRINT_SECONDS - (time - print.time)) / 2);
      const rotation = new Quaternion().setFromUnitVectors(Y, normal);
      this.prints.put(
        0x2c2014,
        normal.multiplyScalar(0.015).add(print.position),
        rotation,
        new Vector3().setScalar(radius),
      );
    }
  }
}
