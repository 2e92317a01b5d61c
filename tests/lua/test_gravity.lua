-- Gravity fields, and movers under them.

local lope = require "lope"
local lu = require "luaunit"
local planet = require "planet"
local stage = require "stage"

local near, between, everywhere = stage.near, stage.between, stage.everywhere
local person, horse, vec, angle = stage.person, stage.horse, lope.vec, planet.angle
local tests = {}

local TOP = { 0, 20, 0 }

local function pulls(world, point, expected)
  near(world:gravity_at(point):distance(expected), 0, 1e-9, "the error at " .. vec(point))
end

function tests.test_each_kind_of_field_pulls_toward_its_shape_or_pushes_out()
  local box = { center = { 1, 0, 0 }, size = { 2, 4, 6 } }
  for _, case in ipairs {
    { { kind = "sphere", center = { 1, 2, 3 } }, { 4, 6, 3 }, { -3, -4, 0 } },
    { { kind = "sphere" }, { 0, 0, 0 }, { 0, 0, 0 } },
    { { kind = "line", from = { 0, 0, 0 }, to = { 9, 0, 0 } }, { 4, 3, 4 }, { 0, -3, -4 } },
    { { kind = "line", from = { 0, 0, 0 }, to = { 9, 0, 0 } }, { 12, 4, 0 }, { -3, -4, 0 } },
    { stage.with(box, { kind = "box" }), { 1.5, 9, 2 }, { 0, -5, 0 } },
    { stage.with(box, { kind = "box" }), { 5, 0, -7 }, { -3, 0, 4 } },
    { stage.with(box, { kind = "box" }), { 1, 0, 2.5 }, { 0, 0, -5 } },
    { stage.with(box, { kind = "uniform", direction = { 0, 0, 2 } }), { 1, 1, 1 }, { 0, 0, 5 } },
  } do
    for _, sign in ipairs { 1, -1 } do
      local world = lope.world()
      world:add_gravity(stage.with(case[1], { strength = 5 * sign }))
      pulls(world, case[2], vec(case[3]) * sign)
    end
  end
end

function tests.test_range_fade_priority_and_nearness_decide_which_field_holds()
  local world = lope.world { gravity = { 0, 0, -2 } }
  world:add_gravity { kind = "sphere", strength = 10, range = 20, fade = 4 }
  pulls(world, { 16, 0, 0 }, { -10, 0, 0 })
  pulls(world, { 19, 0, 0 }, { -2.5, 0, -1.5 })
  pulls(world, { 21, 0, 0 }, { 0, 0, -2 })
  local moon = world:add_gravity { kind = "sphere", center = { 0, 12, 0 }, strength = 3, range = 9 }
  pulls(world, { 0, 5.9, 0 }, { 0, -10, 0 })
  pulls(world, { 0, 6.1, 0 }, { 0, 3, 0 })
  moon:set { priority = 1 }
  pulls(world, { 0, 4, 0 }, { 0, 3, 0 })
  moon:move_to { 12, 0, 0 }
  pulls(world, { 4, 0, 0 }, { 3, 0, 0 })
  moon:remove()
  pulls(world, { 4, 0, 0 }, { -10, 0, 0 })
end

function tests.test_a_mover_may_have_its_own_gravity()
  local s = stage.meadow()
  local mover = s:mover(person())
  s:plane({ 6, 0, 0 }, { -1, 0, 0 })
  s:step()
  lu.assertFalse(mover.custom_gravity)
  mover:set_gravity { 10, 0, 0 }
  s:run(2)
  lu.assertEquals({ mover.custom_gravity, mover.grounded }, { true, true })
  near(mover.position.x, 6, 1e-4)
  near(mover.frame.up.x, -1, 1e-9)
  near(mover.frame.forward.z, -1, 1e-9)
  mover:set_gravity(nil)
  s:run(2)
  lu.assertEquals({ mover.custom_gravity, mover.grounded }, { false, true })
  near(mover.position.y, 0, 1e-4)
end

function tests.test_a_frame_is_square_and_untwisted_after_a_million_carries()
  local frame, up, seed = lope.frame(), vec(0, 1, 0), 7
  local function random()
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 11) / 2 ^ 52 - 1
  end
  -- Each trip goes out along a great circle, in steps of any size, and comes back in one.
  for _ = 1, 10000 do
    local axis, gone, size = vec(random(), 0, random()), 0, 10 ^ (3 * random() - 3)
    for _ = 1, 99 do
      gone = gone + size * random()
      frame:set_up(up:rotate(axis, gone))
    end
    frame:set_up(up)
  end
  near(frame.forward:distance { 0, 0, -1 } + frame.right:distance { 1, 0, 0 }, 0, 1e-9)
  lu.assertEquals(frame.up, up)
end

function tests.test_reversed_gravity_rolls_body_and_camera_over_and_it_lands_on_the_ceiling()
  for _, tuning in ipairs { person(), horse() } do
    for _, axis in ipairs { { 1, 0, 0 }, { 0, 0, 1 }, { 1, 0, 2 } } do
      for _, turn in ipairs { 180, 179.9 } do
        everywhere(function(s)
          s:floor()
          s:plane({ 0, 9, 0 }, { 0, -1, 0 })
          local mover = s:mover(tuning)
          local camera, half = s.world:add_camera { target = mover }, mover:get "height" / 2
          local gravity, time = vec(0, -10, 0):rotate(axis, turn), 0
          s:step()
          s.world:set_gravity(s:way(gravity))
          s:run(1, function()
            local middle = s:feet(mover) + s:plain(mover.frame.up) * half
            near(middle:distance(vec(0, half, 0) + gravity * time ^ 2 / 2), 0, 1e-3, "its middle")
            near(angle(camera.frame.up, mover.frame.up), 0, 1e-6)
            time = time + s.dt
          end)
          near(angle(s:plain(mover.frame.up), -gravity), 0, 1e-6)
          near(angle(s:plain(mover.frame.forward), vec(0, 0, -1)), 0, 0.11)
          near(angle(camera.frame.forward, mover.frame.forward), 0, 1e-4)
          s:run(1)
          near(s:feet(mover).y, 9, 0.002)
          lu.assertEquals({ mover.grounded, s:count "land" }, { true, 1 })
        end, { 20, 60 })
      end
    end
  end
end

function tests.test_it_rolls_over_in_a_shaft_that_is_narrower_than_it_is_tall()
  everywhere(function(s)
    s:floor()
    s:plane({ 0, 4, 0 }, { 0, -1, 0 })
    for _, x in ipairs { -0.5, 0.5 } do
      s:mesh({ { x, -9, -20 }, { x, -9, 20 }, { x, 30, 0 } }, { { 1, 2, 3 } })
    end
    local mover = s:mover(person())
    s.world:set_gravity(s:way { 0, 10, 0 })
    s:run(2)
    near(s:feet(mover).y, 4, 0.001)
    near(s:feet(mover).x, 0, 0.1)
  end)
end

function tests.test_up_stays_true_on_a_planet_of_five_kilometres()
  local s = stage.new()
  planet.add(s, 5000)
  local mover = s:mover(person { max_speed = 1.5 }, { 0, 5000, 0 })
  s:run(600, function()
    mover:move(mover.frame.forward)
    between(angle(mover.frame.up, mover.position), 0, 0.01)
  end)
  near(math.rad(angle(mover.position, vec(0, 1, 0))) * 5000, 900, 0.2)
  lu.assertEquals(s:count "leave_ground", 0)
end

function tests.test_a_jump_between_planets_has_one_handover_and_weightlessness_keeps_up()
  for _, range in ipairs { 12, 7 } do -- the fields overlap, or leave a gap
    everywhere(function(s)
      planet.add(s, 5, { range = range })
      planet.add(s, 5, { range = range, center = s:at { 1, 18, 0 } })
      local mover, handovers, last = s:mover(person(), { 0, 5, 0 }), 0, -1
      mover:jump { height = 5 }
      s:run(5, function()
        local pull = s:plain(mover.gravity).y
        if pull == 0 then near(s:plain(mover.frame.up).y, 1, 1e-9) end
        if pull * last < 0 then
          handovers, last = handovers + 1, pull
        end
      end)
      near(s:feet(mover):distance { 1, 18, 0 }, 5, 0.001)
      lu.assertEquals({ handovers, mover.grounded, s:count "land" }, { 1, true, 1 })
    end)
  end
end

function tests.test_walking_along_the_border_of_a_field_does_not_flicker()
  local s = stage.meadow()
  local tilted = { kind = "uniform", direction = { 0, -1, -0.1 }, size = { 9, 9, 90 } }
  s.world:add_gravity(stage.with(tilted, { center = { 4.5, 0, 0 } }))
  local mover = s:mover(person(), { 0.1, 0, 0 })
  for tick = 1, 8 do
    mover:go_to({ 0.1 * (-1) ^ tick, 0, 0 }, { within = 0.01 })
    s:finish(mover, 2, function() lu.assertTrue(mover.custom_gravity) end)
  end
end

function tests.test_a_horse_reaches_every_goal_around_it_on_a_planet()
  local cures = { "turn_in_place", "adaptive_turn", "turn_waypoints" }
  for index, hz in ipairs { 4, 20, 60, 30, 30, 30 } do
    local s = stage.new(hz)
    planet.add(s, 20)
    local tuning = horse { ensure_arrival = index <= 3, behaviours = { cures[index - 3] } }
    for i = -10, 10 do
      for k = -10, 10 do
        local mover = s:mover(tuning, TOP, nil, { 0, 0, -6 })
        local goal = (i + k) % 2 == 0 and planet.point(20, 0.8 * i, 0.8 * k)
        goal = goal or vec(0.8 * i, 20, 0.8 * k):unit() * 20
        mover:go_to(goal, { stop = false })
        s:finish(mover, index <= 3 and hz >= 20 and 3.5 or 12)
        between(mover.position:distance(goal), 0, 0.26 + 6 * s.dt)
        mover:remove()
      end
    end
    lu.assertEquals({ s:count "arrive", s:count "leave_ground" }, { 441, 0 })
  end
end

function tests.test_the_far_side_is_reached_along_the_great_circle()
  for _, tuning in ipairs { person(), horse { behaviours = { "turn_in_place" } }, stage.cart() } do
    for _, arc in ipairs { 30, 60, 20 * math.pi } do
      everywhere(function(s)
        planet.add(s, 20)
        local mover, goal = s:mover(tuning, TOP), planet.point(20, 0, -arc)
        mover:go_to(s:at(goal))
        near(mover.steering.goal_distance, arc, 0.01)
        local time = s:finish(mover, 20, function() near(s:feet(mover).x, 0, 1e-3) end)
        local speed_up = 6 / 2 / mover:get "acceleration" + 6 / 2 / mover:get "braking"
        near(time, arc / 6 + speed_up, 0.06)
        between(s:feet(mover):distance(goal), 0, mover:get "arrive_radius")
        lu.assertEquals({ s:count "arrive", s:count "leave_ground" }, { 1, 0 })
      end)
    end
  end
end

function tests.test_it_follows_points_round_a_planet_and_arrives_with_a_facing()
  local points = { { 0, 0, -20 }, { 20, 0, 0 }, { 0, -20, 0 }, { -20, 0, 0 } }
  for _, tuning in ipairs { person(), horse(), stage.cart() } do
    everywhere(function(s)
      planet.add(s, 20)
      local mover, placed, passed = s:mover(tuning, TOP), {}, 0
      for index, point in ipairs(points) do
        placed[index] = s:at(point)
      end
      mover:follow(placed)
      s:finish(mover, 45, function()
        if passed < 4 and mover.position:distance(placed[passed + 1]) < 0.6 then
          passed = passed + 1
        end
      end)
      mover:go_to(s:at { 0, 0, 20 }, { facing = s:way { -1, 0, 0 } }) -- along its up, for now
      s:finish(mover, 40)
      near(s:feet(mover):distance { 0, 0, 20 }, 0, mover:get "arrive_radius")
      near(mover.frame:yaw_to(s:way { -1, 0, 0 }), 0, 11.5)
      lu.assertEquals({ passed, s:count "arrive", s:count "leave_ground" }, { 4, 2, 0 })
    end)
  end
end

function tests.test_a_horse_lies_level_on_a_planet_and_pivots_and_jumps_there()
  everywhere(function(s)
    planet.add(s, 20)
    local mover = s:mover(horse { behaviours = { "turn_in_place" } }, { 20, 0, 0 })
    s:run(3, function()
      mover:move(mover.frame.forward)
      near(s:feet(mover):length(), 20, 0.001)
      near(mover.pitch, 0, 0.5)
      near(mover.velocity:length(), mover.speed, 1e-3)
    end)
    local position = mover:predict(0.5)
    s:run(0.5, function() mover:move(mover.frame.forward) end)
    near(position:distance(mover.position), 0, 0.05)
    mover:go_to(s:at { 20, 0, 0 })
    s:finish(mover, 8)
    local start, top = mover.position, 0
    mover:jump()
    s:run(2, function() top = math.max(top, s:feet(mover):length()) end)
    near(top, 21, 0.005)
    s:run(30)
    near(mover.position:distance(start), 0, 0.002)
    lu.assertEquals({ s:count "pivot_start", s:count "land" }, { 1, 1 })
  end)
end

function tests.test_a_horse_runs_round_the_inside_of_a_ring()
  everywhere(function(s)
    local profile = {}
    for index = 0, 72 do
      profile[index + 1] =
        { 12 * math.sin(math.rad(5 * index)), -12 * math.cos(math.rad(5 * index)) }
    end
    s:profile(profile)
    s.world:add_gravity {
      kind = "line",
      from = s:at { -9, 0, 0 },
      to = s:at { 9, 0, 0 },
      strength = -10,
    }
    local mover = s:mover(horse(), { 0, -11.9, 0 })
    for _, goal in ipairs { { 2, 0, -12 }, { 0, 12, 0 }, { 0, -12, 0 } } do
      mover:go_to(s:at(goal))
      s:finish(mover, 10, function() near(mover.pitch, 0, 3) end)
      near(s:feet(mover):distance(goal), 0, 0.27)
    end
    lu.assertEquals({ s:count "arrive", s:count "leave_ground", s:count "hit" }, { 3, 0, 0 })
  end)
end

function tests.test_the_far_side_of_a_drum_or_a_cube_is_reached()
  for _, tuning in ipairs { person(), horse() } do
    for _, facing in ipairs { { 0, 0, -1 }, { 1, 0, 0 } } do
      everywhere(function(s)
        local from, to = s:at { -40, 0, 0 }, s:at { 40, 0, 0 }
        s.world:add_capsule { from = from, to = to, radius = 8 }
        s.world:add_gravity { kind = "line", from = from, to = to, range = 20 }
        local cube = { center = s:at { 0, 99, 0 }, size = { 10, 10, 10 }, frame = s:frame() }
        s.world:add_box(cube)
        s.world:add_gravity(stage.with(cube, { kind = "box", range = 20 }))
        for start, goal in pairs { [{ 0, 8, 0 }] = { 6, -8, 0 }, [{ 1, 104, 0 }] = { 2, 94, 3 } } do
          local mover = s:mover(stage.with(tuning, { max_speed = 3 }), start, facing)
          mover:go_to(s:at(goal))
          s:finish(mover, 16)
          near(s:feet(mover):distance(goal), 0, 0.25)
        end
      end)
    end
  end
end

function tests.test_a_running_jump_on_a_small_planet_is_as_high_as_anywhere()
  everywhere(function(s)
    planet.add(s, 3)
    local mover, top = s:mover(person(), { 0, 3, 0 }, nil, { 0, 0, -6 }), 0
    mover:jump()
    s:run(1.2, function()
      mover:move(mover.frame.forward)
      top = math.max(top, s:feet(mover):length() - 3)
    end)
    near(top, 1.25, 0.05)
    lu.assertTrue(mover.grounded)
  end, { 60, 240 })
end

function tests.test_a_flip_keeps_the_cameras_own_heading_and_a_runners_line()
  everywhere(function(s)
    s:floor()
    s:plane({ 0, 9, 0 }, { 0, -1, 0 })
    local mover = s:mover(person(), nil, nil, { 0, 0, -6 })
    local camera = s.world:add_camera { target = mover }
    camera:orbit(70, 0)
    local heading = camera.frame.forward
    s.world:set_gravity(s:way { 0, 10, 0 })
    s:push(mover, { 0, 0, -1 }, 2)
    near(camera.frame.forward:distance(heading), 0, 1e-6)
    near(s:feet(mover):distance { 0, 9, -12 }, 0, 0.02)
  end)
end

function tests.test_it_walks_round_the_edges_of_a_cube()
  everywhere(function(s)
    s:box({ 0, 0, 0 }, { 6, 6, 6 })
    s.world:add_gravity {
      kind = "box",
      center = s:at { 0, 0, 0 },
      size = { 6, 6, 6 },
      frame = s:frame(),
    }
    local mover, faces = s:mover(person { max_speed = 2 }, { 0, 3, 0 }), {}
    s:run(14, function()
      mover:move(mover.frame.forward)
      local up = s:plain(mover.frame.up)
      faces[math.floor(up.y + 0.5) * 2 + math.floor(up.z + 0.5) * 3] = true
    end)
    lu.assertTrue(faces[2] and faces[-2] and faces[3] and faces[-3])
    lu.assertEquals(s:count "leave_ground", 0)
  end)
end

function tests.test_it_rides_a_planet_that_moves_and_spins_and_swims_on_one()
  everywhere(function(s)
    s.world:set_gravity { 0, 0, 0 }
    local ball = s.world:add_sphere { center = s:at { 0, 0, 0 }, radius = 20 }
    local field = s.world:add_gravity { kind = "sphere", center = s:at { 0, 0, 0 }, strength = 10 }
    local mover, time = s:mover(horse(), TOP), 0
    s:run(9, function()
      time = time + s.dt
      ball:move_to(
        s:at { 3 * time, 0, 0 },
        lope.frame { up = vec(0, 1, 0):rotate({ 0, 0, 1 }, 10 * time) }
      )
      field:move_to(s:at { 3 * time, 0, 0 })
    end)
    local expected = s:way(TOP):rotate({ 0, 0, 1 }, 90)
    near((mover.position - s:at { 27, 0, 0 }):distance(expected), 0, 0.05)
    lu.assertEquals(s:count "leave_ground", 0)

    local sea =
      { center = s:at { 27, 0, 20 }, size = { 20, 20, 8 }, frame = s:frame(), water = true }
    s.world:add_volume(sea)
    local swimmer = s:mover(person(), { 27, 0, 26 }, { 1, 0, 0 })
    s:run(8)
    near(s:feet(swimmer).z, 24 - 1.8 / 1.25, 0.002)
    lu.assertEquals(swimmer.mode, "swim")
  end)
end

function tests.test_a_teleport_stands_it_upright_at_once()
  local s = stage.new()
  planet.add(s, 20)
  local mover = s:mover(person(), TOP)
  local camera = s.world:add_camera { target = mover }
  mover:teleport({ 0, -20, 0 }, { 1, 0, 0 })
  s:step()
  near(mover.position:distance { 0, -20, 0 } + mover.frame.up:distance { 0, -1, 0 }, 0, 1e-4)
  near(camera.position:distance(vec(0, -21.5, 0) - camera.look * 4), 0, 1e-4)
  lu.assertTrue(mover.grounded)
end

return tests
