import {
  MathUtils,
  Matrix4,
  PerspectiveCamera,
  Scene,
  Vector3,
  type Vector3Like,
  WebGLRenderer,
} from "three";
import type { Frame, Input } from "../simulation/protocol.ts";
import { Figures } from "./figures.ts";
import { vector } from "./instances.ts";
import { Level } from "./level.ts";
import { Marks } from "./marks.ts";
import { Skins } from "./skins.ts";
import { Sky } from "./sky.ts";

const FIELD_OF_VIEW = 55; // degrees, from top to bottom of a wide view
const NARROWEST = 1.3; // a view that is narrower than this shape shows more above and below
const WIDEST_FIELD = 85;

/** The 3D picture of a frame. */
export class View {
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera();
  private readonly scene = new Scene();
  private readonly sky = new Sky();
  private readonly level = new Level();
  private readonly skins: Skins;
  private readonly figures = new Figures();
  private readonly marks = new Marks();

  /** `redraw` asks for a frame, also while the world is paused. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    redraw: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.skins = new Skins(redraw);
    this.scene.fog = this.sky.fog;
    this.scene.add(this.sky, this.level, this.skins, this.figures, this.marks);
    new ResizeObserver(redraw).observe(canvas);
    canvas.addEventListener("webglcontextrestored", redraw);
  }

  /** Call it before the first frame of a run. */
  reset(): void {
    this.sky.reset();
    this.marks.forget();
  }

  draw(frame: Frame): void {
    this.fit();
    this.aim(frame.camera);
    this.level.update(frame);
    this.skins.update(frame);
    this.figures.update(frame.bodies);
    this.marks.update(frame);
    this.renderer.render(this.scene, this.camera);
  }

  private fit(): void {
    const { canvas, camera } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.max(1, Math.round(size * Math.min(devicePixelRatio, 2))),
    ) as [number, number];
    if (canvas.width !== width || canvas.height !== height)
      this.renderer.setSize(width, height, false);
    this.sky.fit(Math.max(width, height));
    camera.aspect = width / height;
    const slope =
      Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) * Math.max(1, NARROWEST / camera.aspect);
    camera.fov = Math.min(WIDEST_FIELD, 2 * MathUtils.radToDeg(Math.atan(slope)));
  }

  private aim({ eye, look, axes, arm }: Frame["camera"]): void {
    const { camera } = this;
    const [right, back] = [vector(axes.right), vector(look).negate()];
    camera.position.copy(eye);
    camera.quaternion.setFromRotationMatrix(
      new Matrix4().makeBasis(right, back.clone().cross(right), back),
    );
    camera.near = 0.02 * Math.max(arm, 1);
    camera.far = Math.max(1000, 100 * arm);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.sky.update(
      camera.position,
      vector(axes.up),
      back.multiplyScalar(-arm).add(eye),
      camera.far,
    );
  }

  /** The ray through a point of the canvas, which is given in shares of its width and height. */
  ray(x: number, y: number): Input["click"] {
    const from = this.camera.position.clone();
    const way = new Vector3(2 * x - 1, 1 - 2 * y, 0.5).unproject(this.camera).sub(from);
    return { from, to: way.setLength(this.camera.far).add(from) };
  }

  /** The reverse: where a point shows, if it does. */
  project(point: Vector3Like): { x: number; y: number } | undefined {
    const { x, y, z } = vector(point).project(this.camera);
    return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1
      ? { x: (x + 1) / 2, y: (1 - y) / 2 }
      : undefined;
  }
}
