---@meta lope
-- Lope's Lua API, for editors that use lua-language-server. Add this folder to `workspace.library`.
-- Units are metres, seconds, kilograms and degrees. Local +x is right, +y up and -z forward.

---Scenes, tunings and behaviours are given it. Elsewhere: `local lope = require "lope"`.
---@class lope
---@field version string
lope = {}

-- Vectors

---An immutable vector or point.
---@class lope.Vec
---@field x number
---@field y number
---@field z number
---@operator add(lope.VecLike): lope.Vec
---@operator sub(lope.VecLike): lope.Vec
---@operator mul(number): lope.Vec
---@operator div(number): lope.Vec
---@operator unm: lope.Vec
local Vec = {}

---@alias lope.VecLike lope.Vec|number[]|{ x: number, y: number, z: number }

---@param x number
---@param y number
---@param z number
---@return lope.Vec
---@overload fun(v?: lope.VecLike): lope.Vec
function lope.vec(x, y, z) end

---@return number
function Vec:length() end

---@return lope.Vec
function Vec:unit() end

---@param v lope.VecLike
---@return number
function Vec:dot(v) end

---@param v lope.VecLike
---@return lope.Vec
function Vec:cross(v) end

---@param v lope.VecLike
---@return number
function Vec:distance(v) end

---@param v lope.VecLike
---@param t number 0 gives this vector, and 1 gives `v`
---@return lope.Vec
function Vec:lerp(v, t) end

---@param axis lope.VecLike
---@param degrees number
---@return lope.Vec
function Vec:rotate(axis, degrees) end

---@return number x, number y, number z
function Vec:unpack() end

-- Frames

---An up and a heading. A mover's is read-only, and so is a camera's.
---@class lope.Frame
---@field up lope.Vec
---@field forward lope.Vec
---@field right lope.Vec
local Frame = {}

---@param options? { up?: lope.VecLike, forward?: lope.VecLike }
---@return lope.Frame
function lope.frame(options) end

---The rotation from local to world.
---@return number x, number y, number z, number w
function Frame:quat() end

---@return lope.Frame
function Frame:copy() end

---Carries the frame to a new up by the shortest rotation.
---@param up lope.VecLike
function Frame:set_up(up) end

---@param degrees number about up; positive is left
function Frame:turn(degrees) end

---@param direction lope.VecLike
---@return number degrees the turn that would face it, in (-180, 180]
function Frame:yaw_to(direction) end

---@param v lope.VecLike
---@return lope.Vec
function Frame:to_local(v) end

---@param v lope.VecLike
---@return lope.Vec
function Frame:to_world(v) end

---The part of `v` along the floor.
---@param v lope.VecLike
---@return lope.Vec
function Frame:flatten(v) end

---@param v lope.VecLike
---@return number
function Frame:along_up(v) end

-- Paths

---An immutable curve of lines and arcs.
---@class lope.Path
---@field length number
local Path = {}

---@class lope.PathOptions
---@field from? lope.VecLike
---@field facing? lope.VecLike at `from`
---@field to lope.VecLike
---@field radius number of its tightest turn
---@field arrive_facing? lope.VecLike else it is free
---@field via? lope.VecLike[] passed in order
---@field reverse? boolean it may back up
---@field up? lope.VecLike it lies in the plane through `from` square to this

---The shortest curve for a turning radius, or straight lines through `points`.
---@param options lope.PathOptions|{ points: lope.VecLike[] }
---@return lope.Path
function lope.path(options) end

---@param distance number from its start
---@return lope.Vec position
---@return lope.Vec facing
---@return number curvature 1/m; left is positive
---@return boolean backing
function Path:at(distance) end

---The fewest chords within `tolerance` (0.02 m) that each span at most `max_turn` (10 degrees).
---@param options? { tolerance?: number, max_turn?: number }
---@return lope.Vec[]
function Path:waypoints(options) end

-- Tunings

---A preset's name, a tuning file, or a table of settings with an optional `base` and `behaviours`.
---@alias lope.Tuning "biped"|"quadruped"|"cart"|string|table<string, any>

---@class lope.Setting
---@field name string
---@field unit string
---@field meaning string
---@field kind "number"|"boolean"|"gaits"
---@field min number?
---@field max number?
---@field presets table<string, any> its value in each

---Every setting, in order.
---@return lope.Setting[]
function lope.settings() end

-- Steering

---The heading and speed controller. Its fields are read-only facts.
---@class lope.Steering
---@field speed number negative when backing
---@field yaw_rate number left is positive
---@field turn_rate number the tuned rate now in force
---@field pivoting boolean
---@field arrived boolean
---@field goal lope.Vec? the end
---@field target lope.Vec? the point steered at now; nil while input or a last turn steers
---@field goal_distance number the way left to go; `math.huge` with no goal
---@field heading_error number signed: toward the input, else the target, else `look`
---@field aligned boolean the error is within `aligned_angle`
---@field turn_radius number of the tightest circle at this speed and the tuned rate
---@field would_orbit boolean the target lies more than `arrive_radius` inside that circle
---@field needed_turn_rate number unsigned: puts the target on the present arc
local Steering = {}

---A controller that needs no world. It ignores the tuning's behaviours.
---@param tuning? lope.Tuning
---@return lope.Steering
function lope.steering(tuning) end

---Runs a tick, and turns `frame`. Not for a mover's steering, which its world runs.
---@param frame lope.Frame
---@param input lope.VecLike its length, at most 1, is the share of top speed
---@param dt number
---@return lope.Vec velocity
function Steering:move(frame, input, dt) end

---Like `move`, tail first.
---@param frame lope.Frame
---@param input lope.VecLike
---@param dt number
---@return lope.Vec velocity
function Steering:back(frame, input, dt) end

---Like `move`, toward a goal at which it stops.
---@param frame lope.Frame
---@param position lope.VecLike
---@param goal lope.VecLike
---@param dt number
---@return lope.Vec velocity
function Steering:seek(frame, position, goal, dt) end

---Like `move`, along a path.
---@param frame lope.Frame
---@param position lope.VecLike
---@param path lope.Path
---@param dt number
---@return lope.Vec velocity
function Steering:follow(frame, position, path, dt) end

---A lever, for one tick. The highest rate wins. It is not multiplied when backing.
---@param rate number
function Steering:set_turn_rate(rate) end

---A lever, for one tick. The lowest speed wins.
---@param speed number
function Steering:limit_speed(speed) end

---Brakes, turns on the spot until the error is `within` that angle, then goes on.
---@param options? { rate?: number, within?: number }
---@return boolean possible
function Steering:pivot(options) end

function Steering:cancel_pivot() end

-- Worlds

---@class lope.World
---@field time number simulated seconds
---@field tick_rate number ticks a second in `advance`
---@field gravity lope.Vec where no field reaches
---@field valid boolean false once it is closed
local World = {}

---@class lope.WorldOptions
---@field gravity? lope.VecLike default { 0, -9.81, 0 }
---@field tick_rate? number default 60
---@field seed? integer of the movers' random streams
---@field threads? integer
---@field watch? boolean reloads changed files by itself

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
---@field triangle_count integer 0 unless it is a mesh or a height field
---@field position lope.Vec its centre, a plane's point, or a mesh's or height field's `position`
---@field frame lope.Frame a copy
---@field velocity lope.Vec in the last tick
---@field dynamic boolean movers raise `push` events for it
local Solid = {}

---It gets there during the next tick, carrying and pushing movers.
---@param position lope.VecLike
---@param frame? lope.Frame else it keeps its rotation
function Solid:move_to(position, frame) end

function Solid:remove() end

---Everything behind the plane is solid.
---@param options? { point?: lope.VecLike, normal?: lope.VecLike, dynamic?: boolean }
---@return lope.Solid
function World:add_plane(options) end

---@class lope.BoxOptions
---@field center? lope.VecLike
---@field size lope.VecLike the full extent
---@field frame? lope.Frame
---@field dynamic? boolean

---@param options lope.BoxOptions
---@return lope.Solid
function World:add_box(options) end

---@param options { center?: lope.VecLike, radius: number, dynamic?: boolean }
---@return lope.Solid
function World:add_sphere(options) end

---@param options { from: lope.VecLike, to: lope.VecLike, radius: number, dynamic?: boolean }
---@return lope.Solid
function World:add_capsule(options) end

---@class lope.HeightFieldOptions
---@field heights number[][]|number[] a list of rows, or with `columns` one flat list
---@field columns? integer the length of a row, which runs along x
---@field spacing? number|number[]|{ x: number, z: number } between samples; default 1
---@field position? lope.VecLike of the first sample, at height 0
---@field frame? lope.Frame
---@field dynamic? boolean

---@param options lope.HeightFieldOptions
---@return lope.Solid
function World:add_height_field(options) end

---@class lope.MeshOptions
---@field file? string an OBJ file, beside the file that names it
---@field vertices? lope.VecLike[] with `triangles`, instead of `file`
---@field triangles? integer[][] index triples, from 1
---@field scale? number|lope.VecLike applied first, then `frame`, then `position`
---@field frame? lope.Frame
---@field position? lope.VecLike
---@field dynamic? boolean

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
local Volume = {}

function Volume:remove() end

---@class lope.VolumeOptions
---@field center? lope.VecLike
---@field size lope.VecLike the full extent
---@field frame? lope.Frame
---@field water? boolean
---@field flow? lope.VecLike the velocity of the water or the air
---@field name? string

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

---@class lope.Hit
---@field position lope.Vec
---@field normal lope.Vec
---@field distance number
---@field solid lope.Solid

---The first solid between two points.
---@param from lope.VecLike
---@param to lope.VecLike
---@return lope.Hit?
function World:raycast(from, to) end

---@class lope.Event
---@field name string such as "arrive", "blocked" or a message's own
---@field time number
---@field mover lope.Mover?
---@field reason string? blocked
---@field angle number? pivot_start
---@field speed number? land, hit
---@field solid lope.Solid? land, hit, crush, push
---@field volume lope.Volume? enter, exit
---@field position lope.Vec? hit, push
---@field impulse lope.Vec? push
---@field normal lope.Vec? hit
---@field from string? mode
---@field to string? mode
---@field file string? reload
---@field changed any reload
---@field message string? error
---@field data any from `send` or `emit`

---@return lope.Event[] events those of the last step or advance
function World:events() end

---@return table<string, integer> counts since the world was made
function World:stats() end

---Reads changed files again.
---@return integer taken
---@return string[] messages one for each file that was refused
function World:reload() end

---@param file string which returns `function(world)`
function World:run_scene(file) end

function World:close() end

-- Movers

---A built-in mode, or one that a behaviour defines.
---@alias lope.ModeName "none"|"walk"|"fall"|"fly"|"swim"|"external"|string

---What is waiting for the tick; zero for what was not given.
---@class lope.Input
---@field move lope.Vec
---@field look lope.Vec
---@field [string] number

---A body in a world. Its fields are read-only facts.
---@class lope.Mover
---@field position lope.Vec its feet
---@field velocity lope.Vec
---@field speed number along the floor
---@field grounded boolean
---@field ground lope.Solid?
---@field ground_normal lope.Vec zero in the air
---@field gravity lope.Vec
---@field custom_gravity boolean its gravity differs from the world's own
---@field wanted_velocity lope.Vec what steering asks for, before walls and gravity
---@field mode lope.ModeName
---@field crouched boolean true until it has really stood up
---@field immersion number the share of its height that is under water
---@field pitch number nose up
---@field bend number from the tail's heading to the nose's; left is positive
---@field lean number into the turn; left is positive
---@field stride_phase number in [0, 1)
---@field gait string?
---@field order "go_to"|"follow"|"face"|nil
---@field path lope.Path? the one that it is on, a detour's first
---@field name string?
---@field valid boolean false once it is removed
---@field world lope.World
---@field frame lope.Frame
---@field steering lope.Steering
---@field input lope.Input
local Mover = {}

---Where to draw it: between its last two ticks, after an `advance`.
---@return lope.Vec position
---@return number x, number y, number z, number w
function Mover:drawn() end

---The underside of the bent body.
---@param t number from 0 at the tail to 1 at the nose
---@return lope.Vec position
---@return lope.Vec facing
function Mover:spine(t) end

---Where it will be if its order or input holds, and nothing is in its way.
---@param seconds number at most 60
---@return lope.Vec position
---@return lope.Vec facing
function Mover:predict(seconds) end

---@return number next in [0, 1), from its own stream
function Mover:random() end

---@param other lope.Mover|lope.VecLike
---@return number
function Mover:distance_to(other) end

---Input for the next tick, which overrides an order.
---@param direction lope.VecLike its length, at most 1, is the share of top speed
function Mover:move(direction) end

---Like `move`, tail first.
---@param direction lope.VecLike
function Mover:back(direction) end

---Like `move`, straight away from a place.
---@param from lope.Mover|lope.VecLike
function Mover:move_away(from) end

---A moving `strafe` body faces it. For any other it only sets the heading error.
---@param direction lope.VecLike
function Mover:look(direction) end

---@param name string
---@param value number
function Mover:set_input(name, value) end

---The height defaults to `jump_height`. With `in_air` it needs no ground.
---@param options? { height?: number, in_air?: boolean }
function Mover:jump(options) end

---@param impulse lope.VecLike N s
function Mover:add_impulse(impulse) end

---@param force lope.VecLike N, for the tick
function Mover:add_force(force) end

---An animation's move, which replaces steering and its limits for the tick.
---@param translation lope.VecLike in its own frame
---@param yaw? number left is positive
function Mover:root_motion(translation, yaw) end

---A lever: multiplies settings, or `gravity`, for one tick.
---@param factors table<string, number>
function Mover:scale(factors) end

---@class lope.GoToOptions
---@field facing? lope.VecLike the heading to arrive with
---@field within? number default `arrive_radius`
---@field stop? boolean default true
---@field direct? boolean never by a route

---An order, kept until `arrive` or `blocked`. Repeated, it keeps its place and arrives once.
---@param goal lope.VecLike|lope.Mover a mover is tracked
---@param options? lope.GoToOptions
function Mover:go_to(goal, options) end

---@param way lope.Path|lope.VecLike[]
---@param options? { loop?: boolean, stop?: boolean, within?: number }
function Mover:follow(way, options) end

---Goes this way first, then on with the order.
---@param way lope.Path|lope.VecLike[]
function Mover:detour(way) end

---@param direction lope.VecLike
function Mover:face(direction) end

---Drops the order, and so brakes.
function Mover:stop() end

---@param position lope.VecLike
---@param facing? lope.VecLike
function Mover:teleport(position, facing) end

---@param velocity lope.VecLike
function Mover:set_velocity(velocity) end

---Its own gravity, whatever the world and its fields say.
---@param gravity lope.VecLike? nil gives it back to them
function Mover:set_gravity(gravity) end

---It stands up when there is room.
---@param crouch boolean
function Mover:crouch(crouch) end

---Keeps it in the plane through where it is now.
---@param normal lope.VecLike? nil frees it
function Mover:constrain(normal) end

---@param mode lope.ModeName
function Mover:set_mode(mode) end

---In mode "external": where it has been moved to, and how fast.
---@param position lope.VecLike
---@param velocity? lope.VecLike
function Mover:place(position, velocity) end

function Mover:remove() end

---@param key string a setting, or a behaviour's name for its params
---@return any
function Mover:get(key) end

---Overrides settings or params for this mover, across reloads.
---@param settings table<string, any>
function Mover:set(settings) end

---@param key string
function Mover:unset(key) end

---To its behaviours' `on`, in the next tick.
---@param name string
---@param data? any
function Mover:send(name, data) end

---To `world:events()`.
---@param name string
---@param data? any
function Mover:emit(name, data) end

---@param behaviour string
---@return table state
---@return string? current the name of the state that it is in
function Mover:state(behaviour) end

-- Gravity

---@alias lope.FieldKind "sphere"|"line"|"box"|"uniform"

---A gravity field.
---@class lope.Field
---@field valid boolean false once it is removed
---@field kind lope.FieldKind
---@field center lope.Vec a line's is its middle
---@field strength number
local Field = {}

---@class lope.FieldOptions
---@field kind? lope.FieldKind needed by `add_gravity`
---@field strength? number default 9.81; negative pushes out
---@field priority? number the highest holds; default 0
---@field range? number from its centre, line or box
---@field fade? number over this much of the end of its range, it gives way
---@field radius? number sphere, line: of the ground, from which "nearest" is measured
---@field center? lope.VecLike sphere, box, uniform
---@field from? lope.VecLike line: needed
---@field to? lope.VecLike line: needed
---@field size? lope.VecLike box: needed; uniform: else it is everywhere
---@field frame? lope.Frame box, uniform
---@field direction? lope.VecLike uniform: needed

---Changes the keys that are given, all or none.
---@param changes lope.FieldOptions
function Field:set(changes) end

---Moves it at once. Its box, line and direction turn with its frame.
---@param center lope.VecLike
---@param frame? lope.Frame else it keeps its rotation
function Field:move_to(center, frame) end

function Field:remove() end

---@param options lope.FieldOptions
---@return lope.Field
function World:add_gravity(options) end

---@return lope.Field[] fields oldest first
function World:fields() end

---@param gravity lope.VecLike which holds where no field reaches
function World:set_gravity(gravity) end

-- Cameras

---@class lope.CameraSetting
---@field name string
---@field unit string
---@field meaning string
---@field kind "number"
---@field min number
---@field max number
---@field default number

---Every setting of a camera, in order.
---@return lope.CameraSetting[]
function lope.camera_settings() end

---A follow camera, with its target's up and a yaw of its own.
---@class lope.Camera
---@field valid boolean false once it is removed
---@field position lope.Vec
---@field look lope.Vec a unit direction
---@field frame lope.Frame a read-only live view
---@field pitch number now; negative looks down
---@field target lope.Mover?
local Camera = {}

---Its other keys are settings, such as `distance`, which override the tuning.
---@class lope.CameraOptions
---@field target? lope.Mover
---@field tuning? string|table<string, any> a file, or a table of settings with an optional `base`
---@field position? lope.VecLike without a target: the feet to follow
---@field up? lope.VecLike without a target; default against the gravity there
---@field facing? lope.VecLike default the target's
---@field [string] any

---It starts behind its target.
---@param options? lope.CameraOptions
---@return lope.Camera
function World:add_camera(options) end

---@return lope.Camera[] cameras oldest first
function World:cameras() end

---Turns the view at once, within the pitch limits.
---@param yaw number left is positive
---@param pitch? number up is positive
function Camera:orbit(yaw, pitch) end

---@param right number
---@param forward number
---@return lope.Vec direction the stick for `mover:move`, of length at most 1
function Camera:input(right, forward) end

---@return number[] matrix 16 numbers by columns, from world to view space
function Camera:view_matrix() end

---Drops the target, and follows these feet in the next step.
---@param position lope.VecLike
---@param up? lope.VecLike else against the gravity there
function Camera:follow(position, up) end

---@param target lope.Mover? it swings over; with nil it stays where it is
function Camera:set_target(target) end

---Goes at once to where it would settle.
function Camera:cut() end

---@param key string
---@return number
function Camera:get(key) end

---Overrides settings for this camera, across reloads.
---@param settings table<string, number>
function Camera:set(settings) end

---@param key string
function Camera:unset(key) end

function Camera:remove() end

-- Behaviours

---@alias lope.Hook fun(mover: lope.Mover, params: table, state: table): string?
---@alias lope.Update fun(mover: lope.Mover, dt: number, params: table, state: table): string?
---@alias lope.On fun(mover: lope.Mover, event: lope.Event, params: table, state: table): string?

---Returns a world velocity, and perhaps a facing.
---@alias lope.Mode
---| fun(mover: lope.Mover, dt: number, params: table, state: table): lope.VecLike?, lope.VecLike?

---Its callbacks run before the behaviour's, and change state by returning a name.
---@class lope.State
---@field enter? lope.Hook
---@field update? lope.Update
---@field exit? lope.Hook
---@field on? table<string, lope.On>

---@class lope.Behaviour
---@field name? string needed by a table in `behaviours`; a file's is the file's name
---@field params? table<string, any> the defaults, which a tuning may override
---@field start? lope.Hook once, and not again on a reload
---@field update? lope.Update every tick
---@field on? table<string, lope.On> by event name
---@field states? table<string, lope.State>
---@field initial? string the state to start in
---@field modes? table<string, lope.Mode> by the name that `mover:set_mode` takes

return lope
