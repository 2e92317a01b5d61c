---@meta _
-- Settings, and the params of the stock behaviours. scripts/redraw writes this file.

---@class lope.AdaptiveTurnParams
---metres from the goal within which it acts; default 50
---@field near? number
---the highest turn rate, as a multiple of the tuned one; default 4
---@field max_scale? number
---@field [string] lope.NoSuchKey

---@class lope.ChaseParams
---a mover, or its name; default false
---@field target? lope.Mover|string|false
---metres within which it gives chase; default 1000
---@field range? number
---metres at which the target counts as caught; default 1
---@field within? number
---@field [string] lope.NoSuchKey

---@class lope.FleeParams
---the threat: a mover, or its name; default false
---@field target? lope.Mover|string|false
---metres within which it takes fright; default 8
---@field range? number
---it runs on to this many times the range; default 1.5
---@field safe? number
---@field [string] lope.NoSuchKey

---@class lope.FlockParams
---a mover, or its name; by default every mover that is not of the flock; default false
---@field threat? boolean
---metres within which it shies from a threat; default 8
---@field fear? number
---m/s at which it runs; default 4
---@field speed? number
---metres that it likes between itself and the next; default 0.8
---@field spacing? number
---how strongly it is drawn to the others, where 1 is at a run; default 0.5
---@field cohesion? number
---metres within which it sees the others; default 30
---@field range? number
---seconds between a few steps, on average; default 8
---@field graze? number
---@field [string] lope.NoSuchKey

---@class lope.PatrolParams
---where to go, in order; default {}
---@field points? lope.VecLike[]
---seconds at each; at 0 it does not stop there; default 0
---@field wait? number
---start again after the last; default true
---@field loop? boolean
---@field [string] lope.NoSuchKey

---@class lope.PlatformerParams
---gravity is this many times as strong on a jump that is let go; 1 for no cut; default 4
---@field cut? number
---between landings: 1 is a double jump; default 1
---@field air_jumps? number
---m/s at which a jump off a wall leaves it; 0 for no wall jump; default 5
---@field wall_jump? number
---@field [string] lope.NoSuchKey

---@class lope.RideAssistParams
---degrees by which it may bend the stick; default 50
---@field angle? number
---how far it looks ahead, on top of its stopping distance; default 1.5
---@field seconds? number
---metres that it keeps from obstacles and from the edge of a road; default 0.4
---@field margin? number
---the material that it keeps to; it also heeds the tuning's costs; default "road"
---@field road? string
---@field [string] lope.NoSuchKey

---@class lope.TurnInPlaceParams
---degrees of heading error past which it pivots; default 90
---@field angle? number
---degrees of error at which it goes on; default 11.5
---@field release? number
---seconds that the error must last first; default 0
---@field delay? number
---@field [string] lope.NoSuchKey

---@class lope.TurnWaypointsParams
---degrees of heading error past which it lays a detour; default 60
---@field angle? number
---metres: the detour's turns. The body slows to fit them; default 2
---@field radius? number
---@field [string] lope.NoSuchKey

---@class lope.WanderParams
---metres from home; default 10
---@field radius? number
---m/s at most; default 2
---@field speed? number
---seconds of rest at each spot, on average; default 2
---@field wait? number
---@field [string] lope.NoSuchKey

---@class lope.StockParams
---Turns harder for a goal inside the turning circle, and no harder than that goal needs.
---@field adaptive_turn? lope.AdaptiveTurnParams
---Runs after another mover while it is in range, and once it has caught up, keeps pace with it.
---@field chase? lope.ChaseParams
---Runs from another mover that comes too near.
---@field flee? lope.FleeParams
---Keeps with the others that have this behaviour, grazes when left alone, and shies from a threat.
---@field flock? lope.FlockParams
---Walks from point to point, and waits at each.
---@field patrol? lope.PatrolParams
---Jumps by the named input `jump`, which is 1 while its button is held. Letting go cuts a jump
---short, and a press in the air jumps off a wall or off nothing.
---@field platformer? lope.PlatformerParams
---A mount with sense: it bends the rider's stick to keep to a road and to pass a tree, and it stops
---short of a wall or a cliff.
---@field ride_assist? lope.RideAssistParams
---Stops and turns on the spot, instead of running a wide circle round the goal.
---@field turn_in_place? lope.TurnInPlaceParams
---Lays a smooth detour round a sharp turn, so that the body swings wide and comes back onto the
---goal instead of circling it.
---@field turn_waypoints? lope.TurnWaypointsParams
---Ambles between random spots near where it first stood.
---@field wander? lope.WanderParams

---@alias lope.StockName
---| "adaptive_turn"
---| "chase"
---| "flee"
---| "flock"
---| "patrol"
---| "platformer"
---| "ride_assist"
---| "turn_in_place"
---| "turn_waypoints"
---| "wander"

---@class lope.Settings: lope.StockParams
---Half the body's width. From 0.01 to 100 m. Biped 0.35, quadruped 0.4, cart 0.7, horse 0.4, dog
---0.16.
---@field radius? number
---From the feet to the top of the body; at least twice the radius. From 0.02 to 200 m. Biped 1.8,
---quadruped 1.6, cart 1.4, horse 1.6, dog 0.65.
---@field height? number
---From nose to tail. Up to twice the radius, the body is an upright capsule. From 0 to 200 m. Biped
---0, quadruped 2.2, cart 3, horse 2.2, dog 0.95.
---@field length? number
---The tallest step that it walks up, or down without leaving the ground. From 0 to 100 m. Biped
---0.4, quadruped 0.4, cart 0.15, horse 0.4, dog 0.3.
---@field step_height? number
---The steepest ground that it stands on. Anything steeper is a wall. From 0 to 89 degrees. Biped
---45, quadruped 45, cart 25, horse 45, dog 45.
---@field max_slope? number
---Top speed along the floor. From 0 to 1000 m/s. Biped 6, quadruped 6, cart 6, horse 11, dog 10.
---@field max_speed? number
---Top speed tail first. At 0 it never backs up. From 0 to 1000 m/s. Biped 3, quadruped 1.5, cart 2,
---horse 1.5, dog 1.
---@field reverse_speed? number
---How quickly it gains speed. From 0.001 to 1e6 m/s^2. Biped 30, quadruped 12, cart 4, horse 4, dog
---7.
---@field acceleration? number
---How quickly it loses speed. Low values slide. From 0.001 to 1e6 m/s^2. Biped 40, quadruped 16,
---cart 8, horse 6, dog 9.
---@field braking? number
---True: velocity follows the input, and facing catches up. False: it moves only along its facing.
---Biped true, quadruped false, cart false, horse false, dog false.
---@field strafe? boolean
---The fastest turn on the move. The turning circle's radius is speed over this. From 0 to 1e6
---degrees/s. Biped 720, quadruped 90, cart 90, horse 90, dog 200.
---@field turn_rate? number
---How quickly a turn starts and ends; 0 is no limit. Low values feel heavy. From 0 to 1e7
---degrees/s^2. Biped 0, quadruped 720, cart 360, horse 480, dog 1440.
---@field turn_acceleration? number
---Backing up turns this many times faster. From 0.01 to 100. Biped 1, quadruped 1.5, cart 1, horse
---1.5, dog 1.5.
---@field reverse_turn_scale? number
---The tightest circle at any speed. Above 0 it can neither pivot, strafe nor tighten by slowing.
---From 0 to 10000 m. Biped 0, quadruped 0, cart 4, horse 0, dog 0.
---@field min_turn_radius? number
---The turn rate of a pivot. At 0 it does not pivot. From 0 to 1e6 degrees/s. Biped 720, quadruped
---180, cart 0, horse 120, dog 270.
---@field pivot_rate? number
---The heading error within which it counts as aligned, and a pivot ends. From 0 to 180 degrees.
---Biped 11.5, quadruped 11.5, cart 11.5, horse 11.5, dog 11.5.
---@field aligned_angle? number
---How near along the floor counts as there, for a goal up to the body's height above or below the
---feet. From 0 to 10000 m. Biped 0.25, quadruped 0.25, cart 0.5, horse 0.25, dog 0.25.
---@field arrive_radius? number
---After behaviours have run, slow down, back up or loop as the goal needs. False leaves that to
---behaviours, and may orbit. Biped true, quadruped true, cart true, horse true, dog true.
---@field ensure_arrival? boolean
---How long it pushes without getting anywhere before an order ends as blocked. From 0.01 to 1e6 s.
---Biped 1, quadruped 1, cart 1, horse 1, dog 1.
---@field blocked_time? number
---The fastest that it rolls over to a new gravity; 0 is no limit. On a planet it needs speed over
---radius. From 0 to 1e6 degrees/s. Biped 360, quadruped 360, cart 360, horse 360, dog 360.
---@field up_rate? number
---The share of its acceleration that it has in the air, and of its turn rate unless it strafes.
---From 0 to 1. Biped 0.3, quadruped 0.1, cart 0, horse 0.1, dog 0.1.
---@field air_control? number
---How high a jump lifts the feet. From 0 to 1000 m. Biped 1.25, quadruped 1, cart 0, horse 1, dog
---0.8.
---@field jump_height? number
---How long after leaving the ground it may still jump. From 0 to 10 s. Biped 0.1, quadruped 0.1,
---cart 0, horse 0.1, dog 0.1.
---@field coyote_time? number
---How long a jump asked for in the air waits for the landing. From 0 to 10 s. Biped 0.1, quadruped
---0.1, cart 0, horse 0.1, dog 0.1.
---@field jump_buffer? number
---The body's height when crouched. From 0.02 to 200 m. Biped 1.1, quadruped 1.1, cart 1.4, horse
---1.1, dog 0.45.
---@field crouch_height? number
---Top speed when crouched. From 0 to 1000 m/s. Biped 3, quadruped 3, cart 6, horse 3, dog 1.5.
---@field crouch_speed? number
---Top speed through water. From 0 to 1000 m/s. Biped 3, quadruped 2.5, cart 1, horse 2.5, dog 1.2.
---@field swim_speed? number
---The lift when wholly under water, over its weight. Above 1 it floats, with the inverse of this
---under water. From 0 to 10. Biped 1.25, quadruped 1.25, cart 0.5, horse 1.25, dog 1.1.
---@field buoyancy? number
---The highest bank above the water that it climbs out onto. From 0 to 100 m. Biped 0.8, quadruped
---0.6, cart 0, horse 0.6, dog 0.4.
---@field climb_height? number
---How quickly water slows it, and a flow takes it along. From 0 to 1000 1/s. Biped 4, quadruped 4,
---cart 4, horse 4, dog 4.
---@field drag? number
---Multiplies the translation of root motion. From 0 to 1000. Biped 1, quadruped 1, cart 1, horse 1,
---dog 1.
---@field root_motion_scale? number
---What forces act on. From 0.001 to 1e9 kg. Biped 70, quadruped 400, cart 300, horse 500, dog 28.
---@field mass? number
---Multiplies the weight that it puts on a dynamic solid. From 0 to 1000. Biped 1, quadruped 1, cart
---1, horse 1, dog 1.
---@field weight_scale? number
---Multiplies the shove that it gives a dynamic solid. From 0 to 1000. Biped 1, quadruped 1, cart 1,
---horse 1, dog 1.
---@field push_scale? number
---The most that the spine bends, from tail to nose. For animation only. From 0 to 180 degrees.
---Biped 0, quadruped 45, cart 0, horse 30, dog 60.
---@field max_bend? number
---The most that it leans into a turn. For animation only. From 0 to 89 degrees. Biped 20, quadruped
---15, cart 0, horse 15, dog 25.
---@field max_lean? number
---The distance of one cycle of stride_phase. From 0.001 to 1000 m. Biped 2, quadruped 2.4, cart
---2.2, horse 2.4, dog 1.2.
---@field stride_length? number
---Steer round other movers while under an order. Biped true, quadruped true, cart true, horse true,
---dog true.
---@field avoid? boolean
---Block other movers, and be blocked by them. Biped true, quadruped true, cart true, horse true,
---dog true.
---@field solid? boolean
---Movers of a lower priority make way for it, and it leaves the dodging to them. From -1e6 to 1e6.
---Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@field priority? number
---The groups that it is in, as a sum of 1, 2, 4 and so on. From 0 to 0xffffffff. Biped 1, quadruped
---1, cart 1, horse 1, dog 1.
---@field groups? number
---It and the movers in these groups pass through each other, and do not dodge. From 0 to
---0xffffffff. Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@field ignore_groups? number
---Routes may walk off drops this high. From 0 to 100 m. Biped 0, quadruped 0, cart 0, horse 0, dog
---0.
---@field drop_height? number
---Routes may jump gaps this wide. From 0 to 100 m. Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@field jump_distance? number
---The most sideways acceleration; 0 is no limit. Low values make fast turns wide. From 0 to 1e6
---m/s^2. Biped 0, quadruped 0, cart 0, horse 6, dog 8.
---@field grip? number
---How quickly its acceleration changes; 0 is no limit. Low values answer late. From 0 to 1e9 m/s^3.
---Biped 0, quadruped 0, cart 0, horse 40, dog 120.
---@field jerk? number
---The share of its top speed that is left straight up the steepest ground that it stands on. From
---0.01 to 1. Biped 1, quadruped 1, cart 1, horse 0.4, dog 0.6.
---@field uphill_scale? number
---How far behind its middle it turns on the spot. From 0 to 100 m. Biped 0, quadruped 0, cart 0,
---horse 0.5, dog 0.2.
---@field pivot_offset? number
---0, 2, 4, 6 or 8 legs, whose feet are placed on the ground. For animation only. From 0 to 8. Biped
---0, quadruped 0, cart 0, horse 4, dog 4.
---@field legs? number
---From the ground to the top of a leg; 0 takes it from the height. For animation only. From 0 to
---200 m. Biped 0, quadruped 0, cart 0, horse 1.35, dog 0.52.
---@field hip_height? number
---Keep to the ground round an outer edge that gravity wraps round, at any speed and whatever the
---up_rate. Biped false, quadruped false, cart false, horse false, dog false.
---@field cling? boolean
---The layers of the solids that it meets, as a sum of 1, 2, 4 and so on. It passes through the
---rest. From 0 to 0xffffffff. Biped 0xffffffff, quadruped 0xffffffff, cart 0xffffffff, horse
---0xffffffff, dog 0xffffffff.
---@field collides_with? number
---A table such as { road = 0.5, mud = 5, lava = false }. Each number multiplies a route's length on
---that material or kind of link, and false forbids it. Other ground costs 1.
---@field costs? table<string, number|false>
---A list of { name, speed, turn_rate, stride_length, acceleration, min_time, footfalls }, slowest
---first. Each holds up to its speed and for at least its min_time, and its other numbers replace
---the tuning's.
---@field gaits? lope.Gait[]
---@field [string] table the params of a behaviour of your own

---@alias lope.SettingName
---| "radius"
---| "height"
---| "length"
---| "step_height"
---| "max_slope"
---| "max_speed"
---| "reverse_speed"
---| "acceleration"
---| "braking"
---| "strafe"
---| "turn_rate"
---| "turn_acceleration"
---| "reverse_turn_scale"
---| "min_turn_radius"
---| "pivot_rate"
---| "aligned_angle"
---| "arrive_radius"
---| "ensure_arrival"
---| "blocked_time"
---| "up_rate"
---| "air_control"
---| "jump_height"
---| "coyote_time"
---| "jump_buffer"
---| "crouch_height"
---| "crouch_speed"
---| "swim_speed"
---| "buoyancy"
---| "climb_height"
---| "drag"
---| "root_motion_scale"
---| "mass"
---| "weight_scale"
---| "push_scale"
---| "max_bend"
---| "max_lean"
---| "stride_length"
---| "avoid"
---| "solid"
---| "priority"
---| "groups"
---| "ignore_groups"
---| "drop_height"
---| "jump_distance"
---| "grip"
---| "jerk"
---| "uphill_scale"
---| "pivot_offset"
---| "legs"
---| "hip_height"
---| "cling"
---| "collides_with"
---| "costs"
---| "gaits"

---@class lope.Factors
---Multiplies its gravity.
---@field gravity? number
---Multiplies that setting.
---@field radius? number
---Multiplies that setting.
---@field height? number
---Multiplies that setting.
---@field length? number
---Multiplies that setting.
---@field step_height? number
---Multiplies that setting.
---@field max_slope? number
---Multiplies that setting.
---@field max_speed? number
---Multiplies that setting.
---@field reverse_speed? number
---Multiplies that setting.
---@field acceleration? number
---Multiplies that setting.
---@field braking? number
---Multiplies that setting.
---@field turn_rate? number
---Multiplies that setting.
---@field turn_acceleration? number
---Multiplies that setting.
---@field reverse_turn_scale? number
---Multiplies that setting.
---@field min_turn_radius? number
---Multiplies that setting.
---@field pivot_rate? number
---Multiplies that setting.
---@field aligned_angle? number
---Multiplies that setting.
---@field arrive_radius? number
---Multiplies that setting.
---@field blocked_time? number
---Multiplies that setting.
---@field up_rate? number
---Multiplies that setting.
---@field air_control? number
---Multiplies that setting.
---@field jump_height? number
---Multiplies that setting.
---@field coyote_time? number
---Multiplies that setting.
---@field jump_buffer? number
---Multiplies that setting.
---@field crouch_height? number
---Multiplies that setting.
---@field crouch_speed? number
---Multiplies that setting.
---@field swim_speed? number
---Multiplies that setting.
---@field buoyancy? number
---Multiplies that setting.
---@field climb_height? number
---Multiplies that setting.
---@field drag? number
---Multiplies that setting.
---@field root_motion_scale? number
---Multiplies that setting.
---@field mass? number
---Multiplies that setting.
---@field weight_scale? number
---Multiplies that setting.
---@field push_scale? number
---Multiplies that setting.
---@field max_bend? number
---Multiplies that setting.
---@field max_lean? number
---Multiplies that setting.
---@field stride_length? number
---Multiplies that setting.
---@field priority? number
---Multiplies that setting.
---@field groups? number
---Multiplies that setting.
---@field ignore_groups? number
---Multiplies that setting.
---@field drop_height? number
---Multiplies that setting.
---@field jump_distance? number
---Multiplies that setting.
---@field grip? number
---Multiplies that setting.
---@field jerk? number
---Multiplies that setting.
---@field uphill_scale? number
---Multiplies that setting.
---@field pivot_offset? number
---Multiplies that setting.
---@field legs? number
---Multiplies that setting.
---@field hip_height? number
---@field [string] lope.NoSuchKey

---@class lope.CameraSettings
---The length of the arm. At 0 the view is from the pivot. From 0 to 10000 m. Default 4.
---@field distance? number
---Of the pivot that it looks at and orbits, above the target's feet. From -10000 to 10000 m.
---Default 1.5.
---@field height? number
---The pitch that it starts with, held to the limits. Negative looks down. From -90 to 90 degrees.
---Default -15.
---@field pitch? number
---The farthest that it looks down. From -90 to 90 degrees. Default -80.
---@field min_pitch? number
---The farthest that it looks up. From -90 to 90 degrees. Default 80.
---@field max_pitch? number
---How far the pivot trails a steadily moving target, in time. From 0 to 100 s. Default 0.1.
---@field lag? number
---The room that it keeps from walls. Make it more than the way to the near plane's corners. From
---0.01 to 100 m. Default 0.2.
---@field radius? number
---The time in which a shortened arm gets back 63% of the way. It comes in at once. From 0 to 100 s.
---Default 0.3.
---@field ease_out? number
---The fastest that it swings behind a moving target. At 0 it never yaws by itself. From 0 to 10000
---degrees/s. Default 0.
---@field recenter? number
---How long after an orbit it starts to. From 0 to 10000 s. Default 1.
---@field recenter_delay? number
---The fastest that it rolls to a new up; 0 is no limit. While its target rolls over, it rolls at
---the target's rate. From 0 to 1e6 degrees/s. Default 360.
---@field up_rate? number
---How far its up trails a target that steadily tilts, in time. It softens the edges of a planet.
---From 0 to 100 s. Default 0.
---@field up_lag? number
---How far a target in the air may rise or fall before it follows. It settles after the landing.
---From 0 to 10000 m. Default 0.
---@field vertical_dead_zone? number
---How far the pivot leads a target that moves along the floor, in time. A platform's speed does not
---count. From 0 to 100 s. Default 0.
---@field look_ahead? number
---Poles and beams up to this thick may pass between it and its target. It still keeps out of them.
---From 0 to 100 m. Default 0.
---@field ignore_thin? number
---The layers of the solids that shorten its arm, as a sum of 1, 2, 4 and so on. From 0 to
---0xffffffff. Default 0xffffffff.
---@field collides_with? number
---@field [string] lope.NoSuchKey

---@alias lope.CameraSettingName
---| "distance"
---| "height"
---| "pitch"
---| "min_pitch"
---| "max_pitch"
---| "lag"
---| "radius"
---| "ease_out"
---| "recenter"
---| "recenter_delay"
---| "up_rate"
---| "up_lag"
---| "vertical_dead_zone"
---| "look_ahead"
---| "ignore_thin"
---| "collides_with"

-- The globals of a tuning file

---Half the body's width. From 0.01 to 100 m. Biped 0.35, quadruped 0.4, cart 0.7, horse 0.4, dog
---0.16.
---@type number
radius = nil

---From the feet to the top of the body; at least twice the radius. From 0.02 to 200 m. Biped 1.8,
---quadruped 1.6, cart 1.4, horse 1.6, dog 0.65.
---@type number
height = nil

---From nose to tail. Up to twice the radius, the body is an upright capsule. From 0 to 200 m. Biped
---0, quadruped 2.2, cart 3, horse 2.2, dog 0.95.
---@type number
length = nil

---The tallest step that it walks up, or down without leaving the ground. From 0 to 100 m. Biped
---0.4, quadruped 0.4, cart 0.15, horse 0.4, dog 0.3.
---@type number
step_height = nil

---The steepest ground that it stands on. Anything steeper is a wall. From 0 to 89 degrees. Biped
---45, quadruped 45, cart 25, horse 45, dog 45.
---@type number
max_slope = nil

---Top speed along the floor. From 0 to 1000 m/s. Biped 6, quadruped 6, cart 6, horse 11, dog 10.
---@type number
max_speed = nil

---Top speed tail first. At 0 it never backs up. From 0 to 1000 m/s. Biped 3, quadruped 1.5, cart 2,
---horse 1.5, dog 1.
---@type number
reverse_speed = nil

---How quickly it gains speed. From 0.001 to 1e6 m/s^2. Biped 30, quadruped 12, cart 4, horse 4, dog
---7.
---@type number
acceleration = nil

---How quickly it loses speed. Low values slide. From 0.001 to 1e6 m/s^2. Biped 40, quadruped 16,
---cart 8, horse 6, dog 9.
---@type number
braking = nil

---True: velocity follows the input, and facing catches up. False: it moves only along its facing.
---Biped true, quadruped false, cart false, horse false, dog false.
---@type boolean
strafe = nil

---The fastest turn on the move. The turning circle's radius is speed over this. From 0 to 1e6
---degrees/s. Biped 720, quadruped 90, cart 90, horse 90, dog 200.
---@type number
turn_rate = nil

---How quickly a turn starts and ends; 0 is no limit. Low values feel heavy. From 0 to 1e7
---degrees/s^2. Biped 0, quadruped 720, cart 360, horse 480, dog 1440.
---@type number
turn_acceleration = nil

---Backing up turns this many times faster. From 0.01 to 100. Biped 1, quadruped 1.5, cart 1, horse
---1.5, dog 1.5.
---@type number
reverse_turn_scale = nil

---The tightest circle at any speed. Above 0 it can neither pivot, strafe nor tighten by slowing.
---From 0 to 10000 m. Biped 0, quadruped 0, cart 4, horse 0, dog 0.
---@type number
min_turn_radius = nil

---The turn rate of a pivot. At 0 it does not pivot. From 0 to 1e6 degrees/s. Biped 720, quadruped
---180, cart 0, horse 120, dog 270.
---@type number
pivot_rate = nil

---The heading error within which it counts as aligned, and a pivot ends. From 0 to 180 degrees.
---Biped 11.5, quadruped 11.5, cart 11.5, horse 11.5, dog 11.5.
---@type number
aligned_angle = nil

---How near along the floor counts as there, for a goal up to the body's height above or below the
---feet. From 0 to 10000 m. Biped 0.25, quadruped 0.25, cart 0.5, horse 0.25, dog 0.25.
---@type number
arrive_radius = nil

---After behaviours have run, slow down, back up or loop as the goal needs. False leaves that to
---behaviours, and may orbit. Biped true, quadruped true, cart true, horse true, dog true.
---@type boolean
ensure_arrival = nil

---How long it pushes without getting anywhere before an order ends as blocked. From 0.01 to 1e6 s.
---Biped 1, quadruped 1, cart 1, horse 1, dog 1.
---@type number
blocked_time = nil

---The fastest that it rolls over to a new gravity; 0 is no limit. On a planet it needs speed over
---radius. From 0 to 1e6 degrees/s. Biped 360, quadruped 360, cart 360, horse 360, dog 360.
---@type number
up_rate = nil

---The share of its acceleration that it has in the air, and of its turn rate unless it strafes.
---From 0 to 1. Biped 0.3, quadruped 0.1, cart 0, horse 0.1, dog 0.1.
---@type number
air_control = nil

---How high a jump lifts the feet. From 0 to 1000 m. Biped 1.25, quadruped 1, cart 0, horse 1, dog
---0.8.
---@type number
jump_height = nil

---How long after leaving the ground it may still jump. From 0 to 10 s. Biped 0.1, quadruped 0.1,
---cart 0, horse 0.1, dog 0.1.
---@type number
coyote_time = nil

---How long a jump asked for in the air waits for the landing. From 0 to 10 s. Biped 0.1, quadruped
---0.1, cart 0, horse 0.1, dog 0.1.
---@type number
jump_buffer = nil

---The body's height when crouched. From 0.02 to 200 m. Biped 1.1, quadruped 1.1, cart 1.4, horse
---1.1, dog 0.45.
---@type number
crouch_height = nil

---Top speed when crouched. From 0 to 1000 m/s. Biped 3, quadruped 3, cart 6, horse 3, dog 1.5.
---@type number
crouch_speed = nil

---Top speed through water. From 0 to 1000 m/s. Biped 3, quadruped 2.5, cart 1, horse 2.5, dog 1.2.
---@type number
swim_speed = nil

---The lift when wholly under water, over its weight. Above 1 it floats, with the inverse of this
---under water. From 0 to 10. Biped 1.25, quadruped 1.25, cart 0.5, horse 1.25, dog 1.1.
---@type number
buoyancy = nil

---The highest bank above the water that it climbs out onto. From 0 to 100 m. Biped 0.8, quadruped
---0.6, cart 0, horse 0.6, dog 0.4.
---@type number
climb_height = nil

---How quickly water slows it, and a flow takes it along. From 0 to 1000 1/s. Biped 4, quadruped 4,
---cart 4, horse 4, dog 4.
---@type number
drag = nil

---Multiplies the translation of root motion. From 0 to 1000. Biped 1, quadruped 1, cart 1, horse 1,
---dog 1.
---@type number
root_motion_scale = nil

---What forces act on. From 0.001 to 1e9 kg. Biped 70, quadruped 400, cart 300, horse 500, dog 28.
---@type number
mass = nil

---Multiplies the weight that it puts on a dynamic solid. From 0 to 1000. Biped 1, quadruped 1, cart
---1, horse 1, dog 1.
---@type number
weight_scale = nil

---Multiplies the shove that it gives a dynamic solid. From 0 to 1000. Biped 1, quadruped 1, cart 1,
---horse 1, dog 1.
---@type number
push_scale = nil

---The most that the spine bends, from tail to nose. For animation only. From 0 to 180 degrees.
---Biped 0, quadruped 45, cart 0, horse 30, dog 60.
---@type number
max_bend = nil

---The most that it leans into a turn. For animation only. From 0 to 89 degrees. Biped 20, quadruped
---15, cart 0, horse 15, dog 25.
---@type number
max_lean = nil

---The distance of one cycle of stride_phase. From 0.001 to 1000 m. Biped 2, quadruped 2.4, cart
---2.2, horse 2.4, dog 1.2.
---@type number
stride_length = nil

---Steer round other movers while under an order. Biped true, quadruped true, cart true, horse true,
---dog true.
---@type boolean
avoid = nil

---Block other movers, and be blocked by them. Biped true, quadruped true, cart true, horse true,
---dog true.
---@type boolean
solid = nil

---Movers of a lower priority make way for it, and it leaves the dodging to them. From -1e6 to 1e6.
---Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@type number
priority = nil

---The groups that it is in, as a sum of 1, 2, 4 and so on. From 0 to 0xffffffff. Biped 1, quadruped
---1, cart 1, horse 1, dog 1.
---@type number
groups = nil

---It and the movers in these groups pass through each other, and do not dodge. From 0 to
---0xffffffff. Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@type number
ignore_groups = nil

---Routes may walk off drops this high. From 0 to 100 m. Biped 0, quadruped 0, cart 0, horse 0, dog
---0.
---@type number
drop_height = nil

---Routes may jump gaps this wide. From 0 to 100 m. Biped 0, quadruped 0, cart 0, horse 0, dog 0.
---@type number
jump_distance = nil

---The most sideways acceleration; 0 is no limit. Low values make fast turns wide. From 0 to 1e6
---m/s^2. Biped 0, quadruped 0, cart 0, horse 6, dog 8.
---@type number
grip = nil

---How quickly its acceleration changes; 0 is no limit. Low values answer late. From 0 to 1e9 m/s^3.
---Biped 0, quadruped 0, cart 0, horse 40, dog 120.
---@type number
jerk = nil

---The share of its top speed that is left straight up the steepest ground that it stands on. From
---0.01 to 1. Biped 1, quadruped 1, cart 1, horse 0.4, dog 0.6.
---@type number
uphill_scale = nil

---How far behind its middle it turns on the spot. From 0 to 100 m. Biped 0, quadruped 0, cart 0,
---horse 0.5, dog 0.2.
---@type number
pivot_offset = nil

---0, 2, 4, 6 or 8 legs, whose feet are placed on the ground. For animation only. From 0 to 8. Biped
---0, quadruped 0, cart 0, horse 4, dog 4.
---@type number
legs = nil

---From the ground to the top of a leg; 0 takes it from the height. For animation only. From 0 to
---200 m. Biped 0, quadruped 0, cart 0, horse 1.35, dog 0.52.
---@type number
hip_height = nil

---Keep to the ground round an outer edge that gravity wraps round, at any speed and whatever the
---up_rate. Biped false, quadruped false, cart false, horse false, dog false.
---@type boolean
cling = nil

---The layers of the solids that it meets, as a sum of 1, 2, 4 and so on. It passes through the
---rest. From 0 to 0xffffffff. Biped 0xffffffff, quadruped 0xffffffff, cart 0xffffffff, horse
---0xffffffff, dog 0xffffffff.
---@type number
collides_with = nil

---A table such as { road = 0.5, mud = 5, lava = false }. Each number multiplies a route's length on
---that material or kind of link, and false forbids it. Other ground costs 1.
---@type table<string, number|false>
costs = nil

---A list of { name, speed, turn_rate, stride_length, acceleration, min_time, footfalls }, slowest
---first. Each holds up to its speed and for at least its min_time, and its other numbers replace
---the tuning's.
---@type lope.Gait[]
gaits = nil

---Turns harder for a goal inside the turning circle, and no harder than that goal needs.
---@type lope.AdaptiveTurnParams
adaptive_turn = nil

---Runs after another mover while it is in range, and once it has caught up, keeps pace with it.
---@type lope.ChaseParams
chase = nil

---Runs from another mover that comes too near.
---@type lope.FleeParams
flee = nil

---Keeps with the others that have this behaviour, grazes when left alone, and shies from a threat.
---@type lope.FlockParams
flock = nil

---Walks from point to point, and waits at each.
---@type lope.PatrolParams
patrol = nil

---Jumps by the named input `jump`, which is 1 while its button is held. Letting go cuts a jump
---short, and a press in the air jumps off a wall or off nothing.
---@type lope.PlatformerParams
platformer = nil

---A mount with sense: it bends the rider's stick to keep to a road and to pass a tree, and it stops
---short of a wall or a cliff.
---@type lope.RideAssistParams
ride_assist = nil

---Stops and turns on the spot, instead of running a wide circle round the goal.
---@type lope.TurnInPlaceParams
turn_in_place = nil

---Lays a smooth detour round a sharp turn, so that the body swings wide and comes back onto the
---goal instead of circling it.
---@type lope.TurnWaypointsParams
turn_waypoints = nil

---Ambles between random spots near where it first stood.
---@type lope.WanderParams
wander = nil

---For a camera: The length of the arm. At 0 the view is from the pivot. From 0 to 10000 m. Default
---4.
---@type number
distance = nil

---For a camera: Of the pivot that it looks at and orbits, above the target's feet. From -10000 to
---10000 m. Default 1.5.
---@type number
height = nil

---For a camera: The pitch that it starts with, held to the limits. Negative looks down. From -90 to
---90 degrees. Default -15.
---@type number
pitch = nil

---For a camera: The farthest that it looks down. From -90 to 90 degrees. Default -80.
---@type number
min_pitch = nil

---For a camera: The farthest that it looks up. From -90 to 90 degrees. Default 80.
---@type number
max_pitch = nil

---For a camera: How far the pivot trails a steadily moving target, in time. From 0 to 100 s.
---Default 0.1.
---@type number
lag = nil

---For a camera: The room that it keeps from walls. Make it more than the way to the near plane's
---corners. From 0.01 to 100 m. Default 0.2.
---@type number
radius = nil

---For a camera: The time in which a shortened arm gets back 63% of the way. It comes in at once.
---From 0 to 100 s. Default 0.3.
---@type number
ease_out = nil

---For a camera: The fastest that it swings behind a moving target. At 0 it never yaws by itself.
---From 0 to 10000 degrees/s. Default 0.
---@type number
recenter = nil

---For a camera: How long after an orbit it starts to. From 0 to 10000 s. Default 1.
---@type number
recenter_delay = nil

---For a camera: The fastest that it rolls to a new up; 0 is no limit. While its target rolls over,
---it rolls at the target's rate. From 0 to 1e6 degrees/s. Default 360.
---@type number
up_rate = nil

---For a camera: How far its up trails a target that steadily tilts, in time. It softens the edges
---of a planet. From 0 to 100 s. Default 0.
---@type number
up_lag = nil

---For a camera: How far a target in the air may rise or fall before it follows. It settles after
---the landing. From 0 to 10000 m. Default 0.
---@type number
vertical_dead_zone = nil

---For a camera: How far the pivot leads a target that moves along the floor, in time. A platform's
---speed does not count. From 0 to 100 s. Default 0.
---@type number
look_ahead = nil

---For a camera: Poles and beams up to this thick may pass between it and its target. It still keeps
---out of them. From 0 to 100 m. Default 0.
---@type number
ignore_thin = nil

---For a camera: The layers of the solids that shorten its arm, as a sum of 1, 2, 4 and so on. From
---0 to 0xffffffff. Default 0xffffffff.
---@type number
collides_with = nil
