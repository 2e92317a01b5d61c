export { Behaviour } from "./behaviour.js";
export { Camera, type CameraOptions } from "./camera.js";
export type { Inputs, Poses } from "./columns.js";
export { type ErrorCode, LopeError } from "./error.js";
export type { EventDetails, LopeEvent } from "./events.js";
export type { CameraSettings, Factors, Preset, Settings } from "./generated/settings.js";
export type { Part, Shape, SolidGeometry } from "./geometry.js";
export type {
  Caller,
  FileContent,
  Files,
  HostFunction,
  LogLevel,
  WorldOptions,
} from "./hosting.js";
export { load, Lope } from "./lope.js";
export type { Joint, Model, RigKeys, Skin, SkinPart } from "./model.js";
export {
  type FlockOptions,
  type FlockUrge,
  Mover,
  type MoverOptions,
  type RoleOptions,
} from "./mover.js";
export type {
  Leg,
  Mode,
  NetworkFacts,
  OrderName,
  ProbeOptions,
  Role,
  SteeringFacts,
} from "./mover_facts.js";
export type { FollowOptions, GoToOptions, KeepWithOptions, OrderOptions, Step } from "./orders.js";
export { type CurveOptions, Path, type PathSample, type PolylineOptions } from "./path.js";
export {
  Field,
  type FieldDef,
  type Given,
  Link,
  type LinkDef,
  Volume,
  type VolumeDef,
} from "./regions.js";
export {
  type HeightFieldOptions,
  type Hit,
  type Materials,
  type MeshOptions,
  type Placement,
  Solid,
  type SolidOptions,
  type Sweep,
  type Triangles,
} from "./solid.js";
export type { Bounds, Frame, FrameLike, Place, Points, Pose, Quat, Vec, VecLike } from "./space.js";
export {
  type Crossing,
  type Region,
  type Route,
  type RouteOptions,
  Surface,
  type SurfaceFacts,
  type SurfaceOptions,
  type Tile,
} from "./surface.js";
export type { Costs, Footfalls, Gait, Setting, Tuning } from "./tuning.js";
export type { Value, ValueLike } from "./value.js";
export {
  type Binding,
  type Drawing,
  type FileKind,
  type Plot,
  type Stats,
  World,
} from "./world.js";
export { compile, type WasmSource } from "./wasm.js";
