import type { CameraSettings } from "./generated/settings.js";
import { Handle } from "./handle.js";
import type { Mover } from "./mover.js";
import type { Frame, Vec, VecLike } from "./space.js";
import { numberSettings } from "./tuning.js";

export interface CameraOptions {
  target?: Mover;
  /** A file of camera settings, which is kept up to date across reloads. */
  tuning?: string;
  /** On top of the file's. */
  settings?: CameraSettings;
  /** What it follows while it has no target. */
  position?: VecLike;
  up?: VecLike;
  facing?: VecLike;
}

/** A follow camera for any gravity. After an advance, its view is between the last two ticks. */
export class Camera extends Handle {
  /** @internal */
  protected exists(): boolean {
    return this.c.lope_camera_valid(this);
  }

  remove(): void {
    this.c.lope_camera_remove(this);
  }

  get position(): Vec {
    return this.c.lope_camera_position(this.live);
  }

  /** A unit direction. */
  get look(): Vec {
    return this.c.lope_camera_look(this.live);
  }

  /** The target's up, with the camera's own yaw. */
  get frame(): Frame {
    return this.c.lope_camera_frame(this.live);
  }

  get pitch(): number {
    return this.c.lope_camera_pitch(this.live);
  }

  /** From world to view space, by columns. */
  get viewMatrix(): Float64Array {
    return this.session.filled(Float64Array, 16, (at) =>
      this.c.lope_camera_view_matrix(this.live, at),
    );
  }

  get target(): Mover | undefined {
    return this.c.lope_camera_target(this.live);
  }

  set target(target: Mover | undefined) {
    this.c.lope_camera_set_target(this, target);
  }

  get(key: keyof CameraSettings): number {
    return this.c.lope_camera_get(this, key);
  }

  /** All of the settings, or none. */
  set(settings: CameraSettings): void {
    const { keys, values } = numberSettings(settings, "settings");
    this.c.lope_camera_set(this, { keys, values });
    // So that they also hold across a reload of its file.
    keys.forEach((key, index) => this.c.lope_script_set_camera(this, key, values[index]));
  }

  /** Gives a setting the file's value again, or the default. */
  unset(key: keyof CameraSettings): void {
    this.c.lope_script_unset_camera(this, key);
  }

  /** Turns the view left and up by so many degrees. */
  orbit(yaw: number, pitch: number): void {
    this.c.lope_camera_orbit(this, yaw, pitch);
  }

  /** Converts a stick to a direction for `mover.move`. */
  input(right: number, forward: number): Vec {
    return this.c.lope_camera_input(this.live, right, forward);
  }

  /** Drops the target, and follows these feet in the next step. */
  follow(position: VecLike, up?: VecLike): void {
    this.c.lope_camera_follow(this, position, up);
  }

  /** Snaps to where it would settle. */
  cut(): void {
    this.c.lope_camera_cut(this);
  }
}
