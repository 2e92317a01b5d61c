---@meta _
-- Worlds, and their solids, volumes and gravity fields.

---@class lope.World
---@field time number simulated seconds
---@field replaying boolean in a callback: its tick is being run again, after a correction
---@field tick_rate number ticks a second in `advance`
---@field level string? the level's name in a saved game
---@field gravity lope.Vec where no field reaches
---@field valid boolean false once it is closed
local World = {}

---@class lope.WorldOptions
---@field gravity? lope.VecLike default { 0, -9.81, 0 }
---@field tick_rate? number default 60
---@field seed? integer of the movers' random streams
---@field level? string the level's name in a saved game; default the name of the first scene file
---@field threads? integer
---@field watch? boolean reloads changed files by itself
---@field route_budget? number steps of route planning in a tick; default 15 a mover, at least 1,500
---@field [string] lope.NoSuchKey

---An empty world: it has no floor.
---@param options? lope.WorldOptions
---@return lope.World
function lope.world(options) end

---Runs one tick.
---@param dt number cut to 0.25 s
function World:step(dt) end

---Runs as many fixed ticks as are due.
---@param elapsed number
function World:advance(elapsed) end

---@class lope.Solid
---@field valid boolean false once it is removed
---@field id integer
---@field name string?
---@field material string? its own, which is also that of its triangles or cells that name none
---@field layers integer
---@field triangle_count integer 0 unless it is a mesh or a height field
---@field position lope.Vec its centre, a plane's point, or a mesh's or height field's `position`
---@field frame lope.Frame a copy
---@field velocity lope.Vec in the last tick
---@field dynamic boolean movers raise `push` events for it
local Solid = {}

---Makes the solid a platform, which gets there during the next tick, carrying and pushing movers.
---@param position lope.VecLike
---@param frame? lope.Frame else it keeps its rotation
function Solid:move_to(position, frame) end

function Solid:remove() end

---@class lope.PlaneOptions
---@field point? lope.VecLike default the origin
---@field normal? lope.VecLike default against gravity
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---Everything behind the plane is solid.
---@param options? lope.PlaneOptions
---@return lope.Solid
function World:add_plane(options) end

---@class lope.BoxOptions
---@field center? lope.VecLike
---@field size lope.VecLike the full extent
---@field frame? lope.Frame
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.BoxOptions
---@return lope.Solid
function World:add_box(options) end

---@class lope.SphereOptions
---@field center? lope.VecLike
---@field radius number
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.SphereOptions
---@return lope.Solid
function World:add_sphere(options) end

---@class lope.CapsuleOptions
---@field from lope.VecLike
---@field to lope.VecLike
---@field radius number
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.CapsuleOptions
---@return lope.Solid
function World:add_capsule(options) end

---@class lope.HullOptions
---@field points lope.VecLike[] turned by `frame`, then moved to `position`
---@field position? lope.VecLike
---@field frame? lope.Frame
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---The convex hull of the points, which is solid throughout.
---@param options lope.HullOptions
---@return lope.Solid
function World:add_hull(options) end

---@class lope.HeightFieldOptions
---@field heights number[][]|number[] a list of rows, or with `columns` one flat list
---@field columns? integer the length of a row, which runs along x
---@field spacing? number|number[]|{ x: number, z: number } between samples; default 1
---@field materials? (string|false)[][]|(string|false)[] of its cells: rows, or one flat list
---@field position? lope.VecLike of the first sample, at height 0
---@field frame? lope.Frame
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.HeightFieldOptions
---@return lope.Solid
function World:add_height_field(options) end

---@class lope.MeshOptions
---@field file? string OBJ, glTF or GLB, beside the file that names it
---@field vertices? lope.VecLike[] with `triangles`, instead of `file`
---@field triangles? integer[][] index triples, from 1
---@field materials? (string|false)[] one for each of `triangles`; false leaves `material`
---@field scale? number|lope.VecLike applied first, then `frame`, then `position`
---@field frame? lope.Frame
---@field position? lope.VecLike
---@field material? string
---@field layers? integer collision layers, as a sum of 1, 2, 4 and so on; default 1
---@field dynamic? boolean movers raise `push` events for it
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.MeshOptions
---@return lope.Solid
function World:add_mesh(options) end

---Water, wind or a trigger.
---@class lope.Volume
---@field valid boolean false once it is removed
---@field name string?
---@field center lope.Vec
---@field size lope.Vec
---@field frame lope.Frame a copy
---@field water boolean
---@field flow lope.Vec
---@field material string?
local Volume = {}

function Volume:remove() end

---@class lope.VolumeOptions
---@field center? lope.VecLike
---@field size lope.VecLike the full extent
---@field frame? lope.Frame
---@field water? boolean
---@field flow? lope.VecLike the velocity of the water or the air
---@field material? string of whatever is underfoot in it
---@field name? string
---@field [string] lope.NoSuchKey

---@param options lope.VolumeOptions
---@return lope.Volume
function World:add_volume(options) end

---@return lope.Volume[] volumes oldest first
function World:volumes() end

---@class lope.MoverOptions
---@field tuning? lope.Tuning default "biped"
---@field position? lope.VecLike of its feet
---@field facing? lope.VecLike
---@field velocity? lope.VecLike
---@field name? string
---@field [string] lope.NoSuchKey

---@param options? lope.MoverOptions
---@return lope.Mover
function World:add_mover(options) end

---@param name string
---@return lope.Mover? mover the oldest of that name
function World:find(name) end

---@return lope.Mover[] movers oldest first
function World:movers() end

---@param point lope.VecLike
---@param radius number
---@return lope.Mover[] movers nearest first
function World:movers_near(point, radius) end

---@param point lope.VecLike
---@return lope.Vec
function World:gravity_at(point) end

---Gives the world a behaviour of its own. A plain function is its `update`.
---@param behaviour string|lope.WorldBehaviour|lope.WorldUpdate
---@param params? table
---@param name? string by default the behaviour's, with a number if that is taken
---@return string name
function World:on_tick(behaviour, params, name) end

---@return string[] names of the world's own behaviours, in the order that they run
function World:behaviours() end

---@param behaviour string
function World:remove_behaviour(behaviour) end

---@param behaviour string
---@return table state
---@return string? name of its present state
function World:state(behaviour) end

---Whether an error has paused one of the world's behaviours.
---@param behaviour string
---@return boolean
function World:paused(behaviour) end

---@param behaviour string
function World:resume(behaviour) end

---@class lope.Hit
---@field position lope.Vec
---@field normal lope.Vec
---@field distance number
---@field solid lope.Solid
---@field material string?

---@class lope.RayOptions
---@field collides_with? integer the layers that it meets; default all
---@field [string] lope.NoSuchKey

---The first solid between two points.
---@param from lope.VecLike
---@param to lope.VecLike
---@param options? lope.RayOptions
---@return lope.Hit?
function World:raycast(from, to, options) end

---@class lope.SweepOptions
---@field collides_with? integer the layers that it meets; default all
---@field from lope.VecLike where the ball's centre starts
---@field to lope.VecLike
---@field radius number
---@field [string] lope.NoSuchKey

---@class lope.SweepHit: lope.Hit
---@field center lope.Vec of the ball, where it stopped
---@field depth number by which the ball overlaps the solid at its start; else 0

---The first solid that a ball meets. One that starts in a solid hits it at a distance of 0.
---@param options lope.SweepOptions
---@return lope.SweepHit?
function World:sweep(options) end

---@return lope.Event[] events those of the last step or advance
function World:events() end

---A key, a mouse button, or a gamepad's button or axis. With "-" in front it counts negatively.
---@alias lope.Control string|"space"|"enter"|"shift"|"ctrl"|"mouse_left"|"mouse_right"|"pad_a"

---Asks the host to feed these controls to named input, as in `{ bark = { "e", "pad_y" } }`.
---@param bindings table<string, lope.Control|lope.Control[]|false> `false` undoes a binding
function World:bind(bindings) end

---@return table<string, lope.Control[]> bindings by the input's name
function World:bindings() end

---For the host: keeps what `lope.draw` and `lope.plot` give. Call it before the scene runs.
---@param keep? boolean default true
function World:keep_drawings(keep) end

---@return lope.Drawing[] drawings what to show now
function World:drawings() end

---@return lope.Plot[] values from every tick of the last step or advance
function World:plots() end

---@class lope.Stats
---@field movers integer
---@field solids integer
---@field triangles integer
---@field volumes integer
---@field ticks integer so far, like all below
---@field cut_steps integer steps that were cut to 0.25 s
---@field gathers integer times that a mover asked for the shapes round it
---@field bad_shapes integer shapes from the host that were left out
---@field solid_changes integer times that a solid was added, removed, replaced or first moved
---@field networked integer now: movers that are predicted, remote, or driven by a client
---@field routes integer that have been planned for movers
---@field navigation_steps integer of building, repair and planning, as `route_budget` counts them
---@field solver_limits integer times that a solver stopped at its bound

---@return lope.Stats
function World:stats() end

---Reads changed files again.
---@return integer taken
---@return string[] messages one for each file that was refused
function World:reload() end

---@param file string which returns `function(world)`
function World:run_scene(file) end

function World:close() end

-- Snapshots. None of these is allowed from a callback.

---Returns a snapshot of all that changes, behaviours' state included.
---@return string bytes
function World:save() end

---@class lope.RestoreOptions
---@field exact? boolean refuses any difference, and names the first; for rollback and replay
---@field [string] lope.NoSuchKey

---Opens a snapshot of this level, even after an edit. Bad bytes raise an error and change nothing.
---@param bytes string from `save`
---@param options? lope.RestoreOptions
---@return string[] messages one for each difference; none if the restore was exact
function World:restore(bytes, options) end

---@return integer hash equal for equal states, on every machine
function World:hash() end

-- Gravity

---@alias lope.FieldKind "sphere"|"line"|"box"|"uniform"|"solid"

---A gravity field.
---@class lope.Field
---@field valid boolean false once it is removed
---@field name string?
---@field kind lope.FieldKind
---@field center lope.Vec a line's is its middle, and a solid's its position
---@field solid lope.Solid? for the kind "solid"
---@field strength number
local Field = {}

---@class lope.FieldOptions
---@field kind? lope.FieldKind needed by `add_gravity`
---@field strength? number default 9.81; negative pushes out
---@field priority? number the highest wins; default 0
---@field range? number from its centre, line, box or solid
---@field fade? number over this last part of `range`, the field blends into the next
---@field radius? number sphere, line: of the ground, from which "nearest" is measured
---@field center? lope.VecLike sphere, box, uniform
---@field from? lope.VecLike line: needed
---@field to? lope.VecLike line: needed
---@field size? lope.VecLike box: needed; uniform: else it is everywhere
---@field frame? lope.Frame box, uniform
---@field direction? lope.VecLike uniform: needed
---@field solid? lope.Solid solid: needed
---@field [string] lope.NoSuchKey

---Changes the keys that are given, all or none.
---@param changes lope.FieldOptions
function Field:set(changes) end

---Moves the field at once. Its box, line and direction turn with its frame.
---@param center lope.VecLike
---@param frame? lope.Frame else it keeps its rotation
function Field:move_to(center, frame) end

function Field:remove() end

---@class lope.GravityOptions: lope.FieldOptions
---@field name? string a saved game finds the object by this name
---@field [string] lope.NoSuchKey

---@param options lope.GravityOptions
---@return lope.Field
function World:add_gravity(options) end

---@return lope.Field[] fields oldest first
function World:fields() end

---@param gravity lope.VecLike which holds where no field reaches
function World:set_gravity(gravity) end

-- Cameras

---The camera starts behind its target.
---@param options? lope.CameraOptions
---@return lope.Camera
function World:add_camera(options) end

---@return lope.Camera[] cameras oldest first
function World:cameras() end
