-- A capsule on the ground and in the air. Each case runs in a plain, a turned and a far world.

local lu = require "luaunit"
local stage = require "stage"

local near, between, everywhere, person = stage.near, stage.between, stage.everywhere, stage.person
local tests = {}

local AHEAD, BEHIND = { 0, 0, -1 }, { 0, 0, 1 }

-- The normal of a slope that rises toward -z.
local function slope(degrees)
  local angle = math.rad(degrees)
  return { 0, math.cos(angle), math.sin(angle) }
end

local function stairs(s, rise, run, count, as_mesh)
  local profile = { { 20, 0 } }
  for step = 1, count do
    local z = -1 - (step - 1) * run
    table.insert(profile, { z, (step - 1) * rise })
    table.insert(profile, { z, step * rise })
    if not as_mesh then s:box({ 0, (step - 0.5) * rise, z - 10 }, { 10, rise, 20 }) end
  end
  table.insert(profile, { -20, count * rise })
  return as_mesh and s:profile(profile) or s:floor()
end

function tests.test_it_falls_as_a_stone_does_and_lands_on_each_kind_of_solid()
  local solids = {
    function(s) return s:floor() end,
    function(s) return s:box({ 0, -1, 0 }, { 3, 2, 3 }) end,
    function(s) return s.world:add_sphere { center = s:at { 0, -4, 0 }, radius = 4 } end,
    function(s) return s:profile({ { 900, 0 }, { -700, 0 } }, 800) end,
  }
  for _, add in ipairs(solids) do
    everywhere(function(s)
      local solid, mover = add(s), s:mover(person(), { 0, 5, 0 })
      s:run(0.5)
      near(s:feet(mover).y, 5 - 10 * 0.5 ^ 2 / 2, 1e-6)
      lu.assertEquals({ mover.mode, mover.grounded }, { "fall", false })
      s:run(1)
      near(s:feet(mover):length(), 0, 1e-4)
      lu.assertEquals({ mover.mode, mover.ground, s:count "land" }, { "walk", solid, 1 })
      near(s.log.land[1].speed, 10, 0.2)
      near(s:plain(mover.ground_normal).y, 1, 1e-9)
    end, { 20, 60 })
  end
end

function tests.test_sliding_along_a_wall_catches_on_no_seam()
  for _, as_mesh in ipairs { false, true } do
    for _, tuning in ipairs { person { max_speed = 5 }, stage.horse { max_speed = 5 } } do
      everywhere(function(s)
        s:floor()
        for index = 0, 19 do
          local x, z = 1.5, -index
          if as_mesh then
            local corners = { { x, 0, z }, { x, 0, z - 1 }, { x, 3, z - 1 }, { x, 3, z } }
            s:mesh(corners, { { 1, 2, 3 }, { 1, 3, 4 } })
          else
            s:box({ x + 0.5, 1.5, z - 0.5 }, { 1, 3, 1 })
          end
        end
        local input = { 0.5, 0, -math.sqrt(0.75) }
        local mover = s:mover(tuning, { 0, 0, 0 }, input)
        s:push(mover, input, 1)
        local last = s:feet(mover)
        s:push(mover, input, 3, function()
          local step = (s:feet(mover) - last) / s.dt
          near(-step.z, 4.33, 0.0433, "the speed along the wall")
          near(step.x, 0, 0.01, "the speed off the wall")
          near(mover.speed, 4.33, 0.0433, "its own speed")
          last = s:feet(mover)
        end)
        lu.assertEquals(s:count "hit", 1)
      end)
    end
  end
end

function tests.test_stairs_are_walked_up_and_down_without_leaving_the_ground()
  for _, as_mesh in ipairs { false, true } do
    for _, speed in ipairs { 0.5, 6 } do
      everywhere(function(s)
        stairs(s, 0.18, 0.28, 8, as_mesh)
        local mover = s:mover(person { max_speed = speed })
        local function grounded() lu.assertTrue(mover.grounded) end
        s:push(mover, AHEAD, 4 / speed + 0.2, grounded)
        near(s:feet(mover).y, 8 * 0.18, 0.001)
        between(s:feet(mover).z, -5.3, -4)
        s:push(mover, BEHIND, 4 / speed + 0.6, grounded)
        near(s:feet(mover).y, 0, 0.001)
        lu.assertEquals(s:count "leave_ground" + s:count "hit", 0)
      end, { 30, 60, 1000 })
    end
  end
end

function tests.test_a_ledge_is_climbed_only_up_to_the_step_height()
  for _, case in ipairs {
    { rise = 0.3, climbs = true },
    { rise = 0.32, climbs = false },
    { rise = 0.35, climbs = false },
    { rise = 0.85, climbs = true, tuning = { step_height = 0.9, radius = 0.6, height = 2 } },
    { rise = 0.05, climbs = false, tuning = { step_height = 0, max_slope = 20 } },
  } do
    for _, speed in ipairs { 0.5, 6 } do
      for _, input in ipairs { AHEAD, { 0.6, 0, -0.8 } } do
        everywhere(function(s, hz)
          stairs(s, case.rise, 1, 1, hz ~= 60)
          local mover = s:mover(person(stage.with({ max_speed = speed }, case.tuning)))
          s:push(mover, input, 2 / speed + 0.3)
          near(s:feet(mover).y, case.climbs and case.rise or 0, 0.001)
        end, { 30, 60, 500 })
      end
    end
  end
end

function tests.test_standing_on_a_slope_does_not_creep()
  for _, tuning in ipairs { person(), stage.horse() } do
    everywhere(function(s)
      s:box({ 0, -1, 0 }, { 30, 1, 30 }, slope(30))
      local mover = s:mover(tuning, { 0, 1, 0 }, { 1, 0, -2 })
      s:run(2)
      local start = mover.position
      near(stage.flat_distance(s:feet(mover), { 0, 0, 0 }), 0, 0.001)
      s:run(60, function() -- a change of scenery wakes it, so that every tick really runs
        s:box({ 100, 0, 0 }, { 1, 1, 1 }):remove()
      end)
      between(mover.position:distance(start), 0, 1e-6)
    end)
  end
end

function tests.test_a_ramp_is_walked_at_full_speed_and_its_crest_is_no_jump()
  everywhere(function(s)
    s:profile { { 5, 0 }, { -3, 0 }, { -8, 4 }, { -13, 0 }, { -30, 0 } }
    local mover = s:mover(person(), nil, nil, { 0, 0, -6 })
    s:push(mover, AHEAD, 1)
    near(s:plain(mover.velocity).y, 6 * 4 / 5, 1e-6)
    s:push(mover, AHEAD, 2)
    near(s:feet(mover).z, -18, 1e-3)
    lu.assertEquals(s:count "leave_ground", 0)
  end, { 4, 60, 240 })
end

function tests.test_a_steep_slope_stops_it_and_sheds_it()
  for _, tuning in ipairs { person(), person { air_control = 1 }, stage.horse() } do
    everywhere(function(s)
      s:profile { { 20, 0 }, { -3, 0 }, { -13, 10 * math.tan(math.rad(50)) } }
      local mover = s:mover(tuning)
      s:push(mover, AHEAD, 3, function() between(s:feet(mover).y, -1e-4, 1e-3, "its height") end)
      mover:teleport(s:at { 0, 9, -7 })
      s:push(mover, AHEAD, 4)
      near(s:feet(mover).y, 0, 1e-3)
    end)
  end
end

function tests.test_running_off_a_cliff_follows_the_arc_of_a_thrown_stone()
  everywhere(function(s)
    s:box({ 0, -1, 0 }, { 4, 2, 4 })
    s:plane({ 0, -5, 0 }, { 0, 1, 0 })
    local mover = s:mover(person(), nil, nil, { 0, 0, -6 })
    s:push(mover, AHEAD, 3, function() return s:count "land" > 0 end)
    near(s:feet(mover).z, -2 - 6, 0.3) -- it falls for one second
    lu.assertEquals({ s:count "leave_ground", s:count "mode" }, { 1, 2 })
  end, { 60, 240 })
end

function tests.test_creeping_off_a_cliff_leaves_the_ground_once()
  for _, tuning in ipairs { person(), stage.horse() } do
    for _, share in ipairs { 0.05, 0.3, 0.5, 1 } do
      everywhere(function(s)
        s:box({ 0, -1, 0 }, { 4, 2, 4 })
        s:plane({ 0, -5, 0 }, { 0, 1, 0 })
        local mover = s:mover(tuning)
        s:push(mover, { 0, 0, -share }, 14)
        near(s:feet(mover).y, -5, 1e-3)
        lu.assertEquals({ s:count "leave_ground", s:count "land" }, { 1, 1 })
      end)
    end
  end
end

function tests.test_it_runs_over_narrow_gaps_and_never_pops_down_a_ledge()
  everywhere(function(s)
    for index = 0, 30 do
      s:box({ 0, -0.1, -0.8 * index }, { 4, 0.2, 0.5 })
    end
    s:plane({ 0, -0.45, 0 }, { 0, 1, 0 })
    local mover = s:mover(person())
    s:push(mover, AHEAD, 3)
    lu.assertEquals(s:count "leave_ground", 0)
    s:box({ 0, -0.1, 40 }, { 4, 0.2, 40 })
    mover:teleport(s:at { 1.5, 0, 59 })
    local last = 0
    s:push(mover, { 0.15, 0, -0.98 }, 2, function()
      between(last - s:feet(mover).y, -1e-3, 0.08, "the fall in a tick")
      last = s:feet(mover).y
    end)
    near(last, -0.45, 1e-3)
  end)
end

function tests.test_it_rests_in_a_corner_and_walks_out_again()
  for _, angle in ipairs { 20, 90, 120 } do
    everywhere(function(s)
      s:floor()
      local half = math.rad(angle / 2)
      local x, z = 20 * math.sin(half), 20 * math.cos(half)
      local walls =
        { { 0, 0, 0 }, { 0, 3, 0 }, { x, 0, z }, { x, 3, z }, { -x, 0, z }, { -x, 3, z } }
      s:mesh(walls, { { 1, 2, 4 }, { 1, 4, 3 }, { 1, 2, 6 }, { 1, 6, 5 } })
      local mover, input = s:mover(person(), { 0.1, 0, 5 }), { 0.05, 0, -1 }
      s:push(mover, input, 3)
      local rest = s:feet(mover)
      between(rest:length(), 0.4 / math.sin(half), 0.42 / math.sin(half))
      s:push(mover, input, 1, function() between(s:feet(mover):distance(rest), 0, 1e-6) end)
      near(mover.speed, 0, 1e-6)
      s:push(mover, BEHIND, 1)
      between(s:feet(mover).z - rest.z, 5, 6)
    end)
  end
end

function tests.test_nothing_tunnels_through_a_thin_wall()
  for _, height in ipairs { 0, 0.5 } do
    for _, speed in ipairs { 200, 1500 } do
      everywhere(function(s)
        s:floor()
        s:mesh({ { -20, -9, -10 }, { 20, -9, -10 }, { 0, 20, -10 } }, { { 1, 2, 3 } })
        local mover = s:mover(person(), { 0, height, 0 }, nil, { 0, 0, -speed })
        s:run(1)
        near(s:feet(mover).z, -9.6, 0.02)
        near(s:plain(s.log.hit[1].normal).z, 1, 1e-6)
      end, { 20, 60 })
    end
  end
end

function tests.test_a_body_that_starts_inside_a_box_is_eased_out()
  everywhere(function(s)
    s:floor()
    s:box({ 1, 2, 0 }, { 2, 4, 6 })
    local mover = s:mover(person())
    s:run(1, function() between(mover.velocity:length(), 0, 0.5, "its speed") end)
    near(s:feet(mover):distance { -0.41, 0, 0 }, 0, 0.01)
  end)
end

function tests.test_a_body_that_is_buried_or_jammed_gets_out_or_says_that_it_is_stuck()
  for _, tuning in ipairs { person(), stage.horse() } do
    everywhere(function(s)
      s:floor()
      for x = -1, 1 do -- a wall of flush blocks, whose inner faces lead nowhere
        s:box({ x * 2, 3, 0 }, { 2, 6, 3 })
      end
      s:mesh({ { 0, 1, 0 }, { 0, 1, 0 }, { 0, 1, 0 } }, { { 1, 2, 3 } })
      local mover = s:mover(tuning, { 0.9, 0, 0 })
      s:run(3, function() between(s:feet(mover).y, -0.001, 9) end)
      between(math.abs(s:feet(mover).z), 1.9, 4)
      lu.assertEquals({ mover.grounded, mover.speed }, { true, 0 })
      s:plane({ 0, 1, 0 }, { 0, -1, 0 })
      s:run(4)
      lu.assertEquals({ s:count "blocked", s.log.blocked[1].reason }, { 1, "stuck" })
    end)
  end
end

function tests.test_it_steps_over_a_log_and_slides_round_a_post()
  for _, speed in ipairs { 0.5, 6 } do
    everywhere(function(s)
      s:floor()
      s.world:add_capsule { from = s:at { -5, 0.1, -2 }, to = s:at { 5, 0.1, -2 }, radius = 0.1 }
      s.world:add_capsule { from = s:at { 0.1, 0, -4 }, to = s:at { 0.1, 900, -4 }, radius = 0.3 }
      local mover, top = s:mover(person { max_speed = speed }), 0
      s:push(mover, AHEAD, 9 / speed, function()
        top = math.max(top, s:feet(mover).y)
        between(stage.flat_distance(s:feet(mover), { 0.1, 0, -4 }), 0.7, 9)
      end)
      near(top, 0.2, 0.005)
      between(s:feet(mover).z, -9, -5)
      lu.assertEquals(s:count "leave_ground", 0)
    end)
  end
end

function tests.test_a_height_field_is_walked_and_hit_where_its_heights_say()
  local rows = {}
  for row = 1, 30 do
    rows[row] = {}
    for column = 1, 20 do
      rows[row][column] = 0.1 * (column - 1) + 0.2 * math.abs(row - 16)
    end
  end
  local function height(x, z) return 0.2 * x + 0.1 * math.abs(z - 30) end
  everywhere(function(s)
    local field = s.world:add_height_field {
      heights = rows,
      spacing = { 0.5, 2 },
      position = s:at { 0, 0, 0 },
      frame = s:frame(),
    }
    lu.assertEquals(field.triangle_count, 2 * 29 * 19)
    local mover = s:mover(person(), { 1, height(1, 1) + 0.02, 1 })
    mover:go_to(s:at { 9, height(9, 55), 55 })
    s:finish(mover, 12, function()
      local feet = s:feet(mover)
      near(feet.y, height(feet.x, feet.z) + 0.02, 0.025)
      local hit = s.world:raycast(s:at { -9, 30, 20 }, s:at { feet.x, feet.y - 0.5, feet.z })
      local point = s:plain(hit.position - s:at { 0, 0, 0 })
      near(point.y, height(point.x, point.z), 1e-6)
    end)
    lu.assertEquals({ s:count "arrive", s:count "leave_ground", mover.ground }, { 1, 0, field })
  end)
end

function tests.test_a_gap_is_passed_only_if_the_body_fits()
  for gap, passes in pairs { [0.78] = false, [0.83] = true } do
    everywhere(function(s)
      s:floor()
      s:box({ -gap / 2 - 2, 1, -3 }, { 4, 2, 0.01 })
      s:box({ gap / 2 + 2, 1, -3 }, { 4, 2, 0.01 })
      local mover = s:mover(person(), { 0.1, 0, 0 })
      s:push(mover, AHEAD, 2)
      lu.assertEquals(s:feet(mover).z < -3, passes)
    end, { 10, 60 })
  end
  for ceiling, passes in pairs { [1.78] = false, [1.81] = true } do
    everywhere(function(s)
      s:profile { { 5, 0 }, { -1, 0 }, { -3, 0 }, { -4, 0 }, { -20, 0 } }
      s:box({ 0, ceiling + 1, -4 }, { 4, 2, 4 })
      local mover = s:mover(person())
      s:push(mover, AHEAD, 2)
      lu.assertEquals(s:feet(mover).z < -6, passes)
    end)
  end
end

function tests.test_a_leaning_wall_does_not_stop_it_going_uphill()
  everywhere(function(s)
    s:plane({ 0, 0, 0 }, slope(20))
    s:plane({ 1, 0, 0 }, { -1, -0.1, -0.0364 })
    local mover = s:mover(person(), { 0, 0.1, 0 })
    s:push(mover, { 0.5, 0, -math.sqrt(0.75) }, 3)
    between(s:feet(mover).z, -16, -14)
  end)
end

function tests.test_it_falls_when_its_floor_is_removed()
  local s = stage.new()
  local floor, mover = s:floor(), s:mover(person())
  s:run(1)
  floor:remove()
  s:run(1)
  near(mover.position.y, -5, 0.2)
end

return tests
