import { Camera } from "./camera.js";
import { refuseOthers } from "./error.js";
import { defineCodecs } from "./ffi/codecs.js";
import { Memory } from "./ffi/memory.js";
import { listed, Session } from "./ffi/session.js";
import createRuntime from "./generated/runtime.cjs";
import type { CameraSettings, Preset, Settings } from "./generated/settings.js";
import { handleCodec } from "./handle.js";
import { openWorld, type WorldOptions } from "./hosting.js";
import { Mover } from "./mover.js";
import { type CurveOptions, Path, type PolylineOptions } from "./path.js";
import { Field, Link, Volume } from "./regions.js";
import { Solid } from "./solid.js";
import { frameCodec, vecCodec } from "./space.js";
import { Surface } from "./surface.js";
import { getSetting, makeTuning, type Setting, type Tuning, tuningCodec } from "./tuning.js";
import { valueCodec } from "./value.js";
import { compile, type WasmSource } from "./wasm.js";
import { World } from "./world.js";

/** One instance of the WebAssembly. It can hold any number of worlds. */
export class Lope {
  readonly version: string;
  readonly presets: readonly Preset[];
  /** The names of keys, buttons and axes in `world.bindings`. */
  readonly controls: readonly string[];
  readonly settings: readonly Setting[];
  readonly cameraSettings: readonly (Setting & { name: keyof CameraSettings; default: number })[];
  readonly #session: Session;

  /** @internal */
  constructor(memory: Memory) {
    const { c } = (this.#session = new Session(memory));
    this.version = c.lope_version() as string;
    this.presets = listed(c.lope_preset_at) as Preset[];
    this.controls = listed(c.lope_control_at);
    this.settings = listed(c.lope_setting_at) as Setting[];
    this.cameraSettings = listed(c.lope_camera_setting_at).map((row) => ({
      ...(row as Setting & { name: keyof CameraSettings }),
      default: c.lope_camera_setting_default(row.name),
    }));
  }

  /** The caller must `destroy` it: the garbage collector cannot see into WebAssembly. */
  createWorld(options: WorldOptions = {}): World {
    return new World(...openWorld(this.#session.memory, options));
  }

  /** Checks a tuning, and gives the value of every setting in it. */
  tuning(tuning?: Tuning): Required<Settings> {
    const session = this.#session;
    return session.using((scope) => {
      const made = makeTuning(session, scope, tuning);
      session.c.lope_tuning_check(made);
      const entries = this.settings.map(({ name }) => [name, getSetting(session, made, name)]);
      return Object.fromEntries(entries);
    });
  }

  #polyline({ points, smooth, up = [0, 1, 0], ...others }: PolylineOptions): number {
    const { c } = this.#session;
    refuseOthers(others);
    return smooth
      ? c.lope_path_smooth(points, up, undefined)
      : c.lope_path_through(points, undefined);
  }

  path(options: CurveOptions | PolylineOptions): Path {
    const session = this.#session;
    const at = "points" in options ? this.#polyline(options) : session.c.lope_path_create(options);
    return Path.take(session, at);
  }

  loadPath(bytes: Uint8Array): Path {
    return Path.take(this.#session, this.#session.c.lope_path_load(bytes, undefined));
  }

  /** What all its worlds hold of the WebAssembly's memory. */
  get bytesInUse(): number {
    const { runtime } = this.#session.memory;
    const UORDBLKS = 7; // among the 10 counts of C's mallinfo
    return this.#session.filled(Uint32Array, 10, ({ at }) => runtime._mallinfo(at))[UORDBLKS];
  }
}

function defineForms(): void {
  defineCodecs({
    lope_vec: vecCodec,
    lope_frame: frameCodec(),
    lope_value: valueCodec(),
    "lope_path*": Path.codec(),
    "lope_tuning*": tuningCodec(),
    lope_mover: handleCodec(Mover, "a mover"),
    lope_solid: handleCodec(Solid, "a solid"),
    lope_volume: handleCodec(Volume, "a volume"),
    lope_link: handleCodec(Link, "a link"),
    lope_field: handleCodec(Field, "a field"),
    lope_camera: handleCodec(Camera, "a camera"),
    lope_surface: handleCodec(Surface, "a surface"),
  });
}

/** Loads the WebAssembly. Each call makes an instance with a memory of its own. */
export async function load({ wasm, ...others }: { wasm?: WasmSource } = {}): Promise<Lope> {
  refuseOthers(others);
  defineForms();
  const module = await compile(wasm);
  return new Promise((resolve, reject) => {
    createRuntime({
      instantiateWasm: (imports, done) =>
        WebAssembly.instantiate(module, imports).then(done, reject),
    })
      .then((runtime) => resolve(new Lope(new Memory(runtime))))
      .catch(reject);
  });
}
