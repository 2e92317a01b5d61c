---@meta _
-- Movers.

---A built-in mode, or one that a behaviour defines.
---@alias lope.ModeName "none"|"walk"|"fall"|"fly"|"swim"|"external"|"nav_walk"|string

---The input that is waiting for the next tick; zero for what was not given.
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
---@field wall lope.Solid? the wall that the body is against, whether or not it pushes at it
---@field wall_normal lope.Vec zero with no wall
---@field can_jump boolean a plain jump would act now: on the ground, in coyote time, or afloat
---@field vertical_speed number along its up, without what a platform or a flow adds
---@field material string? of the newest volume that holds its feet, or else of the ground
---@field link lope.Link? that it is on, from the `link` event until it is across
---@field gravity lope.Vec
---@field custom_gravity boolean its gravity differs from the world's own
---@field wanted_velocity lope.Vec what steering asks for, before walls and gravity
---@field mode lope.ModeName
---@field crouched boolean true until the body has had room to stand up
---@field immersion number the share of its height that is under water
---@field pitch number nose up
---@field bend number from the tail's heading to the nose's; left is positive
---@field lean number into the turn; left is positive
---@field stride_phase number in [0, 1)
---@field backing boolean whether the input for the coming tick is from `back`
---@field legs integer how many it has, from its tuning or its model
---@field gait string?
---@field order "go_to"|"go_along"|"follow"|"face"|"keep_with"|"sequence"|nil
---@field current_order "go_to"|"go_along"|"follow"|"face"|"keep_with"|nil that of a step
---@field step integer? the number of a sequence's present step
---@field path lope.Path? the path that the mover is on; a detour comes first
---@field name string?
---@field valid boolean false once it is removed
---@field role lope.Role
---@field network lope.NetworkFacts
---@field world lope.World
---@field frame lope.Frame
---@field steering lope.Steering
---@field input lope.Input
local Mover = {}

---The pose to draw: between the last two ticks, after an `advance`.
---@return lope.Vec position
---@return number x, number y, number z, number w
function Mover:drawn() end

---The underside of the bent body.
---@param t number from 0 at the tail to 1 at the nose
---@return lope.Vec position
---@return lope.Vec facing
function Mover:spine(t) end

---Feels along the ground for how far the body could walk straight on.
---@param direction lope.VecLike
---@param distance number
---@param margin number? more room that is wanted at each side
---@param material string?
---@return number distance that the middle of the body can go
---@return "wall"|"ledge"|"forbidden"|nil obstacle
---@return number cost the mean of the tuning's costs over that distance
---@return number share of that way that is on `material`
function Mover:probe(direction, distance, margin, material) end

---A foot, as of the last tick. Legs count from the front, left before right.
---@param leg integer
---@return lope.Vec sole
---@return boolean planted
---@return lope.Vec normal of the ground that it is on, or is swinging toward
function Mover:foot(leg) end

---The top of a leg.
---@param leg integer
---@return lope.Vec
function Mover:hip(leg) end

---A joint of the mover's model, in the world, as of the last tick.
---@param joint string|integer its name, or its place in the skeleton's `joints`
---@return lope.Vec position
---@return number x its rotation
---@return number y
---@return number z
---@return number w
function Mover:joint(joint) end

---Ten numbers for each joint, in its parent's space: translation, rotation (x, y, z, w), scale.
---@alias lope.JointPose number[]

---A model's joints, and the parts that were found among them.
---@class lope.Skeleton
---@field file? string
---@field scale number metres to one unit of the model
---@field joints string[] their names, parents first
---@field parents integer[] each joint's parent, or 0
---@field rest lope.JointPose
---@field legs string[][] each from the hip to the foot
---@field spine string[] from the hind legs to the fore legs
---@field neck string[] it ends with the head
---@field tail string[]

---@return lope.Skeleton? skeleton a new table; nil if the mover has no model
function Mover:skeleton() end

---The triangles of one material.
---@class lope.SkinPart
---@field indices integer[] three vertices for each triangle
---@field colour number[] linear RGBA
---@field image? string the bytes of a PNG or JPEG file that multiplies the colour

---@class lope.Skin
---@field vertices number[] 20 for each: position, normal, u, v, RGBA, four joints and their weights
---@field parts lope.SkinPart[]

---@return lope.Skin skin a new table
function Mover:skin() end

---Poses the skeleton on the legs, as they are to be drawn.
---@param clip? lope.JointPose the host's own pose; nil is the rest pose
---@param into? number[] a list to fill in place of a new one; it may be `clip`
---@return lope.JointPose pose a joint with no parent is in the space of `mover:drawn()`, in metres
function Mover:pose_joints(clip, into) end

---The matrices that move the skin's vertices into the space of `mover:drawn()`.
---@param pose lope.JointPose from `pose_joints`
---@param into? number[] a list to fill in place of a new one
---@return number[] matrices 16 numbers for each joint, by columns
function Mover:skin_matrices(pose, into) end

---Where the mover will be if its order or input holds, and nothing is in its way.
---@param seconds number at most 60
---@return lope.Vec position
---@return lope.Vec facing
function Mover:predict(seconds) end

---@return number next in [0, 1), from the mover's own random stream
function Mover:random() end

---@param other lope.Mover|lope.VecLike
---@return number
function Mover:distance_to(other) end

---Whether a mover's eyes, or a point, are in sight of this mover's eyes, with no solid in between.
---@param target lope.Mover|lope.VecLike
---@param range? number default no limit
---@param angle? number to either side of its facing; default 180
---@return boolean
function Mover:sees(target, range, angle) end

---Input for the next tick, which overrides an order.
---@param direction lope.VecLike its length, at most 1, is the share of top speed
function Mover:move(direction) end

---Like `move`, tail first.
---@param direction lope.VecLike
function Mover:back(direction) end

---Like `move`, straight away from a place.
---@param from lope.Mover|lope.VecLike
function Mover:move_away(from) end

---A moving `strafe` body faces the direction. For any other body this only sets the heading error.
---@param direction lope.VecLike
function Mover:look(direction) end

---@param name string
---@param value number
function Mover:set_input(name, value) end

---@class lope.JumpOptions
---@field height? number default `jump_height`
---@field in_air? boolean the jump needs no ground
---@field [string] lope.NoSuchKey

---@param options? lope.JumpOptions
function Mover:jump(options) end

---@param impulse lope.VecLike N s
function Mover:add_impulse(impulse) end

---@param force lope.VecLike N, for the tick
function Mover:add_force(force) end

---An animation's move, which replaces steering and its limits for the tick.
---@param translation lope.VecLike in the body's own frame
---@param yaw? number left is positive
function Mover:root_motion(translation, yaw) end

---Multiplies settings, or `gravity`, for one tick.
---@param factors lope.Factors
function Mover:scale(factors) end

---@class lope.FlockOptions
---@field behaviour? string the flock is the movers that have this behaviour; by default all
---@field range? number metres within which it heeds its mates; default 30
---@field spacing? number metres that it likes between its body and theirs; default 0.8
---@field separation? number the weight of keeping that far apart; default 0.6
---@field cohesion? number the weight of keeping together; default 0.5
---@field alignment? number the weight of going their way; default 0.7
---@field amble? number the weight of going straight ahead; default 0
---@field threat? lope.Mover by default every mover that is not of the flock
---@field fear? number metres within which it shies from a threat; default 8
---@field speed? number m/s at which it runs; default 4
---@field [string] lope.NoSuchKey

---Where its flock and its fears urge it to go. It moves nothing, and makes no garbage.
---@param options? lope.FlockOptions
---@return number urge from 0 to 1
---@return number speed m/s for that, or less for a turn or a wall
---@return number alarm from 0 to 1
---@return number x of the direction, for `go_along`
---@return number y
---@return number z
function Mover:sense_flock(options) end

---@class lope.GoToOptions
---@field facing? lope.VecLike the heading to arrive with
---@field within? number default `arrive_radius`
---@field stop? boolean default true
---@field direct? boolean never by a route
---@field partial? boolean with no way to the goal, go as near as it can before it is blocked
---@field gait? string go no faster than this gait of the tuning
---@field [string] lope.NoSuchKey

---An order, kept until `arrive` or `blocked`. Repeated, it keeps its place and arrives once.
---@param goal lope.VecLike|lope.Mover a mover is tracked
---@param options? lope.GoToOptions
function Mover:go_to(goal, options) end

---@class lope.GoAlongOptions
---@field gait? string go no faster than this gait of the tuning
---@field [string] lope.NoSuchKey

---An order to travel in a direction, dodging other movers. It has no goal, and never ends.
---@param direction lope.VecLike
---@param options? lope.GoAlongOptions
function Mover:go_along(direction, options) end

---@class lope.KeepWithOptions
---@field offset? lope.VecLike metres right of, above and behind the leader; by default just behind
---@field trail? boolean measure the way back along the way that the leader went
---@field gait? string go no faster than this gait of the tuning
---@field [string] lope.NoSuchKey

---An order to hold a place beside a leader, at its speed. It ends only if the leader is removed.
---@param leader lope.Mover
---@param options? lope.KeepWithOptions
function Mover:keep_with(leader, options) end

---@class lope.FollowOptions
---@field loop? boolean start again at the end, for ever
---@field smooth? boolean drive a curve through the points, whose curvature never jumps
---@field stop? boolean come to rest at the end; default true
---@field within? number how near to pass each point; default `arrive_radius`
---@field gait? string go no faster than this gait of the tuning
---@field [string] lope.NoSuchKey

---@param way lope.Path|lope.VecLike[]
---@param options? lope.FollowOptions
function Mover:follow(way, options) end

---Follows this way first, then goes on with the order.
---@param way lope.Path|lope.VecLike[]
function Mover:detour(way) end

---@class lope.FaceOptions
---@field gait? string go no faster than this gait of the tuning
---@field [string] lope.NoSuchKey

---@param direction lope.VecLike|lope.Mover a mover is tracked
---@param options? lope.FaceOptions
function Mover:face(direction, options) end

---@class lope.GoToStep: lope.GoToOptions
---@field go_to lope.VecLike|lope.Mover

---@class lope.FollowStep: lope.FollowOptions
---@field follow lope.Path|lope.VecLike[]

---@class lope.FaceStep: lope.FaceOptions
---@field face lope.VecLike|lope.Mover

---@class lope.KeepWithStep: lope.KeepWithOptions
---@field keep_with lope.Mover
---@field seconds? number after which the next step begins; by default it goes on for ever

---@class lope.WaitStep
---@field wait number|string seconds, or the name of a message that it is to be sent

---@class lope.EmitStep
---@field emit string
---@field data? any

---@class lope.SendStep
---@field send string
---@field to? lope.Mover by default the mover itself
---@field data? any

---@class lope.JumpStep: lope.JumpOptions
---@field jump true

---@alias lope.Step
---| lope.GoToStep
---| lope.FollowStep
---| lope.FaceStep
---| lope.KeepWithStep
---| lope.WaitStep
---| lope.EmitStep
---| lope.SendStep
---| lope.JumpStep

---@class lope.SequenceOptions
---@field loop? boolean start again after the last step, for ever
---@field gait? string for the steps that name none
---@field [string] lope.NoSuchKey

---An order that takes the steps in turn, and arrives after the last.
---@param steps lope.Step[]
---@param options? lope.SequenceOptions
function Mover:sequence(steps, options) end

---Drops the order, and so brakes.
function Mover:stop() end

---Lets the order go on, after a behaviour has handled `link`.
function Mover:finish_link() end

---@param position lope.VecLike
---@param facing? lope.VecLike
function Mover:teleport(position, facing) end

---@param velocity lope.VecLike
function Mover:set_velocity(velocity) end

---Overrides the world's gravity and fields for this mover.
---@param gravity lope.VecLike? nil removes the override
function Mover:set_gravity(gravity) end

---The body crouches at once, and stands up when there is room.
---@param crouch boolean
function Mover:crouch(crouch) end

---Keeps the mover in the plane through its position.
---@param normal lope.VecLike? nil removes the constraint
function Mover:constrain(normal) end

---@param mode lope.ModeName
function Mover:set_mode(mode) end

---In mode "external": reports where the game has moved the body, and how fast.
---@param position lope.VecLike
---@param velocity? lope.VecLike
function Mover:place(position, velocity) end

function Mover:remove() end

---@param key lope.SettingName|lope.StockName|string a setting, or a behaviour's name for its params
---@return any
function Mover:get(key) end

---Overrides settings or params for this mover, across reloads.
---@param settings lope.Settings
function Mover:set(settings) end

---@param key lope.SettingName|lope.StockName|string
function Mover:unset(key) end

---Sends a message to the `on` handlers of the mover's behaviours, in the next tick.
---@param name string
---@param data? any
function Mover:send(name, data) end

---Adds a message to `world:events()`.
---@param name string
---@param data? any
function Mover:emit(name, data) end

---@param behaviour string
---@return table state
---@return string? current the name of the state that the behaviour is in
function Mover:state(behaviour) end

---Whether an error has paused that behaviour for this mover.
---@param behaviour string
---@return boolean
function Mover:paused(behaviour) end

---Resumes a behaviour that an error has paused for this mover.
---@param behaviour string
function Mover:resume(behaviour) end

---@return string bytes
function Mover:save() end

---Opens a snapshot of a mover with the same behaviours. Bad bytes raise an error, changing nothing.
---@param bytes string from `save`
function Mover:restore(bytes) end

---@return integer hash
function Mover:hash() end

---Starts afresh, as for a new connection.
---@param role lope.Role
---@param options? lope.RoleOptions
function Mover:set_role(role, options) end

---@param kind lope.PacketKind
---@return string bytes
function Mover:write_packet(kind) end

---Reads the kind of packet that the mover's role receives. A bad packet changes nothing.
---@param bytes string
---@return boolean sound
---@return string? reason
function Mover:read_packet(bytes) end
