-- A room with one of everything, and random legal calls to make in it. All come from math.random.

local lope = require "lope"

local chaos = {}

local function pick(list) return list[math.random(#list)] end
local function number(size) return (2 * math.random() - 1) * size end
local function vector(size) return lope.vec(number(size), number(size), number(size)) end
local function spot() return lope.vec(number(8), math.random() * 3, number(8)) end
local function level() return lope.vec(number(1), 0, 1e-3 + math.random()) end

local NUMBERS = {}
for _, setting in ipairs(lope.settings()) do
  local sizes = { radius = true, height = true, length = true, step_height = true, legs = true }
  local keeps_floor = setting.name ~= "collides_with" -- another mask would lose the floor
  if setting.kind == "number" and keeps_floor and not sizes[setting.name] then
    table.insert(NUMBERS, setting)
  end
end

-- A facing may be refused, because up can be anywhere.
local function unless_along_up(call, ...)
  local ok, problem = pcall(call, ...)
  assert(ok or problem:find "along up", problem)
end

local ACTS = {
  function(m) m:move(vector(1)) end,
  function(m) m:back(vector(1)) end,
  function(m) m:look(vector(1)) end,
  function(m) m:jump { in_air = math.random() < 0.5 } end,
  function(m) m:crouch(math.random() < 0.5) end,
  function(m) m:add_impulse(vector(pick { 100, 5000 })) end,
  function(m) m:add_force(vector(5000)) end,
  function(m) m:set_velocity(vector(pick { 0, 5, 50 })) end,
  function(m) m:root_motion(vector(0.3), number(40)) end,
  function(m) m:scale { [pick(NUMBERS).name] = pick { 0, 0.5, 3 }, gravity = pick { 0, 1, 4 } } end,
  function(m) m:set_mode(pick { "none", "walk", "walk", "fall", "fly", "swim", "external" }) end,
  function(m) m:constrain(pick { false, false, vector(1), level() } or nil) end,
  function(m) m:set_gravity(pick { false, false, vector(10), lope.vec() } or nil) end,
  function(m) m:teleport(spot() + { 0, 2.5, 0 }) end,
  function(m) m:go_to(spot(), { stop = math.random() < 0.5, within = pick { 0, 0.3, 4 } }) end,
  function(m) unless_along_up(m.go_to, m, spot(), { facing = level() }) end,
  function(m) unless_along_up(m.face, m, level()) end,
  function(m) m:follow({ spot(), spot(), spot() }, { loop = math.random() < 0.5 }) end,
  function(m) m:detour(lope.path { from = spot(), to = spot(), radius = 2, reverse = true }) end,
  function(m) m:stop() end,
  function(m)
    local steps = { { wait = 0.05 }, { emit = "a", data = { 1 } }, { jump = true } }
    table.insert(steps, math.random(4), { go_to = spot(), within = 4 })
    table.insert(steps, math.random(5), { follow = { spot(), spot() } })
    m:sequence(steps, { loop = math.random() < 0.5 })
  end,
  function(m) m.steering:pivot() end,
  function(m)
    local radius, length = pick { 0.1, 0.4, 0.7 }, pick { 0, 1, 3 }
    m:set { radius = radius, length = length, height = math.max(m:get "height", 2 * radius) }
  end,
  function(m)
    local setting = pick(NUMBERS)
    m:set { [setting.name] = pick { setting.min, math.min(setting.max, 1000) } }
  end,
  function(m) m:unset(pick(NUMBERS).name) end,
}

function chaos.furnish(world, seed)
  world:add_plane { normal = { 0, 1, 0 } }
  local boxes = {}
  for index = 1, 6 do
    boxes[index] = world:add_box { center = spot(), size = { 2, 1, 3 }, dynamic = index == 1 }
  end
  world:add_sphere { center = { 0, 9, 0 }, radius = 3 }
  world:add_gravity { kind = "sphere", center = { 0, 9, 0 }, range = 6, fade = 1 }
  world:add_volume { center = spot(), size = { 6, 5, 6 }, water = true, flow = vector(2) }
  world:add_volume { center = spot(), size = { 6, 9, 6 }, flow = vector(6) }
  local cures = { "turn_in_place", "adaptive_turn", "turn_waypoints" }
  local tuning = { base = pick { "biped", "quadruped", "cart" }, behaviours = { cures[seed % 4] } }
  tuning.legs = seed % 5 * 2
  local mover = world:add_mover { tuning = tuning, position = { 0, 4, 0 } }
  return mover, world:add_camera { target = mover, recenter = 90 }, boxes
end

function chaos.build(seed)
  local world = lope.world { seed = seed }
  return world, chaos.furnish(world, seed)
end

function chaos.nudge(boxes)
  local box = pick(boxes)
  box:move_to(box.position + vector(0.05), lope.frame { up = box.frame.up + vector(0.02) })
end

-- A call on the mover now and then, a nudge to a box, and a step or an advance.
function chaos.frame(world, mover, boxes)
  if math.random() < 0.3 then pick(ACTS)(mover) end
  chaos.nudge(boxes)
  world[pick { "step", "advance" }](world, pick { 1e-4, 1 / 60, 1 / 60, 0.1 })
end

function chaos.act(mover) pick(ACTS)(mover) end

return chaos
