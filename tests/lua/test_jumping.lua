-- Jumps, crouching, forces and the scale lever.

local lu = require "luaunit"
local stage = require "stage"

local near, between, everywhere, person = stage.near, stage.between, stage.everywhere, stage.person
local tests = {}

local AHEAD = { 0, 0, -1 }

local function highest(s, mover, seconds, each)
  local top = -math.huge
  s:run(seconds, function()
    if each then each() end
    top = math.max(top, s:feet(mover).y)
  end)
  return top
end

function tests.test_a_jump_reaches_its_height_at_any_tick_rate()
  everywhere(function(s)
    s:floor()
    local mover = s:mover(person())
    mover:jump()
    near(highest(s, mover, 1.2), 1.25, 0.004)
    lu.assertEquals({ s:count "jump", s:count "leave_ground", s:count "land" }, { 1, 1, 1 })
    mover:jump { height = 0.4 }
    near(highest(s, mover, 1), 0.4, 0.004)
    mover:jump()
    near(highest(s, mover, 1, function() mover:scale { gravity = 3 } end), 1.25, 0.01)
  end, { 20, 33, 60, 240 })
end

function tests.test_it_jumps_in_the_air_only_if_told_that_it_may()
  local s = stage.meadow()
  local mover = s:mover(person())
  mover:jump()
  s:run(0.05)
  mover:jump()
  near(highest(s, mover, 0.45), 1.25, 0.01)
  mover:jump { in_air = true }
  near(highest(s, mover, 2), 2.5, 0.01)
  lu.assertEquals(s:count "jump", 2)
end

function tests.test_it_can_still_jump_just_after_an_edge()
  for late, jumps in pairs { [0.15] = 1, [0.25] = 0 } do
    local s = stage.new()
    s:box({ 0, -1, 0 }, { 4, 2, 4 })
    local mover = s:mover(person { coyote_time = 0.2 })
    s:push(mover, AHEAD, 2, function() return not mover.grounded end)
    s:run(late)
    mover:jump()
    s:run(0.2)
    lu.assertEquals(s:count "jump", jumps)
  end
end

function tests.test_a_jump_just_before_landing_waits_for_the_ground()
  for early, jumps in pairs { [0.15] = 1, [0.25] = 0 } do
    local s = stage.meadow()
    local mover = s:mover(person { jump_buffer = 0.2 }, { 0, 5, 0 }) -- it falls for one second
    s:run(1 - early)
    mover:jump()
    s:run(1)
    lu.assertEquals(s:count "jump", jumps)
  end
end

function tests.test_air_control_is_a_share_of_acceleration()
  for _, share in ipairs { 0, 0.2 } do
    local s = stage.new()
    local mover = s:mover(person { air_control = share })
    s:push(mover, { 1, 0, 0 }, 0.5)
    near(mover.velocity.x, 30 * share * 0.5, 1e-9)
    s:run(0.5)
    near(mover.velocity.x, 30 * share * 0.5, 1e-9) -- and nothing brakes it
  end
end

function tests.test_running_and_jumping_at_a_steep_face_gains_no_lasting_height()
  for _, tuning in ipairs { person(), person { air_control = 1 }, stage.horse() } do
    for _, as_mesh in ipairs { false, true } do
      everywhere(function(s)
        s:floor()
        if as_mesh then
          local profile = {}
          for index = 0, 60 do
            profile[index + 1] = { -3 - index * 0.15, index * 0.15 * math.sqrt(3) }
          end
          s:profile(profile)
        else
          s:plane({ 0, 0, -3 }, { 0, 1, math.sqrt(3) })
        end
        local mover = s:mover(tuning)
        local top = highest(s, mover, 8, function()
          mover:move(s:way(AHEAD))
          mover:jump()
        end)
        between(top, 0.9, 1.26)
        s:push(mover, AHEAD, 2)
        near(s:feet(mover).y, 0, 0.001)
      end)
    end
  end
end

function tests.test_the_seams_of_a_face_that_is_just_too_steep_are_no_footing()
  everywhere(function(s)
    local profile = { { 9, 0 } }
    for index = 0, 80 do
      profile[index + 2] = { -1 - index * 0.25, index * 0.25 * math.tan(math.rad(46)) }
    end
    s:profile(profile)
    local mover = s:mover(person())
    s:push(mover, AHEAD, 6, function()
      if mover.grounded then near(s:feet(mover).y, 0, 0.001) end
      mover:jump()
    end)
    between(s:count "hit", 1, 2 * s:count "jump")
  end, { 60, 240 })
end

function tests.test_a_force_given_in_each_frame_is_the_same_at_any_frame_rate()
  for _, rate in ipairs { 30, 144, 240 } do
    local s = stage.new()
    local mover = s:mover(person { mass = 10 })
    for _ = 1, rate do
      mover:add_force { 20, 0, 0 }
      s.world:advance(1 / rate)
    end
    near(mover.velocity.x, 2, 1e-6)
  end
end

function tests.test_wedged_between_steep_slopes_it_stands_walks_and_jumps_out()
  everywhere(function(s)
    s:profile({ { 3, 1.2 }, { 0.693, 1.2 }, { 0, 0 }, { -0.693, 1.2 }, { -9, 1.2 } }, 20)
    local mover = s:mover(person(), { 0, 2, 0.2 })
    s:run(2)
    near(s:feet(mover):distance { 0, 0.405, 0 }, 0, 0.01) -- a ball sits 2 r above the crease
    lu.assertEquals({ mover.grounded, s:count "land" }, { true, 1 })
    s:push(mover, { 1, 0, 0 }, 1, function() lu.assertTrue(mover.grounded) end)
    between(s:feet(mover).x, 5, 6)
    s:push(mover, AHEAD, 0.5, function() lu.assertTrue(mover.grounded) end)
    mover:jump()
    s:push(mover, AHEAD, 1.5)
    near(s:feet(mover).y, 1.2, 0.001)
  end)
end

function tests.test_a_ceiling_ends_the_rise()
  everywhere(function(s)
    s:floor()
    local ceiling, mover = s:box({ 0, 3.2, 0 }, { 9, 2, 9 }), s:mover(person())
    mover:jump()
    near(highest(s, mover, 0.45), 0.4, 1e-4)
    lu.assertEquals({ mover.grounded, s.log.hit[1].solid }, { true, ceiling })
  end)
end

function tests.test_it_stays_crouched_until_there_is_room()
  everywhere(function(s)
    s:floor()
    s:box({ 0, 2.3, -4 }, { 9, 2, 4 })
    local mover = s:mover(person())
    s:push(mover, AHEAD, 1)
    between(s:feet(mover).z, -1.7, -1.5)
    mover:crouch(true)
    s:push(mover, AHEAD, 0.7)
    near(mover.speed, 3, 1e-6)
    mover:crouch(false)
    s:run(1)
    lu.assertTrue(mover.crouched)
    s:push(mover, AHEAD, 2, function()
      if s:feet(mover).z > -6.3 then lu.assertTrue(mover.crouched) end
    end)
    lu.assertFalse(mover.crouched)
    near(mover.speed, 6, 1e-6)
  end)
end

function tests.test_an_enlarged_body_grows_when_there_is_room()
  everywhere(function(s)
    s:floor()
    s:box({ -1.5, 2, 0 }, { 2, 4, 6 })
    s:box({ 1.5, 2, 0 }, { 2, 4, 6 })
    s:box({ 0, 2, -9 }, { 9, 4, 2 })
    local mover = s:mover(person())
    s:run(0.1)
    mover:set { radius = 0.8 }
    s:run(1)
    near(s:feet(mover):length(), 0, 1e-4)
    s:push(mover, AHEAD, 3)
    near(s:feet(mover).z, -8 + 0.8, 0.01)
    mover:set { radius = 0.9 } -- against one wall, it grows away from it
    s:step()
    near(s:feet(mover).z, -8 + 0.9, 0.01)
  end)
end

function tests.test_impulses_and_forces_follow_newton()
  everywhere(function(s)
    local mover = s:mover(person { mass = 50 })
    mover:add_impulse(s:way { 60, 0, 0 })
    mover:add_impulse(s:way { 40, 0, 0 })
    s:run(1, function()
      mover:add_force(s:way { 0, 500, 0 })
      mover:add_force(s:way { 0, 0, 150 })
    end)
    near(s:feet(mover):distance { 2, 0, 1.5 }, 0, 1e-6)
    near(s:plain(mover.velocity):distance { 2, 0, 3 }, 0, 1e-6)
  end, { 20, 240 })
end

function tests.test_on_the_ground_a_shove_is_braked_and_only_more_than_its_weight_lifts_it()
  local s = stage.meadow(240)
  local horse = s:mover(stage.horse())
  horse:add_impulse { 400 * 8, 0, 0 }
  s:run(1)
  near(horse.position.x, 8 ^ 2 / (2 * 16), 0.02)
  s:run(1, function() horse:add_force { 0, 3900, 0 } end)
  horse:add_impulse { 1, 0, 0 } -- too slight to outlast a tick
  s:step()
  lu.assertEquals({ s:count "leave_ground", horse.speed }, { 0, 0 })
  s:run(1, function() horse:add_force { 0, 4400, 0 } end)
  near(horse.position.y, 0.5, 1e-6)
end

function tests.test_a_huge_impulse_leaves_it_finite_and_in_the_room()
  everywhere(function(s)
    s:floor()
    s:mesh({ { 9, -90, -90 }, { 9, -90, 90 }, { 9, 90, 0 } }, { { 1, 2, 3 } })
    local mover = s:mover(stage.horse())
    mover:add_impulse(s:way { 1e30, -1e29, 0 })
    s:run(1)
    between(s:feet(mover).x, 7, 9)
    near(s:feet(mover).y, 0, 0.001)
  end)
end

function tests.test_a_jump_and_an_impulse_act_once_in_an_advance_and_a_force_throughout()
  local s = stage.meadow()
  local mover = s:mover(person { mass = 10 })
  mover:jump { height = 5, in_air = true }
  mover:add_impulse { 10, 0, 0 }
  mover:add_force { 0, 0, 10 }
  s.world:advance(1)
  near(mover.position:distance { 1, 5, 0.5 }, 0, 1e-6)
end

function tests.test_scale_multiplies_for_one_tick()
  local s = stage.meadow()
  local mover = s:mover(person())
  s:run(1, function()
    mover:move(AHEAD)
    mover:scale { max_speed = 1.5 }
    mover:scale { max_speed = 1.8 } -- the last call wins
  end)
  near(mover.speed, 6 * 1.8, 1e-9)
  lu.assertEquals(mover:get "max_speed", 6)
  s:push(mover, AHEAD, 0.5)
  near(mover.speed, 6, 1e-9)
end

function tests.test_a_jump_uphill_clears_the_slope_by_its_height()
  for _, tuning in ipairs { person { max_speed = 10 }, person(), stage.horse() } do
    for _, degrees in ipairs { 10, 30, 44 } do
      everywhere(function(s, hz)
        local slope = math.tan(math.rad(degrees))
        if hz == 60 then
          s:profile { { 5, -5 * slope }, { -20, 20 * slope }, { -90, 90 * slope } }
        else
          s:plane({ 0, 0, 0 }, { 0, 1, slope })
        end
        local mover = s:mover(tuning, { 0, 1.2, 0 })
        local function over() return s:feet(mover).y + s:feet(mover).z * slope end
        s:push(mover, AHEAD, 2.5)
        local rest, most = over(), 0
        mover:jump { height = 1 }
        s:push(mover, AHEAD, 0.5, function() most = math.max(most, over() - rest) end)
        near(most, 1, 0.02, "the clearance")
      end, { 20, 60, 240 })
    end
  end
end

function tests.test_a_jump_near_the_top_of_a_ramp_is_neither_swallowed_nor_a_launch()
  for _, rise in ipairs { 0.08, 0.3, 0.6, 2 } do
    for tick = 0, 12 + 12 * rise do
      local s = stage.new(120)
      s:profile { { 20, 0 }, { -6, 0 }, { -6 - 1.1 * rise, rise }, { -40, rise } }
      local mover = s:mover(person { max_speed = 10 })
      s:push(mover, AHEAD, 2, function() return s:feet(mover).z < (rise < 0.5 and -5.6 or -6) end)
      s:push(mover, AHEAD, tick * s.dt)
      mover:jump()
      local top = highest(s, mover, 0.85, function() mover:move(AHEAD) end)
      between(top, rise < 0.5 and 1.2 or 1.2 + rise, 1.3 + rise, "the top")
      lu.assertEquals(s:count "land", 0)
      near(mover.speed, 10, 1e-6)
    end
  end
end

function tests.test_a_jump_up_stairs_clears_them_and_keeps_its_speed()
  for tick = 0, 5 do
    everywhere(function(s)
      s:floor()
      for step = 1, 60 do
        s:box({ 0, 0.17 * (step - 0.5), -11 - 0.3 * step }, { 4, 0.17, 20 })
      end
      local mover = s:mover(person())
      local function over() return s:feet(mover).y + (s:feet(mover).z + 1) * 0.17 / 0.3 end
      s:push(mover, AHEAD, 0.8 + tick * s.dt)
      local rest, most = over(), 0
      mover:jump()
      s:push(mover, AHEAD, 1.2, function()
        most = math.max(most, over() - rest)
        near(mover.speed, 6, 1e-6)
      end)
      near(most, 1.25, 0.3, "the clearance") -- a stair's tread is up to a step off their line
    end)
  end
end

function tests.test_a_jump_has_its_rise_again_after_a_tick_of_less_gravity()
  for _, scale in ipairs { 0, 0.1, 0.5 } do
    local s = stage.meadow()
    local mover = s:mover(person())
    mover:jump()
    s:run(0.05)
    mover:scale { gravity = scale }
    near(highest(s, mover, 1), 1.25, 0.002)
  end
end

function tests.test_a_jump_never_passes_its_height_however_gravity_is_scaled()
  math.randomseed(3)
  for _ = 1, 60 do
    local s = stage.meadow(({ 20, 60, 240 })[math.random(3)])
    local mover, ticks = s:mover(person(), { 0, math.random(0, 1) * 30, 0 }), 0
    local scales, lasts = { 0.25, 0.5, 1, 2, 4 }, math.random(12)
    local start, scale = s:feet(mover).y, nil
    mover:jump { height = 2, in_air = true }
    local top = highest(s, mover, 3, function()
      if ticks % lasts == 0 then scale = scales[math.random(#scales)] end
      ticks = ticks + 1
      mover:scale { gravity = scale }
    end)
    between(top - start, 0.1, 2 + 1e-9)
  end
end

function tests.test_a_scale_that_ends_with_the_press_leaves_the_jump_its_height_across_a_snapshot()
  local s = stage.meadow()
  local mover = s:mover(person())
  mover:scale { gravity = 2 }
  mover:jump { height = 2 }
  s:step()
  local saved = s.world:save()
  near(highest(s, mover, 2), 2, 0.002)
  s.world:restore(saved)
  near(highest(s, mover, 2), 2, 0.002)
end

function tests.test_a_greater_scale_still_cuts_a_jump_short()
  local s = stage.meadow()
  local mover = s:mover(person())
  mover:jump()
  s:run(0.2) -- it is 0.8 m up, and rises at 3 m/s
  local top = highest(s, mover, 1, function() mover:scale { gravity = 3 } end)
  near(top, 0.8 + 3 ^ 2 / (2 * 30), 0.002)
end

function tests.test_a_body_that_does_not_strafe_turns_in_the_air_only_by_its_air_control()
  for _, share in ipairs { 0, 0.25, 1 } do
    everywhere(function(s)
      local tuning = { air_control = share, turn_acceleration = 0 }
      local horse = s:mover(stage.horse(tuning), nil, nil, { 0, 0, -6 })
      local walker = s:mover(person(tuning), { 9, 0, 0 })
      horse:move(s:way { 1, 0, 0 })
      local predicted = select(2, horse:predict(0.5))
      s:push(horse, { 1, 0, 0 }, 0.5, function() walker:move(s:way { 1, 0, 0 }) end)
      near(horse.frame:yaw_to(s:way(AHEAD)), 90 * share * 0.5, 1e-6)
      near(horse.frame:yaw_to(predicted), 0, 1e-6)
      near(walker.frame:yaw_to(s:way(AHEAD)), 90, 1e-6)
    end, { 20, 60 })
  end
end

return tests
