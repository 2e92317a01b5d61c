-- What must always hold, for random crossings of body, ground, gravity, tick rate and action.
-- LOPE_SEEDS tries more of them, and LOPE_SEED only one.

local cut = require "cut"
local geometry = require "geometry"
local lope = require "lope"
local lu = require "luaunit"
local planet = require "planet"
local stage = require "stage"

local tests = {}

local SEEDS, ONLY = tonumber(os.getenv "LOPE_SEEDS") or 120, tonumber(os.getenv "LOPE_SEED")
local SECONDS, GRAVITY, PLANET = 3, 10, 25

local function pick(list) return list[math.random(#list)] end
local function number(low, high) return low + (high - low) * math.random() end
local function level_way() return lope.vec(1, 0, 0):rotate({ 0, 1, 0 }, number(0, 360)) end

---- The level ----

local KINDS = {
  function() return { 0.4, 9, 7 } end, -- a wall
  function() return { 0.5, 8, 0.5 } end, -- a post
  function() return { 3, number(0.1, 1.6), 3 } end, -- a step or a crate
  function() return { 6, 0.5, 5 }, number(10, 70) end, -- a ramp, or a face that is too steep
  function() return { 5, 0.4, 5 }, number(-8, 8), number(2.3, 2.9) end, -- a ceiling
}

-- Boxes round the origin that leave room for a body there.
local function furniture(on_planet)
  local boxes = { not on_planet and { center = { 0, -1, 0 }, size = { 60, 2, 60 } } or nil }
  for _ = 1, 7 do
    local size, tilt, height = pick(KINDS)()
    local out, across = level_way(), level_way()
    local distance = height and number(5.2, 6) or 2 + math.sqrt(size[1] ^ 2 + size[3] ^ 2) / 2
    local center, up = out * (distance + number(0, 1.5)), lope.vec(0, 1, 0)
    if on_planet then
      up = planet.point(PLANET, center.x, center.z):unit()
      center = up * PLANET - { 0, PLANET, 0 }
    end
    across = (across - up * across:dot(up)):unit()
    table.insert(boxes, {
      center = center + up * (height or 0),
      size = size,
      up = up:rotate(across, tilt or 0),
      forward = across,
    })
  end
  return boxes
end

local function add_planet(s)
  local center = s:at { 0, -PLANET, 0 }
  s.world:set_gravity { 0, 0, 0 }
  s.world:add_sphere { center = center, radius = PLANET }
  s.world:add_gravity { kind = "sphere", center = center, strength = GRAVITY }
  local ball = geometry.box(center, { 0, 0, 0 }, lope.frame())
  ball.radius = PLANET
  return ball
end

local function build(case, style)
  local s = stage.new(case.hz, case.place)
  s.solids, s.boxes = {}, {}
  for index, box in ipairs(case.boxes) do
    local cell = box.size[1] > 10 and 6 or 1.3
    s.solids[index] = style and cut.add(s, box, style, cell, case.rough)
      or s:box(box.center, box.size, box.up, box.forward)
    s.boxes[index] = geometry.box(s:at(box.center), box.size, s:frame(box.up, box.forward))
  end
  if case.on_planet then table.insert(s.boxes, add_planet(s)) end
  s.movers = {}
  for index, tuning in ipairs(case.tunings) do
    local start = case.starts[index]
    s.movers[index] = s:mover(tuning, start, case.facing, case.drift)
  end
  return s
end

local function move_level(s, case, count)
  if case.drift:length() == 0 then return end
  for index, solid in ipairs(s.solids) do
    s.boxes[index].center = s:at(case.drift * (count + 1) * s.dt + case.boxes[index].center)
    solid:move_to(s.boxes[index].center)
  end
end

---- The action ----

local function choose(seed, options)
  math.randomseed(seed)
  local case = { seed = seed, hz = pick { 20, 30, 60, 60, 120 }, place = pick(stage.PLACES) }
  local ground = pick { "still", "still", "moving", "planet" }
  case.on_planet, case.facing, case.rough = ground == "planet", level_way(), options.rough
  case.drift = lope.vec(0, 0, 0)
  if ground == "moving" then case.drift = level_way() * number(0, 8) + { 0, number(-2, 2), 0 } end
  case.boxes, case.tunings, case.starts, case.plans = furniture(case.on_planet), {}, {}, {}
  for index = 1, options.movers or 1 do
    case.tunings[index] = pick { stage.person, stage.person, stage.horse, stage.cart } {
      max_speed = pick { 3, 6, 10 },
      jump_height = pick { 0.6, 1.25, 2.5 },
    }
    case.starts[index] = { number(-0.1, 0.1), 2.2 * (index - 1) + pick { 0.01, 0.3 }, 0 }
    local plan = {}
    for beat = 1, 4 * SECONDS + 1 do
      local still = options.movers and math.random() < 0.5
      local stick = beat % 4 == 1 and (still and lope.vec() or level_way()) or plan[beat - 1].stick
      plan[beat] = { stick = stick, jumps = math.random() < 0.2, crouches = math.random() < 0.15 }
    end
    case.plans[index] = plan
  end
  local name = "seed %d (%s, %s ground, %s world, %d Hz)"
  case.name = name:format(seed, case.tunings[1].base, ground, case.place.name, case.hz)
  case.style = pick(cut.STYLES)
  return case
end

local function tick(s, case, count)
  local beat = 4 * count // case.hz
  for index, mover in ipairs(s.movers) do
    local act = case.plans[index][beat + 1]
    mover:move(s:way(act.stick))
    mover:crouch(act.crouches)
    if act.jumps and 4 * (count - 1) // case.hz < beat then mover:jump() end
  end
  move_level(s, case, count)
  s.log = {}
  s:step()
end

---- What must hold ----

local function observe(s, case, mover)
  local velocity, up = mover.velocity - s:way(case.drift), mover.frame.up
  return {
    place = mover.position - s:way(case.drift) * s.world.time,
    speed = velocity:length(),
    rise = velocity:dot(up),
    level_speed = (velocity - up * velocity:dot(up)):length(),
    up = up,
    grounded = mover.grounded,
  }
end

local function nearest(s, mover)
  local body, solid, other = geometry.body(mover), math.huge, math.huge
  for _, box in ipairs(s.boxes) do
    solid = math.min(solid, geometry.gap(body, box, 0.1))
  end
  for _, another in ipairs(s.movers) do
    if another ~= mover then
      other = math.min(other, geometry.gap(body, geometry.body_as_box(another), 0.3))
    end
  end
  return solid, other
end

local function happened(s, name, mover)
  for _, event in ipairs(s.log[name] or {}) do
    if event.mover == mover then return true end
  end
end

-- Another body may move or crouch from under it within a tick, so it has until the next to notice.
local function fault_of_place(s, case, mover, before, now)
  local solid, other = nearest(s, mover)
  local slack = 0.01 + (case.rough or 0)
  if solid < -slack then return "it is %.3f m inside a solid", -solid end
  if other < -0.02 then return "it is %.3f m inside another", -other end
  if mover.ground and solid > slack then return "it stands %.3f m from any solid", solid end
  now.jostled = other < 0.1 + 10 * s.dt -- so it may have been given speed
  now.unborne = mover.grounded and not mover.ground and other > 0.03 + 10 * s.dt
  if now.unborne and before.unborne then return "it stands %.3f m from any other", other end
end

-- Legs add at most `acceleration`, though turning a velocity may use `braking`.
local function fault_of_speed(s, mover, before, now)
  local legs = math.max(mover:get "acceleration", mover:get "strafe" and mover:get "braking" or 0)
  if now.grounded and before.grounded then
    local gain = (now.level_speed - before.level_speed) / s.dt
    if gain > legs * 1.02 then return "it gains speed at %.1f m/s^2 on the ground", gain end
  elseif not now.grounded and not before.grounded and not happened(s, "jump", mover) then
    local gain = (now.speed - before.speed) / s.dt
    if gain > (GRAVITY + legs) * 1.02 and not now.jostled then
      return "it gains speed at %.1f m/s^2 in the air", gain
    end
    local fell = (before.place - now.place):dot(now.up) / s.dt
    now.hangs = -now.rise > 1 + 2 * math.max(fell, 0) and (before.hangs or 0) + s.dt or nil
    if (now.hangs or 0) > 0.21 then return "it hangs, and falls at %.1f m/s", -now.rise end
  end
end

local function first_fault(case, style)
  local s, seen = build(case, style), {}
  for count = 0, SECONDS * case.hz - 1 do
    tick(s, case, count)
    for index, mover in ipairs(s.movers) do
      local now = observe(s, case, mover)
      local fault, amount = fault_of_place(s, case, mover, seen[index] or {}, now)
      if not fault and count > 1 then
        fault, amount = fault_of_speed(s, mover, seen[index], now)
      end
      if ONLY then print(count, index, mover.mode, now.place, now.speed, now.rise, mover.pitch) end
      if fault then return ("mover %d, tick %d: "):format(index, count) .. fault:format(amount) end
      seen[index] = now
    end
  end
end

local function for_each_case(options, find_fault)
  local faults = {}
  for seed = ONLY or 1, ONLY or SEEDS do
    local case = choose(seed, options)
    local fault = find_fault(case)
    faults[#faults + 1] = fault and case.name .. ": " .. fault
  end
  lu.assertEquals(#faults, 0, table.concat(faults, "\n"))
end

function tests.test_among_boxes() for_each_case({}, first_fault) end

function tests.test_among_triangles()
  for_each_case({}, function(case) return first_fault(case, case.style) end)
end

function tests.test_among_triangles_that_are_not_quite_flat()
  for _, rough in ipairs { 1e-4, 3e-3 } do
    for_each_case({ rough = rough }, function(case) return first_fault(case, case.style) end)
  end
end

function tests.test_among_others_that_are_dropped_on_it()
  for_each_case(
    { movers = 3 },
    function(case) return first_fault(case, case.seed % 2 == 0 and case.style or nil) end
  )
end

function tests.test_triangles_give_the_outcome_of_their_boxes()
  for_each_case({}, function(case)
    local solid, meshed = build(case), build(case, case.style)
    for count = 0, SECONDS * case.hz - 1 do
      tick(solid, case, count)
      tick(meshed, case, count)
      local a, b = solid.movers[1], meshed.movers[1]
      local apart = a.position:distance(b.position)
      if ONLY then print(count, a.mode, b.mode, solid:feet(a), apart, a.speed, b.speed) end
      if apart > 0.02 then return ("tick %d: they are %.3f m apart"):format(count, apart) end
    end
  end)
end

function tests.test_a_restored_world_goes_the_same_way()
  for_each_case({ movers = 3 }, function(case)
    local s, saved = build(case, case.style), nil
    local saved_at = math.random(SECONDS * case.hz - 20)
    for count = 0, saved_at + 15 do
      saved = count == saved_at and s.world:save() or saved
      tick(s, case, count)
    end
    local hash = s.world:hash()
    s.world:restore(saved)
    for count = saved_at, saved_at + 15 do
      tick(s, case, count)
    end
    if s.world:hash() ~= hash then return "it differs after tick " .. saved_at end
  end)
end

return tests
