// Bodies that have no model: a person, a four-legged animal or a cart, by their proportions.
import { Color, Euler, MathUtils, MeshStandardMaterial, Quaternion, Vector3 } from "three";
import type { Body, Gesture } from "../simulation/protocol.ts";
import { quaternion, Shapes, tapered, vector } from "./instances.ts";

const TINTS = [0xc4703a, 0x3f7fd6, 0xd8484f, 0xe8c547, 0x9466cc, 0x2fb3a5, 0xf0ece4, 0xe583b4];
const DARK = 0x3b302c;
const SKIN = 0xf2d2b0;
const TURN = 2 * Math.PI;
const SIDES = [-1, 1];

const { degToRad, clamp, lerp } = MathUtils;

class Figure {
  private readonly rotation: Quaternion;
  private readonly tint: number;
  private readonly shade: number;
  private readonly height: number;
  /** From 0 at rest to 1 when the legs swing all the way. */
  private readonly pace: number;

  constructor(
    private readonly shapes: Shapes,
    private readonly body: Body,
    private readonly gesture: Gesture,
  ) {
    const lean = new Quaternion().setFromEuler(new Euler(0, 0, degToRad(gesture.lean)));
    this.rotation = quaternion(body.rotation).multiply(lean);
    this.tint = TINTS[body.index % TINTS.length]!;
    this.shade = new Color(this.tint).multiplyScalar(0.55).getHex();
    this.height = body.height * gesture.upright;
    this.pace = Math.min(1, (2 * gesture.speed) / body.height);
  }

  /** A point of the body in the world. The spine is an arc, which turns by `bend` in its length. */
  private at(right: number, up: number, ahead: number): Vector3 {
    const curvature = degToRad(this.gesture.bend) / Math.max(this.body.length, this.body.radius);
    const point = new Vector3(
      right - (curvature * ahead * ahead) / 2,
      up,
      -ahead * (1 + curvature * right),
    );
    return point.applyQuaternion(this.rotation).add(this.body.position);
  }

  /** Two bones that reach from the hip to the foot. A `knee` of 1 bends forward, and -1 back. */
  private leg(hip: Vector3, foot: Vector3, length: number, girth: number, knee: number): void {
    const out = Math.sqrt(Math.max(0, length ** 2 - hip.distanceToSquared(foot))) / 2;
    const ahead = new Vector3(1, 0, 0).applyQuaternion(this.rotation).cross(foot.clone().sub(hip));
    const joint = hip
      .clone()
      .lerp(foot, 0.5)
      .addScaledVector(ahead.normalize(), knee * out);
    this.shapes.limb(this.shade, hip, joint, girth, 0.6 * girth);
    this.shapes.limb(this.shade, joint, foot, 0.6 * girth, 0.42 * girth);
    this.shapes.ball(DARK, foot, 0.58 * girth);
  }

  /** Where Lope plans no feet, each goes round an ellipse that is flat on the ground. */
  private swingingLeg(
    right: number,
    hip: number,
    ahead: number,
    girth: number,
    offset: number,
    knee: number,
  ) {
    const angle = TURN * (this.gesture.phase + offset);
    const swing = this.pace * hip;
    const foot = this.at(
      right,
      0.58 * girth + 0.25 * swing * Math.max(0, -Math.sin(angle)),
      ahead + 0.4 * swing * Math.cos(angle),
    );
    this.leg(
      this.at(right, hip, ahead),
      foot,
      hip / this.gesture.upright - 0.4 * girth,
      girth,
      knee,
    );
  }

  private plannedLegs(girth: number, sag: number): void {
    const { legs } = this.gesture;
    const up = new Vector3(0, 1, 0).applyQuaternion(this.rotation);
    const heights = legs.map(({ hip }) => vector(hip).sub(this.body.position).dot(up));
    const length =
      (1.06 * heights.reduce((sum, height) => sum + height)) / legs.length / this.gesture.upright -
      sag -
      0.58 * girth;
    legs.forEach(({ hip, sole, normal }, index) => {
      const foot = vector(normal)
        .multiplyScalar(0.58 * girth)
        .add(sole);
      this.leg(
        vector(hip).addScaledVector(up, -sag),
        foot,
        length,
        girth,
        index < Math.max(2, legs.length / 2) ? 1 : -1,
      );
    });
  }

  person(): void {
    const { shapes, height, pace, gesture } = this;
    const size = this.body.height;
    const girth = Math.min(0.55 * this.body.radius, 0.11 * size);
    const [skull, hip, bow] = [
      0.08 * size,
      0.48 * height,
      0.05 * size * pace + 0.3 * (size - height),
    ];
    const chest = height - 2 * skull - girth;
    shapes.limb(
      this.tint,
      this.at(0, hip + girth / 2, 0),
      this.at(0, chest, bow),
      0.85 * girth,
      girth,
    );
    shapes.ball(SKIN, this.at(0, height - skull, 1.3 * bow), skull);
    shapes.ball(DARK, this.at(0, height - 0.85 * skull, 1.3 * bow - 0.2 * skull), skull);
    if (gesture.legs.length) this.plannedLegs(0.52 * girth, 0);
    for (const side of SIDES) {
      if (!gesture.legs.length)
        this.swingingLeg((side * girth) / 2, hip, 0, 0.52 * girth, side / 4, 1);
      const swing = -0.13 * size * pace * Math.cos(TURN * (gesture.phase + side / 4));
      const arm = (drop: number, ahead: number) =>
        this.at(1.25 * side * girth, chest + 0.3 * girth - drop * size, bow + ahead);
      shapes.limb(this.tint, arm(0, 0), arm(0.15, swing), 0.36 * girth, 0.3 * girth);
      shapes.limb(
        SKIN,
        arm(0.15, swing),
        arm(0.3 - 0.12 * pace, 1.3 * swing + 0.12 * size * pace),
        0.26 * girth,
      );
    }
  }

  animal(): void {
    const { shapes, height, pace, gesture, tint } = this;
    const { length, radius } = this.body;
    const girth = Math.min(0.75 * radius, 0.19 * this.body.height, 0.2 * length);
    const back =
      Math.max(0.6 * height, girth) + 0.08 * girth * pace * Math.sin(TURN * gesture.phase);
    const [rump, belly, chest] = [-0.28, -0.07, 0.15].map((share) =>
      this.at(0, back, share * length),
    ) as [Vector3, Vector3, Vector3];
    shapes.limb(tint, rump, belly, girth, 0.92 * girth);
    shapes.limb(tint, belly, chest, 0.92 * girth, girth);
    this.head(chest, girth);
    const dock = this.at(0, back + (0.3 + 0.4 * pace) * girth, -0.28 * length - 1.3 * girth);
    shapes.limb(
      DARK,
      this.at(0, back + 0.7 * girth, -0.28 * length - 0.5 * girth),
      dock,
      0.1 * girth,
      0.2 * girth,
    );
    shapes.limb(
      DARK,
      dock,
      this.at(0, back - lerp(1.3, -0.1, pace) * girth, -0.28 * length - (1.5 + pace) * girth),
      0.2 * girth,
      0.07 * girth,
    );
    if (gesture.legs.length) return this.plannedLegs(0.42 * girth, 0.1 * height);
    // In a trot the diagonal legs go together. In a gallop the hind pair does, then the front.
    const gallop = clamp(gesture.speed / height / 1.3 - 1, 0, 1);
    [0, 0.5, 0.5, 1].forEach((trot, index) => {
      const front = index > 1;
      const offset = lerp(trot, (index % 2) * 0.15 + +front / 2, gallop);
      this.swingingLeg(
        0.55 * SIDES[index % 2]! * girth,
        back - 0.2 * girth,
        (front ? 0.16 : -0.29) * length,
        0.42 * girth,
        offset,
        front ? 1 : -1,
      );
    });
  }

  private head(chest: Vector3, girth: number): void {
    const { shapes, tint } = this;
    const poll = (right: number, up: number, ahead: number) =>
      this.at(
        right * girth,
        this.height + (up - 0.4) * girth,
        0.35 * this.body.length + ahead * girth,
      );
    shapes.limb(tint, chest, poll(0, 0, 0), 0.8 * girth, 0.43 * girth);
    shapes.limb(tint, poll(0, 0, 0), poll(0, -0.6, 1), 0.44 * girth, 0.25 * girth);
    shapes.limb(
      DARK,
      poll(0, 0.5, -0.6)
        .sub(poll(0, 0, 0))
        .add(chest),
      poll(0, 0.2, -0.28),
      0.18 * girth,
    );
    for (const side of SIDES) {
      shapes.ball(DARK, poll(0.36 * side, 0, 0.22), 0.07 * girth);
      shapes.limb(
        this.shade,
        poll(0.22 * side, 0.3, 0),
        poll(0.3 * side, 0.75, 0),
        0.12 * girth,
        0.03 * girth,
      );
    }
  }

  /** A distant body has no limbs. */
  lump(upright: boolean): void {
    const { height, length, radius } = this.body;
    const girth = 0.7 * radius;
    const from = upright ? this.at(0, girth, 0) : this.at(0, 0.55 * height, -0.3 * length);
    const to = upright ? this.at(0, height - girth, 0) : this.at(0, 0.65 * height, 0.3 * length);
    this.shapes.limb(this.tint, from, to, girth);
  }

  cart(): void {
    const { shapes, height, rotation } = this;
    const { length, radius } = this.body;
    const wheel = Math.min(0.28 * height, 0.2 * length);
    shapes.box(
      this.tint,
      this.at(0, 0.45 * height, 0),
      rotation,
      new Vector3(1.7 * radius, 0.4 * height, length),
    );
    shapes.box(
      this.shade,
      this.at(0, 0.82 * height, 0.22 * length),
      rotation,
      new Vector3(1.5 * radius, 0.36 * height, 0.3 * length),
    );
    const [cos, sin] = [Math.cos, Math.sin].map(
      (wave) => 0.6 * wheel * wave(-TURN * this.gesture.phase),
    ) as [number, number];
    for (const side of SIDES) {
      for (const axle of [-0.3 * length, 0.3 * length]) {
        shapes.rod(
          DARK,
          this.at(0.75 * side * radius, wheel, axle),
          this.at(side * radius, wheel, axle),
          wheel,
        );
        shapes.limb(
          SKIN,
          this.at(side * radius, wheel - sin, axle - cos),
          this.at(side * radius, wheel + sin, axle + cos),
          wheel / 9,
        );
      }
    }
  }
}

const STILL: Gesture = {
  speed: 0,
  phase: 0,
  lean: 0,
  bend: 0,
  upright: 1,
  wheeled: false,
  legs: [],
};

export class Figures extends Shapes {
  constructor() {
    super(tapered(new MeshStandardMaterial({ roughness: 0.65 })), 12);
  }

  update(bodies: Body[]): void {
    this.empty();
    for (const body of bodies) {
      if (body.skin) continue;
      const { gesture = STILL, length, radius } = body;
      const figure = new Figure(this, body, gesture);
      const upright = length <= 2 * radius && gesture.legs.length <= 2;
      if (!body.gesture) figure.lump(upright);
      else if (upright) figure.person();
      else if (gesture.wheeled && !gesture.legs.length) figure.cart();
      else figure.animal();
    }
  }
}
