import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { Y } from "./instances.ts";

const HORIZON = new Color(0xdce9f2);
const ZENITH = new Color(0x5b97e0);
const TOWARD_SUN = new Vector3(-0.35, 0.8, 0.5).normalize();
const TOWARD_FILL = new Vector3(0.7, 0.6, 0.3);

function makeDome(): Mesh {
  const geometry = new SphereGeometry(1, 16, 64);
  const corners = geometry.getAttribute("position");
  const colours = new Float32Array(3 * corners.count);
  for (let i = 0; i < corners.count; i++) {
    const y = corners.getY(i);
    HORIZON.clone()
      .lerp(ZENITH, 1 - Math.exp(y > 0 ? -4.5 * y : 1.5 * y))
      .toArray(colours, 3 * i);
  }
  geometry.setAttribute("color", new BufferAttribute(colours, 3));
  const dome = new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthWrite: false }),
  );
  dome.renderOrder = -1;
  return dome;
}

/** The sky, the haze and the light. They turn with the camera's up, so no side of a planet is dark. */
export class Sky extends Group {
  readonly fog = new Fog(HORIZON);
  private readonly dome = makeDome();
  private readonly ambient = new HemisphereLight(0xe4eeff, 0x9a9078, 1.4);
  /** It casts no shadow, and gives shape to what the sun does not reach. */
  private readonly fill = new DirectionalLight(0xffffff, 0.55);
  private readonly sun = new DirectionalLight(0xfff2dc, 1.8);

  constructor() {
    super();
    this.sun.castShadow = true;
    this.sun.shadow.radius = 2;
    this.add(this.dome, this.ambient, this.fill, this.sun, this.sun.target);
  }

  /** A small picture needs no large map of shadows. */
  fit(pixels: number): void {
    const { shadow } = this.sun;
    const size = MathUtils.clamp(MathUtils.ceilPowerOfTwo(1.5 * pixels), 256, 2048);
    if (shadow.mapSize.x === size) return;
    shadow.mapSize.setScalar(size);
    shadow.dispose();
    shadow.map = null;
  }

  reset(): void {
    this.dome.quaternion.identity();
  }

  /** Shadows are cast round `focus`, and `far` is the distance of the camera's far plane. */
  update(eye: Vector3, up: Vector3, focus: Vector3, far: number): void {
    const { dome, sun } = this;
    const lastUp = Y.clone().applyQuaternion(dome.quaternion);
    dome.quaternion.premultiply(new Quaternion().setFromUnitVectors(lastUp, up)).normalize();
    dome.position.copy(eye);
    dome.scale.setScalar(0.95 * far);
    this.ambient.position.copy(up);
    this.fill.position.copy(TOWARD_FILL).applyQuaternion(dome.quaternion);
    this.fog.near = far / 40;
    this.fog.far = far / 3;

    const reach = 8 + 2 * eye.distanceTo(focus);
    const { camera, mapSize } = sun.shadow;
    const texel = (2 * reach) / mapSize.x;
    Object.assign(camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 4 * reach,
    });
    camera.updateProjectionMatrix();
    sun.shadow.normalBias = 2 * texel;
    sun.shadow.bias = -0.0003;
    // The map moves by whole texels, or the edges of shadows would crawl.
    const snapped = focus.clone().applyQuaternion(camera.quaternion.clone().invert());
    sun.target.position.copy(
      snapped.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(camera.quaternion),
    );
    sun.position
      .copy(TOWARD_SUN)
      .applyQuaternion(dome.quaternion)
      .multiplyScalar(2 * reach)
      .add(sun.target.position);
  }
}
