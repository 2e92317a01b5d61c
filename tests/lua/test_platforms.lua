-- Solids that move, and what a body does to dynamic ones.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, between, everywhere, person = stage.near, stage.between, stage.everywhere, stage.person
local vec = lope.vec
local tests = {}

local UP = vec(0, 1, 0)

-- Returns a function to call before each tick, which moves the solid on, and one that says where
-- it has got to.
local function driver(s, solid, from, velocity, yaw_rate)
  local time = 0
  local function where() return vec(from) + vec(velocity) * time end
  return function()
    time = time + s.dt
    solid:move_to(s:at(where()), s:frame(UP, vec(0, 0, -1):rotate(UP, (yaw_rate or 0) * time)))
  end,
    where
end

local function slab(s, center, as_mesh)
  if not as_mesh then return s:box(center, { 8, 0.2, 8 }) end
  return s.world:add_mesh {
    vertices = { { -4, 0.1, -4 }, { 4, 0.1, -4 }, { 4, 0.1, 4 }, { -4, 0.1, 4 } },
    triangles = { { 1, 2, 3 }, { 1, 3, 4 } },
    position = s:at(center),
    frame = s:frame(),
  }
end

function tests.test_a_lift_carries_it_and_a_jump_is_as_high_above_the_lift()
  for _, velocity in ipairs { { 0, -3, 0 }, { 0, 3, 0 }, { 7, 25, -2 }, { 0, -40, 0 } } do
    everywhere(function(s, hz)
      local drive, where = driver(s, slab(s, { 0, -0.1, 0 }, hz == 30), { 0, -0.1, 0 }, velocity)
      local mover, top = s:mover(person()), 0
      s:run(1, function()
        near(s:feet(mover):distance(where()), 0.1, 1e-4)
        lu.assertTrue(mover.grounded)
        drive()
      end)
      near(s:plain(mover.velocity):distance(velocity), 0, 1e-6)
      near(mover.speed, 0, 1e-6)
      mover:jump()
      s:run(1.5, function()
        top = math.max(top, s:feet(mover).y - where().y - 0.1)
        drive()
      end)
      near(top, 1.25, 0.01)
      near(s:feet(mover):distance(where()), 0.1, 0.001)
      lu.assertEquals({ s:count "leave_ground", s:count "land" }, { 1, 1 })
      near(s.log.land[1].speed, 5, 0.35)
    end, { 30, 60 })
  end
end

function tests.test_a_horse_turns_with_a_platform_and_leaves_with_its_velocity()
  everywhere(function(s)
    local drive = driver(s, slab(s, { 0, -0.1, 0 }), { 0, -0.1, 0 }, { 0, 0, 0 }, 45)
    local horse = s:mover(stage.horse { air_control = 0 }, { 2, 0, 0 }, { 1, 0, 0 })
    s:run(2, drive)
    near(s:feet(horse):distance { 0, 0, -2 }, 0, 1e-4)
    near(horse.frame:yaw_to(s:way { 0, 0, -1 }), 0, 1e-4)
    near(horse.bend + horse.steering.yaw_rate, 0, 1e-6)
    s:run(3, function()
      horse:move(horse.frame.forward)
      drive()
      return not horse.grounded
    end)
    local radius = stage.flat_distance(s:feet(horse), { 0, 0, 0 })
    near(-horse.velocity:dot(horse.frame.right), radius * math.rad(45), 0.15)
    near(horse.velocity:dot(horse.frame.forward), 6, 0.1)
  end)
end

function tests.test_stepping_off_a_platform_onto_still_ground_slides_to_a_halt()
  everywhere(function(s)
    s:box({ 0, -1, -14 }, { 90, 2, 20 })
    local drive = driver(s, slab(s, { 0, -0.1, 0 }), { 0, -0.1, 0 }, { 4, 0, 0 })
    local mover, platform = s:mover(stage.horse()), nil
    s:run(3, function()
      platform = platform or mover.ground
      mover:move(s:way { 0, 0, -1 })
      drive()
      return mover.ground ~= platform
    end)
    near(s:plain(mover.velocity).x, 4, 1e-3)
    s:run(1, drive)
    near(mover.velocity:length(), 0, 1e-6)
    lu.assertEquals(s:count "leave_ground", 0)
  end)
end

function tests.test_a_wall_scrapes_a_rider_off_and_is_not_passed_through()
  everywhere(function(s)
    s:mesh({ { 2, 0.05, -9 }, { 2, 0.05, 9 }, { 2, 9, 0 } }, { { 1, 2, 3 } })
    local drive = driver(s, slab(s, { 0, -0.1, 0 }), { 0, -0.1, 0 }, { 5, 0, 0 })
    local mover = s:mover(person())
    s:run(1, drive)
    near(s:feet(mover):distance { 1.595, 0, 0 }, 0, 0.001)
  end)
end

function tests.test_a_moving_wall_pushes_at_any_speed_however_thin()
  for _, speed in ipairs { 1, 60 } do
    for _, height in ipairs { 0, 1 } do
      everywhere(function(s)
        s:floor()
        local wall = s:box({ -1.5, 3, 0 }, { 0.01, 6, 9 })
        local drive, where = driver(s, wall, { -1.5, 3, 0 }, { speed, 0, 0 })
        local mover = s:mover(person(), { 0, height, 0 })
        s:run(2, function()
          between(s:feet(mover).x - where().x, 0.4, 1.51)
          drive()
        end)
        near(s:feet(mover).x - where().x, 0.41, 0.01)
        lu.assertEquals(s:count "crush", 0)
      end)
    end
  end
end

function tests.test_it_keeps_pace_with_a_wall_that_draws_away()
  everywhere(function(s)
    s:floor()
    local drive = driver(s, s:box({ 2, 1, 0 }, { 1, 2, 9 }), { 2, 1, 0 }, { 2, 0, 0 })
    local mover = s:mover(person())
    s:run(3, function()
      if s.world.time > 1 then near(mover.speed, 2, 1e-6) end
      mover:move(s:way { 1, 0, 0 })
      drive()
    end)
    lu.assertEquals(s:count "hit", 1)
  end)
end

function tests.test_it_arrives_at_a_fixed_point_from_moving_ground()
  everywhere(function(s)
    local drive = driver(s, slab(s, { 0, -0.1, 0 }), { 0, -0.1, 0 }, { 1.5, 0, 0 })
    local horse = s:mover(stage.horse())
    horse:go_to(s:at { 3, 0, -2 })
    lu.assertTrue(s:run(3, function() return not horse.order or drive() end))
    near(s:feet(horse):distance { 3, 0, -2 }, 0, 0.25)
  end)
end

function tests.test_a_turning_arm_sweeps_it_round()
  everywhere(function(s)
    s:floor()
    local drive = driver(s, s:box({ 0, 1, 0 }, { 0.1, 2, 20 }), { 0, 1, 0 }, { 0, 0, 0 }, 90)
    local mover, angle = s:mover(stage.horse(), { -2, 0, -3 }), 0
    s:run(1, function()
      between(s:feet(mover):dot(vec(-1, 0, 0):rotate(UP, angle)), 0.44, 9, "its way from the arm")
      angle = angle + 90 * s.dt
      drive()
    end)
    between(s:feet(mover).z, 0.4, 1.2)
  end)
end

function tests.test_under_a_platform_that_comes_down_it_is_pushed_aside_or_crushed()
  for _, case in ipairs { { x = 4.3 }, { x = 0, crushed = true } } do
    for _, speed in ipairs { 0.5, 12 } do
      everywhere(function(s)
        s:profile({ { 20, 0 }, { -20, 0 } }, 20)
        local press = s:box({ 0, 3, 0 }, { 8, 2, 8 })
        local drive, where = driver(s, press, { 0, 3, 0 }, { 0, -speed, 0 })
        local mover = s:mover(person(), { case.x, 0, 0 })
        s:run(7, function()
          between(s:feet(mover).y, -0.001, 9, "its height")
          if where().y > 1.1 then drive() end
        end)
        if case.crushed then
          lu.assertEquals({ s:count "crush", s.log.crush[1].solid }, { 1, press })
        elseif speed < 1 then
          near(s:feet(mover).x, 4.41, 0.01)
          lu.assertEquals(s:count "crush", 0)
        end
      end)
    end
  end
end

function tests.test_a_pinned_body_is_never_forced_through_and_is_freed_again()
  for _, room in ipairs { 1.7, 0.5 } do
    everywhere(function(s)
      for _, side in ipairs { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0, 0, -1 } } do
        s:box(vec(side) * 1.25, { 3, 20, 0.5 }, nil, side)
      end
      s:box({ 0, 3.5, 0 }, { 9, 1, 9 })
      local lift, mover = s:box({ 0, -0.1, 0 }, { 2, 0.2, 2 }), s:mover(person())
      s:run(10, function()
        local time = s.world.time
        lift:move_to(s:at { 0, math.max(0, math.min(time, 3 - room, 9 - time)) - 0.1, 0 })
        between(s:feet(mover).y, -0.001, 1.201)
        between(stage.flat_distance(s:feet(mover), { 0, 0, 0 }), 0, 0.6)
      end)
      lu.assertEquals({ s:count "crush", mover.ground }, { 1, lift })
    end)
  end
end

function tests.test_a_platform_that_is_moved_in_each_frame_has_a_steady_velocity()
  for _, rate in ipairs { 50, 75, 144 } do
    local s = stage.new()
    local lift, mover = slab(s, { 0, -0.1, 0 }), s:mover(person())
    for frame = 1, rate do
      lift:move_to { 3 * frame / rate, -0.1, 0 }
      s.world:advance(1 / rate)
      if frame > rate / 2 then near(mover.velocity.x, 3, 0.001) end
    end
  end
end

function tests.test_an_advance_spreads_a_platforms_move_over_its_ticks()
  local s = stage.new()
  local lift, mover = slab(s, { 0, -0.1, 0 }), s:mover(person())
  lift:move_to { 3, -0.1, 0 }
  s.world:advance(0.5)
  near(mover.position.x, 3, 1e-9)
  near(mover.velocity.x, 6, 1e-9)
end

local function total_push(s, solid)
  local sum = vec(0, 0, 0)
  for _, event in ipairs(s.log.push or {}) do
    if event.solid == solid then sum = sum + s:plain(event.impulse) end
  end
  return sum
end

function tests.test_its_weight_presses_on_a_dynamic_solid_where_it_stands()
  for _, tuning in ipairs { person, stage.horse } do
    everywhere(function(s)
      s:floor()
      local plank = s.world:add_box {
        center = s:at { 0, 0.5, 0 },
        size = { 9, 1, 9 },
        frame = s:frame(),
        dynamic = true,
      }
      s:mover(tuning { mass = 80, weight_scale = 0.5 }, { 2, 1, 1 })
      s:mover(tuning(), { 9, 0, 0 })
      s:run(2)
      near(total_push(s, plank):distance { 0, -80 * 10 * 0.5 * 2, 0 }, 0, 1e-6)
      near(s.log.push[1].position:distance(s:at { 2, 1, 1 }), 0, 1e-3)
      lu.assertEquals(s:count "push", 2 / s.dt)
    end, { 20, 60 })
  end
end

function tests.test_it_shoves_a_dynamic_solid_along_the_floor_with_the_momentum_that_it_loses()
  for _, mass in ipairs { 70, 140 } do
    everywhere(function(s)
      s:floor()
      local ball = s.world:add_sphere { center = s:at { 0, 1, -4 }, radius = 1, dynamic = true }
      local mover = s:mover(person { mass = mass, height = 1 }, nil, nil, { 0, 0, -6 })
      s:push(mover, { 0, 0, -1 }, 1, function() return s:count "push" > 0 end)
      near(total_push(s, ball):distance { 0, 0, -mass * 6 }, 0, 1e-3)
      s:push(mover, { 0, 0, -1 }, 0.25) -- and then with the force of its legs
      near(total_push(s, ball):distance { 0, 0, -mass * (6 + 30 * 0.25) }, 0, 1)
    end, { 20, 60 })
  end
end

return tests
