-- For each setting, a situation that it decides, tried with several values. The answers come from
-- its meaning in docs/settings.md. A setting with no situation here fails the last test.

local lu = require "luaunit"
local lope = require "lope"
local motion = require "motion"
local stage = require "stage"

local near, between = stage.near, stage.between
local person, horse, cart = stage.person, stage.horse, stage.cart

local G = 10 -- m/s^2, on every stage
local SKIN = 0.005 -- m: a body keeps this far from walls
local AHEAD, BEHIND, LEFT, STILL = { 0, 0, -1 }, { 0, 0, 1 }, { -1, 0, 0 }, { 0, 0, 0 }

local tests = {}

-- Makes the test of one setting. The situation gets a stage and a value, for each of the values.
local function trials(prefix)
  return function(key, values, situation)
    assert(values[2] ~= nil, key .. " needs two values or more")
    tests[prefix .. key] = function()
      for _, value in ipairs(values) do
        local ok, problem = pcall(
          stage.everywhere,
          function(s) situation(s, value) end,
          { 60, 100 }
        )
        if not ok then error(("%s\n  with %s = %s"):format(problem, key, value), 0) end
      end
    end
  end
end

local setting, gait_key = trials "test_mover_", trials "test_gait_"
local camera_setting = trials "test_camera_"

-- A mover that has settled at the origin, on a floor.
local function standing(s, tuning)
  s:floor()
  local mover = s:mover(tuning)
  s:run(0.1)
  return mover
end

local function wall(s, distance) return s:plane({ 0, 0, -distance }, BEHIND) end

-- The angle between two unit vectors, in degrees.
local function angle(a, b) return math.deg(math.atan(a:cross(b):length(), a:dot(b))) end

-- Holds the stick hard left, nose or tail first.
local function circle(s, mover, seconds, method)
  s:run(seconds, function() mover[method or "move"](mover, -mover.frame.right) end)
end

-- How fast the body turns on such a circle, in degrees/s.
local function circling_rate(s, mover, method)
  circle(s, mover, 2, method)
  local before = mover.frame.forward
  circle(s, mover, 0.2, method)
  return angle(before, mover.frame.forward) / 0.2
end

local function water(s, surface, flow)
  local center, size = s:at { 0, surface - 50, 0 }, { 200, 100, 200 }
  flow = s:way(flow or STILL)
  s.world:add_volume { center = center, size = size, frame = s:frame(), water = true, flow = flow }
end

setting("cling", { false, true }, function(s, cling)
  s.world:add_gravity { kind = "solid", solid = s:box({ 0, -3, 0 }, { 6, 6, 6 }) }
  local mover = s:mover(person { cling = cling })
  s:run(2, function() mover:move(mover.frame.forward) end)
  lu.assertEquals(s:count "leave_ground" == 0, cling)
end)

-- The body

setting("radius", { 0.2, 0.7 }, function(s, radius)
  local mover = standing(s, person { radius = radius })
  wall(s, 2)
  s:push(mover, AHEAD, 1)
  near(s:feet(mover).z, -2 + radius + SKIN, 0.003)
end)

setting("length", { 1.5, 4 }, function(s, length)
  local mover = standing(s, horse { length = length })
  wall(s, 4)
  s:push(mover, AHEAD, 2)
  near(s:feet(mover).z, -4 + length / 2 + SKIN, 0.003)
end)

-- Under a ceiling, a jump lifts the feet by the room over the head.
local function head_room(s, mover)
  s:plane({ 0, 3, 0 }, { 0, -1, 0 })
  mover:jump { height = 4 }
  local highest = 0
  s:run(1, function() highest = math.max(highest, s:feet(mover).y) end)
  return highest
end

setting("height", { 1.2, 2.5 }, function(s, height)
  local mover = standing(s, person { height = height })
  near(head_room(s, mover), 3 - height, SKIN)
end)

setting("crouch_height", { 0.9, 1.5 }, function(s, height)
  local mover = standing(s, person { crouch_height = height })
  mover:crouch(true)
  near(head_room(s, mover), 3 - height, SKIN)
end)

setting("step_height", { 0.15, 0.6 }, function(s, step)
  s:floor()
  for lane, rise in ipairs { step - 0.02, step + 0.02 } do
    s:box({ 10 * lane, rise / 2, -5 }, { 4, rise, 8 })
    local mover = s:mover(person { step_height = step }, { 10 * lane, 0, 0 })
    s:push(mover, AHEAD, 1)
    near(s:feet(mover).y, rise < step and rise or 0, 0.01, "the height that it reached")

    mover:teleport(s:at { 10 * lane, rise, -7 }, s:way(AHEAD))
    s:run(0.1)
    local flew = s:push(mover, AHEAD, 1, function() return not mover.grounded end)
    lu.assertEquals(flew, rise > step, "whether it left the ground on the way down")
  end
end)

setting("max_slope", { 20, 60 }, function(s, limit)
  for _, slope in ipairs { limit - 1, limit + 1 } do
    local tilt = math.rad(slope)
    local hill = s:plane(STILL, { 0, math.cos(tilt), math.sin(tilt) })
    local mover = s:mover(person { max_slope = limit }, { 0, 0.4 / math.cos(tilt) - 0.39, 0 })
    s:run(1)
    lu.assertEquals(mover.grounded, slope < limit, "whether it stands")
    lu.assertEquals(s:feet(mover).y < -0.2, slope > limit, "whether it slid")
    hill:remove()
    mover:remove()
  end
end)

-- Speed

-- The way that it covers in a second, once it is up to speed.
local function pace(s, mover, method)
  local function go() mover[method or "move"](mover, s:way(method and BEHIND or AHEAD)) end
  s:run(3, go)
  local from = s:feet(mover)
  s:run(1, go)
  return stage.flat_distance(from, s:feet(mover))
end

setting("max_speed", { 2, 11 }, function(s, speed)
  near(pace(s, standing(s, person { max_speed = speed })), speed, 0.001)
  near(pace(s, s:mover(horse { max_speed = speed }, { 9, 0, 0 })), speed, 0.001)
end)

setting(
  "reverse_speed",
  { 0, 0.7, 4 },
  function(s, speed)
    near(pace(s, standing(s, horse { reverse_speed = speed }), "back"), speed, 0.001)
  end
)

setting("crouch_speed", { 1, 4.5 }, function(s, speed)
  local mover = standing(s, person { crouch_speed = speed })
  mover:crouch(true)
  near(pace(s, mover), speed, 0.001)
end)

-- One body that strafes, and one that does not.
local function of_each_kind(s, changes)
  s:floor()
  return { s:mover(person(changes)), s:mover(horse(changes), { 9, 0, 0 }) }
end

setting("acceleration", { 2, 9 }, function(s, rate)
  for _, mover in ipairs(of_each_kind(s, { acceleration = rate })) do
    s:push(mover, AHEAD, 0.5)
    near(mover.speed, rate * 0.5, 0.001)
  end
end)

setting("braking", { 3, 12 }, function(s, rate)
  for _, mover in ipairs(of_each_kind(s, { braking = rate })) do
    s:push(mover, AHEAD, 1)
    local from = s:feet(mover)
    s:run(2.5)
    near(stage.flat_distance(from, s:feet(mover)), 6 ^ 2 / (2 * rate), 6 * s.dt, "its skid")
  end
end)

-- An S-curve to 6 m/s takes at least 2 sqrt(6 / jerk) seconds.
setting("jerk", { 4, 15 }, function(s, jerk)
  for _, mover in ipairs(of_each_kind(s, { jerk = jerk })) do
    s:run(0.1)
    local watch, seen = motion.watch(mover, s.dt)
    s:push(mover, AHEAD, 0.5, watch)
    near(mover.speed, jerk * 0.5 ^ 2 / 2, jerk * s.dt / 2)
    s:push(mover, AHEAD, 2.6 * math.sqrt(6 / jerk) - 0.5, watch)
    near(mover.speed, 6, 1e-9)
    s:push(mover, STILL, 2.6 * math.sqrt(6 / jerk), watch)
    lu.assertEquals(mover.speed, 0)
    between(seen.jerk, 0.98 * jerk, jerk, "its jerk")
  end
end)

setting("uphill_scale", { 0.3, 0.8 }, function(s, scale)
  for _, slope in ipairs { 15, 29.9 } do
    local tilt = math.rad(slope)
    local hill = s:plane(STILL, { 0, math.cos(tilt), math.sin(tilt) })
    for _, body in ipairs { person, horse } do
      local mover = s:mover(body { uphill_scale = scale, max_slope = 30 }, { 0, 0.7, 0 })
      s:run(1)
      near(pace(s, mover), 6 * (1 - (1 - scale) * slope / 30), 0.02, "its speed up the hill")
      s:push(mover, BEHIND, 4)
      near(mover.speed, 6, 0.001, "its speed down the hill")
      mover:remove()
    end
    hill:remove()
  end
end)

-- Turning

setting("grip", { 2, 7 }, function(s, grip)
  local mover = standing(s, horse { grip = grip })
  near(math.rad(circling_rate(s, mover)), grip / 6, 1e-6)
  near(mover.speed, 6, 1e-9)
  local strafer = s:mover(person { grip = grip }, { 50, 0, 0 })
  s:push(strafer, AHEAD, 1)
  s:push(strafer, { -0.6, 0, -0.8 }, s.dt)
  between(-s:plain(strafer.velocity).x / s.dt, 0.8 * grip, grip, "a strafing body's swerve")
end)

setting("pivot_offset", { 0.3, 1 }, function(s, offset)
  s:floor()
  for lane, base in ipairs { "quadruped", "horse", "biped" } do
    local mover = s:mover({ base = base, pivot_offset = offset }, { 10 * lane, 0, 0 })
    s:run(0.1)
    local function haunches() return mover.position - mover.frame.forward * offset end
    local first = haunches()
    mover:face(s:way { -0.6, 0, 0.8 })
    s:finish(mover, 4, function() near(haunches():distance(first), 0, 1e-3, "their slip") end)
    near(angle(mover.frame.forward, s:way { -0.6, 0, 0.8 }), 0, 0.01)
  end
end)

setting("strafe", { true, false }, function(s, strafe)
  local mover = standing(s, person { strafe = strafe, turn_rate = 90 })
  s:push(mover, AHEAD, 0.5)
  s:push(mover, LEFT, 0.5)
  near(angle(mover.frame.forward, s:way(AHEAD)), 45, 0.1, "its turn")
  near(angle(mover.velocity:unit(), s:way(AHEAD)), strafe and 90 or 45, 1, "its course")
end)

setting("turn_rate", { 40, 200 }, function(s, rate)
  local mover = standing(s, horse { turn_rate = rate })
  near(circling_rate(s, mover), rate, 0.01)
  local from = s:feet(mover)
  circle(s, mover, 180 / rate)
  near(stage.flat_distance(from, s:feet(mover)), 2 * 6 / math.rad(rate), 0.01, "its circle's width")
end)

setting("turn_acceleration", { 0, 40, 150 }, function(s, rate)
  local mover = standing(s, horse { turn_acceleration = rate })
  s:push(mover, AHEAD, 1)
  circle(s, mover, 0.5)
  local turned = rate == 0 and 90 * 0.5 or rate * 0.5 ^ 2 / 2
  near(angle(mover.frame.forward, s:way(AHEAD)), turned, 0.01 + rate * 0.5 * s.dt)
end)

setting("reverse_turn_scale", { 0.5, 2.5 }, function(s, scale)
  local mover = standing(s, horse { reverse_turn_scale = scale, turn_rate = 60 })
  near(circling_rate(s, mover, "back"), 60 * scale, 0.01)
  near(circling_rate(s, mover), 60, 0.01, "its rate nose first")
end)

setting("min_turn_radius", { 2.5, 7 }, function(s, radius)
  local mover = standing(s, cart { min_turn_radius = radius, max_speed = 2 })
  near(2 / math.rad(circling_rate(s, mover)), radius, 0.001)
end)

setting("pivot_rate", { 0, 45, 120 }, function(s, rate)
  local mover = standing(s, horse { pivot_rate = rate, turn_acceleration = 0 })
  local function pivot()
    mover:move(s:way(BEHIND))
    mover.steering:pivot()
  end
  s:run(1, pivot)
  lu.assertEquals(stage.flat_distance(s:feet(mover), STILL) < 0.01, rate > 0, "on the spot")
  if rate > 0 then near(angle(mover.frame.forward, s:way(AHEAD)), rate, rate * s.dt + 0.01) end
end)

setting("aligned_angle", { 4, 35 }, function(s, limit)
  local mover = standing(s, horse { aligned_angle = limit, pivot_rate = 30 })
  local function error_left() return angle(mover.frame.forward, s:way(LEFT)) end
  mover:move(s:way(LEFT))
  mover.steering:pivot()
  s:push(mover, LEFT, 5, function()
    if math.abs(error_left() - limit) > 2 then
      lu.assertEquals(mover.steering.aligned, error_left() < limit)
    end
    return s:count "pivot_end" > 0
  end)
  between(error_left(), limit - 2, limit, "the error at the pivot's end")
end)

-- Orders

setting("arrive_radius", { 0.6, 3 }, function(s, radius)
  local mover = standing(s, person { arrive_radius = radius, max_speed = 1 })
  mover:go_to(s:at { 0, 0, -5 }, { stop = false })
  s:finish(mover, 6)
  lu.assertEquals(s:count "arrive", 1)
  near(s:feet(mover).z, -5 + radius, 0.02)
end)

-- The goal is the centre of the circle that it runs at top speed.
setting("ensure_arrival", { true, false }, function(s, ensure)
  local mover = standing(s, horse { ensure_arrival = ensure })
  s:push(mover, AHEAD, 1)
  mover:go_to(mover.position + s:way { -6 / math.rad(90), 0, 0 })
  s:run(10)
  lu.assertEquals(s:count "arrive", ensure and 1 or 0)
end)

setting("blocked_time", { 0.3, 2.5 }, function(s, time)
  local mover = standing(s, person { blocked_time = time })
  wall(s, 0.4 + SKIN)
  mover:go_to(s:at { 0, 0, -9 })
  near(s:finish(mover, 9), time, 2.01 * s.dt)
  lu.assertEquals(s.log.blocked[1].reason, "wall")
end)

-- In the air

setting("up_rate", { 0, 40, 150 }, function(s, rate)
  local mover = s:mover(person { up_rate = rate })
  s:step()
  mover:set_gravity(s:way { G, 0, 0 })
  s:run(0.5)
  near(angle(mover.frame.up, s:way { 0, 1, 0 }), rate == 0 and 90 or rate * 0.5, 0.01)
end)

setting("air_control", { 0, 0.15, 0.8 }, function(s, share)
  for lane, body in ipairs { person, horse } do
    local mover = s:mover(body { air_control = share, acceleration = 10 }, { 9 * lane, 0, 0 })
    s:step()
    s:push(mover, AHEAD, 0.5)
    near(-s:plain(mover.velocity).z, share * 10 * 0.5, 0.001)
  end
end)

setting("jump_height", { 0, 0.5, 3 }, function(s, height)
  local mover, highest = standing(s, person { jump_height = height }), 0
  mover:jump()
  s:run(2, function() highest = math.max(highest, s:feet(mover).y) end)
  near(highest, height, 0.002)
end)

setting("coyote_time", { 0.2, 0.5 }, function(s, time)
  for _, delay in ipairs { time - 0.04, time + 0.04 } do
    local floor, mover = s:floor(), s:mover(person { coyote_time = time })
    s:run(0.1)
    floor:remove()
    s:run(delay)
    mover:jump()
    s:step()
    lu.assertEquals(s:count "jump", 1, delay < time and "in time" or "too late")
    mover:remove()
  end
end)

setting("jump_buffer", { 0.2, 0.5 }, function(s, time)
  s:floor()
  for lane, early in ipairs { time - 0.04, time + 0.04 } do
    local mover = s:mover(person { jump_buffer = time }, { 9 * lane, G / 2, 0 }) -- a 1 s fall
    s:run(1 - early)
    mover:jump()
    s:run(early + 0.1)
    lu.assertEquals(mover.grounded, early > time)
  end
end)

-- In water

setting("swim_speed", { 0.8, 4.5 }, function(s, speed)
  water(s, 0)
  near(pace(s, s:mover(person { swim_speed = speed }, { 0, -1.4, 0 })), speed, 0.01)
end)

setting("buoyancy", { 0.9, 1.1, 2.5 }, function(s, buoyancy)
  water(s, 0)
  local mover = s:mover(person { buoyancy = buoyancy }, { 0, -1.4, 0 })
  s:run(10)
  if buoyancy > 1 then return near(s:feet(mover).y, -1.8 / buoyancy, 0.005) end
  near(s:plain(mover.velocity).y, (buoyancy - 1) * G / mover:get "drag", 0.01, "its sinking")
end)

setting("climb_height", { 0.3, 1.2 }, function(s, limit)
  water(s, 0)
  for lane, bank in ipairs { limit - 0.03, limit + 0.03 } do
    s:box({ 10 * lane, bank - 5, -22 }, { 4, 10, 40 })
    local mover = s:mover(person { climb_height = limit }, { 10 * lane, -1.8 / 1.25, 0 })
    s:push(mover, AHEAD, 3)
    near(s:feet(mover).y, bank < limit and bank or -1.8 / 1.25, 0.01)
  end
end)

-- It weighs nothing under water, so drag alone acts: the speed through the water decays.
setting("drag", { 0.5, 3 }, function(s, drag)
  water(s, 20, { 1, 0, 0 })
  local mover = s:mover(person { drag = drag, buoyancy = 1 }, nil, nil, { 1, 0, 0 })
  s:step()
  mover:set_velocity(s:way { 0, -2, 0 })
  s:run(0.5)
  local left, velocity = math.exp(-drag * 0.5), s:plain(mover.velocity)
  near(velocity.y, -2 * left, 0.02, "its dive")
  near(velocity.x, 1 - left, 0.02, "its drift")
end)

-- Forces

setting("root_motion_scale", { 0.5, 3 }, function(s, scale)
  local mover = standing(s, person { root_motion_scale = scale })
  s:run(1, function() mover:root_motion { s.dt, 0, -2 * s.dt } end)
  near(stage.flat_distance(s:feet(mover), { scale, 0, -2 * scale }), 0, 1e-6)
end)

setting("mass", { 20, 500 }, function(s, mass)
  local mover = s:mover(person { mass = mass })
  mover:add_impulse(s:way { 100, 0, 0 })
  s:run(0.5, function() mover:add_force(s:way { 0, 0, 300 }) end)
  near(s:plain(mover.velocity).x, 100 / mass, 1e-6)
  near(s:plain(mover.velocity).z, 300 * 0.5 / mass, 1e-6)
end)

local function dynamic_box(s, center)
  s.world:add_box { center = s:at(center), size = { 4, 4, 4 }, frame = s:frame(), dynamic = true }
end

-- The sum of the impulses that it has given to dynamic solids.
local function impulse_given(s)
  local sum = lope.vec()
  for _, event in ipairs(s.log.push or {}) do
    sum = sum + s:plain(event.impulse)
  end
  return sum
end

setting("weight_scale", { 0, 0.3, 4 }, function(s, scale)
  dynamic_box(s, { 0, -2, 0 })
  s:mover(person { weight_scale = scale, mass = 70 })
  s:run(0.1)
  s.log.push = nil
  s:run(1)
  near(impulse_given(s).y, -G * 70 * scale, 0.01)
end)

-- It runs into a box that stays where it is, and so loses all of its 6 m/s.
setting("push_scale", { 0, 0.3, 4 }, function(s, scale)
  local mover = standing(s, person { push_scale = scale, mass = 70 })
  dynamic_box(s, { 0, 2, -6 })
  s:push(mover, AHEAD, 2, function() return s:count "hit" > 0 end)
  near(impulse_given(s).z, -70 * 6 * scale, 0.01)
end)

-- For the animator

-- On a circle of 3.8 m, a spine of 2.2 m would bend by 33 degrees.
setting("max_bend", { 0, 12, 80 }, function(s, limit)
  local mover = standing(s, horse { max_bend = limit })
  circle(s, mover, 3)
  near(mover.bend, math.min(limit, 2.2 / 6 * 90), 0.2)
end)

setting("max_lean", { 0, 8, 70 }, function(s, limit)
  local mover = standing(s, horse { max_lean = limit })
  circle(s, mover, 3)
  near(mover.lean, math.min(limit, math.deg(math.atan(6 * math.rad(90), G))), 0.2)
end)

-- The way that it goes in one cycle of the stride, at a steady speed.
local function stride(s, mover, share)
  s:push(mover, { 0, 0, -share }, 1)
  local from, phase = mover.position, mover.stride_phase
  s:push(mover, { 0, 0, -share }, 0.1)
  return mover.position:distance(from) / ((mover.stride_phase - phase) % 1)
end

setting(
  "stride_length",
  { 0.9, 5 },
  function(s, length)
    near(stride(s, standing(s, horse { stride_length = length }), 1), length, 1e-6)
  end
)

-- Among others

-- Two people 8 m apart, in line. Each is sent past the other.
-- Returns how far each left its line, and whether the first got past the second.
local function meet(s, first, second)
  s:floor()
  local a, b = s:mover(person(first)), s:mover(person(second), { 0, 0, -8 }, BEHIND)
  a:go_to(s:at { 0, 0, -12 })
  b:go_to(s:at { 0, 0, 4 })
  local met = { first = 0, second = 0 }
  s:run(4, function()
    met.first = math.max(met.first, math.abs(s:feet(a).x))
    met.second = math.max(met.second, math.abs(s:feet(b).x))
  end)
  met.passed = s:feet(a).z < s:feet(b).z
  return met
end

setting("avoid", { true, false }, function(s, avoid)
  meet(s, { avoid = avoid }, { avoid = avoid })
  lu.assertEquals(s:count "bump" == 0, avoid)
end)

setting("solid", { true, false }, function(s, solid)
  local mover = standing(s, person())
  s:mover(person { solid = solid }, { 0, 0, -3 })
  s:push(mover, AHEAD, 1, function() return s:count "bump" > 0 end)
  if solid then return near(s:feet(mover).z, -3 + 2 * 0.4, 0.1) end
  between(s:feet(mover).z, -6, -5)
end)

setting("priority", { -1, 2, 4 }, function(s, priority)
  local met = meet(s, { priority = priority }, { priority = 3 })
  local kept, dodged = met.second, met.first
  if priority > 3 then
    kept, dodged = dodged, kept
  end
  near(kept, 0, 0.01, "the swerve of the higher")
  between(dodged, 2 * 0.4, 3, "the swerve of the lower")
end)

local function passes_through(met) return met.passed and met.first + met.second < 0.01 end

setting("groups", { 2, 4, 6, 1 << 31 }, function(s, groups)
  local ignored = 4 + (1 << 31)
  local met = meet(s, { groups = groups }, { ignore_groups = ignored })
  lu.assertEquals(passes_through(met), groups & ignored ~= 0)
end)

setting("ignore_groups", { 1, 2, 12, 1 << 31 }, function(s, ignored)
  local groups = 2 + 8 + (1 << 31)
  local met = meet(s, { ignore_groups = ignored, groups = 16 }, { groups = groups })
  lu.assertEquals(passes_through(met), groups & ignored ~= 0)
end)

setting("collides_with", { 1, 3, 5, 1 + (1 << 31) }, function(s, mask)
  s:floor()
  local layers = 2 + (1 << 31)
  s.world:add_plane { point = s:at { 0, 0, -2 }, normal = s:way { 0, 0, 1 }, layers = layers }
  local mover = s:mover(person { collides_with = mask })
  s:push(mover, { 0, 0, -1 }, 1)
  lu.assertEquals(s:feet(mover).z < -2, mask & layers == 0)
end)

-- Routes

-- A patch of mud, 4 m across, lies on a straight way of 12 m. The way round it is 15.6 m or so.
setting("costs", { 1.5, 3, false }, function(s, cost)
  s:box({ 0, -0.5, 0 }, { 16, 1, 16 })
  local mud = { center = s:at(STILL), size = { 8, 1, 4 }, frame = s:frame(), material = "mud" }
  s.world:add_volume(mud)
  local mover = s:mover(person { costs = { mud = cost } }, { 0, 0, 6 })
  s.world:build_navigation()
  local muddy = false
  mover:go_to(s:at { 0, 0, -6 })
  s:finish(mover, 10, function() muddy = muddy or mover.material == "mud" end)
  lu.assertEquals({ s:count "arrive", muddy }, { 1, cost == 1.5 })
end)

-- Whether a person gets from a platform at the origin to a goal.
local function gets_to(s, tuning, goal)
  s:box({ 0, -0.5, 0 }, { 4, 1, 4 })
  local mover = s:mover(person(tuning))
  s.world:build_navigation()
  mover:go_to(s:at(goal))
  s:finish(mover, 10)
  near(s:feet(mover).y, s:count "arrive" == 1 and goal[2] or 0, 0.01)
  return s:count "arrive" == 1
end

setting("drop_height", { 0, 1.9, 2, 5 }, function(s, height)
  s:box({ 0, -2.5, 0 }, { 16, 1, 16 })
  lu.assertEquals(gets_to(s, { drop_height = height }, { 0, -2, -6 }), height >= 2)
end)

setting("jump_distance", { 0, 2.4, 2.5, 4 }, function(s, distance)
  s:box({ 0, -0.5, -6.5 }, { 4, 1, 4 })
  lu.assertEquals(gets_to(s, { jump_distance = distance }, { 0, 0, -7 }), distance >= 2.5)
end)

-- Gaits

local function two_gaits(slow)
  return horse {
    gaits = { stage.with({ name = "slow", speed = 3 }, slow), { name = "fast", speed = 6 } },
  }
end

setting("gaits", { 1, 2, 3 }, function(s, count)
  local gaits = {}
  for index = 1, count do
    gaits[index] = { name = "gait " .. index, speed = 2 * index }
  end
  local mover = standing(s, horse { gaits = gaits })
  s:push(mover, AHEAD, 1)
  lu.assertEquals(mover.gait, "gait " .. count)
end)

gait_key("name", { "amble", "tölt" }, function(s, name)
  local mover = standing(s, two_gaits { name = name })
  s:push(mover, AHEAD, 1, function() mover.steering:limit_gait(name) end)
  lu.assertEquals(mover.gait, name)
end)

-- A gait is left at 12% over its speed.
gait_key("speed", { 1.5, 4 }, function(s, speed)
  local mover = standing(s, two_gaits { speed = speed })
  s:push(mover, { 0, 0, -1.1 * speed / 6 }, 1)
  lu.assertEquals(mover.gait, "slow")
  s:push(mover, { 0, 0, -1.14 * speed / 6 }, 1)
  lu.assertEquals(mover.gait, "fast")
end)

gait_key("turn_rate", { 30, 200 }, function(s, rate)
  local mover = standing(s, two_gaits { turn_rate = rate })
  near(circling_rate(s, mover), 90, 0.01, "the rate in the other gait")
  mover:set { max_speed = 2 }
  near(circling_rate(s, mover), rate, 0.01)
end)

gait_key("acceleration", { 2, 20 }, function(s, rate)
  local mover = standing(s, two_gaits { acceleration = rate })
  s:push(mover, AHEAD, 0.1)
  near(mover.speed, rate * 0.1, 1e-9)
  s:push(mover, AHEAD, 3, function() return mover.gait == "fast" end)
  local speed = mover.speed
  s:push(mover, AHEAD, 0.1)
  near(mover.speed - speed, 12 * 0.1, 1e-9, "its gain in the other gait")
end)

gait_key("min_time", { 0.5, 2 }, function(s, time)
  local mover = standing(s, two_gaits { min_time = time })
  for _ = 1, 2 do -- from rest, and after it has come down from the other gait
    local start = s.world.time
    s:push(mover, AHEAD, 3, function() return mover.gait == "fast" end)
    between(s.world.time - start, time - 1e-6, time + 3 * s.dt, "the time in the gait")
    between(mover.speed, 3, 3 * 1.12 + 12 * s.dt, "the speed that it left at")
    s:push(mover, STILL, 3, function() return mover.gait == "slow" end)
  end
end)

gait_key("stride_length", { 0.7, 4 }, function(s, length)
  local mover = standing(s, two_gaits { stride_length = length })
  near(stride(s, mover, 0.4), length, 1e-6)
  near(stride(s, mover, 1), mover:get "stride_length", 1e-6, "the stride in the other gait")
end)

gait_key("footfalls", { "trot", "pace" }, function(s, footfalls)
  local gaits = { { name = "only", speed = 6, footfalls = footfalls } }
  local mover = standing(s, horse { legs = 4, gaits = gaits })
  s:push(mover, { 0, 0, -0.5 }, 5)
  local partner, together = footfalls == "trot" and 4 or 3, 0
  s:push(mover, { 0, 0, -0.5 }, 2, function()
    local same = select(2, mover:foot(1)) == select(2, mover:foot(partner))
    together = together + (same and s.dt or 0)
  end)
  between(together, 1.85, 2.01, "the time that two feet kept together")
end)

setting("legs", { 2, 4, 6, 8 }, function(s, legs)
  local mover, feet = standing(s, horse { legs = legs }), {}
  s:push(mover, AHEAD, 2)
  for _, event in ipairs(s.log.footfall) do
    feet[event.foot] = true
  end
  lu.assertEquals(#feet, legs)
end)

setting("hip_height", { 0.4, 1.3 }, function(s, height)
  local mover = standing(s, horse { legs = 4, hip_height = height })
  near(mover:hip(3):distance((mover:foot(3))), height, 1e-3)
end)

-- The camera

-- A camera behind a person. Unless the settings say otherwise, it looks level from 4 m away.
local function filmed(s, settings)
  local mover = standing(s, person())
  local tuning = stage.with({ distance = 4, height = 1.5, pitch = 0 }, settings)
  return s.world:add_camera { target = mover, tuning = tuning }, mover
end

local function elevation(s, camera) return math.deg(math.asin(s:plain(camera.look).y)) end

camera_setting(
  "distance",
  { 0, 2, 9 },
  function(s, distance)
    near(filmed(s, { distance = distance }).position:distance(s:at { 0, 1.5, distance }), 0, 0.001)
  end
)

camera_setting(
  "height",
  { 0.5, 3 },
  function(s, height)
    near(filmed(s, { height = height }).position:distance(s:at { 0, height, 4 }), 0, 0.001)
  end
)

camera_setting("pitch", { -50, 10 }, function(s, pitch)
  local camera = filmed(s, { pitch = pitch })
  near(elevation(s, camera), pitch, 1e-6)
  near(s:feet(camera).y, 1.5 - 4 * math.sin(math.rad(pitch)), 0.001)
end)

camera_setting("min_pitch", { -60, -20 }, function(s, limit)
  local camera = filmed(s, { min_pitch = limit })
  camera:orbit(0, -170)
  near(elevation(s, camera), limit, 1e-6)
end)

camera_setting("max_pitch", { 20, 60 }, function(s, limit)
  local camera = filmed(s, { max_pitch = limit })
  camera:orbit(0, 170)
  near(elevation(s, camera), limit, 1e-6)
end)

camera_setting("lag", { 0, 0.05, 0.4 }, function(s, lag)
  local camera, mover = filmed(s, { lag = lag })
  s:push(mover, AHEAD, 5)
  near(s:feet(camera).z - s:feet(mover).z, 4 + 6 * lag, 0.001)
end)

camera_setting("radius", { 0.05, 0.6 }, function(s, radius)
  s:plane({ 0, 0, 3 }, AHEAD)
  near(s:feet((filmed(s, { radius = radius }))).z, 3 - radius, 0.001)
end)

camera_setting("ease_out", { 0.1, 1.5 }, function(s, time)
  local camera = filmed(s, { ease_out = time, radius = 0.2 })
  local behind = s:plane({ 0, 0, 2.2 }, AHEAD)
  s:step()
  near(s:feet(camera).z, 2, 0.001, "the shortened arm")
  behind:remove()
  s:run(time)
  near(s:feet(camera).z, 4 - 2 / math.exp(1), 0.001)
end)

-- The target runs straight across the view, where the swing is fastest.
camera_setting("recenter", { 0, 10, 50 }, function(s, rate)
  local camera, mover = filmed(s, { recenter = rate, recenter_delay = 0 })
  local function across() mover:move(camera:input(-1, 0)) end
  s:run(1, across)
  local before = camera.frame:copy()
  s:run(1, across)
  near(before:yaw_to(camera.frame.forward), rate, 0.02 * rate + 1e-6)
end)

camera_setting("recenter_delay", { 0.3, 2 }, function(s, delay)
  local camera, mover = filmed(s, { recenter = 90, recenter_delay = delay })
  s:push(mover, AHEAD, 0.5)
  camera:orbit(60)
  local began, left_at = s.world.time, camera.frame.forward
  s:push(mover, AHEAD, 5, function() return angle(camera.frame.forward, left_at) > 0.01 end)
  near(s.world.time - began, delay, 1.01 * s.dt)
end)

camera_setting("up_rate", { 0, 40, 150 }, function(s, rate)
  local camera = s.world:add_camera { position = s:at(STILL), up_rate = rate }
  s:run(0.5, function() camera:follow(s:at(STILL), s:way(LEFT)) end)
  near(angle(camera.frame.up, s:way { 0, 1, 0 }), rate == 0 and 90 or rate * 0.5, 0.01)
end)

-- The up tilts steadily at 20 degrees/s.
camera_setting("up_lag", { 0, 0.1, 0.3 }, function(s, lag)
  local camera = s.world:add_camera { position = s:at(STILL), up_lag = lag }
  local up = s:way { 0, 1, 0 }
  s:run(3, function()
    up = up:rotate(s:way(LEFT), 20 * s.dt)
    camera:follow(s:at(STILL), up)
  end)
  near(angle(camera.frame.up, up), 20 * lag, 0.001)
end)

camera_setting("vertical_dead_zone", { 0, 0.5, 2 }, function(s, zone)
  local camera, mover = filmed(s, { vertical_dead_zone = zone, lag = 0 })
  local before, highest = s:feet(camera).y, 0
  mover:jump { height = 1.2 }
  s:run(1.5, function() highest = math.max(highest, s:feet(camera).y - before) end)
  near(highest, math.max(0, 1.2 - zone), 0.002)
end)

camera_setting("look_ahead", { 0, 0.1, 0.4 }, function(s, time)
  local camera, mover = filmed(s, { look_ahead = time, lag = 0 })
  s:push(mover, LEFT, 5)
  near(s:feet(mover).x - s:feet(camera).x, 6 * time, 0.001)
end)

camera_setting("ignore_thin", { 0, 0.2, 0.5 }, function(s, width)
  s:box({ 0, 5, 2 }, { 0.4, 10, 0.4 })
  near(s:feet((filmed(s, { ignore_thin = width }))).z, width >= 0.4 and 4 or 1.6, 0.001)
end)

camera_setting("collides_with", { 1, 2, 6 }, function(s, mask)
  s.world:add_plane { point = s:at { 0, 0, 2 }, normal = s:way { 0, 0, -1 }, layers = 2 }
  near(s:feet((filmed(s, { collides_with = mask }))).z, mask & 2 == 0 and 4 or 1.8, 0.001)
end)

function tests.test_every_setting_has_a_situation()
  local gait_keys = {}
  for _, row in ipairs(lope.settings()) do
    for key in (row.kind == "gaits" and row.meaning:match "{(.-)}" or ""):gmatch "[%w_]+" do
      gait_keys[#gait_keys + 1] = { name = key }
    end
  end
  local tables = { mover = lope.settings(), gait = gait_keys, camera = lope.camera_settings() }
  for owner, rows in pairs(tables) do
    lu.assertTrue(#rows > 0, owner)
    for _, row in ipairs(rows) do
      local problem = ("the %s setting '%s' needs a situation"):format(owner, row.name)
      lu.assertNotNil(tests[("test_%s_%s"):format(owner, row.name)], problem)
    end
  end
end

return tests
