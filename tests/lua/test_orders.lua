-- go_to, follow, face and detour.

local limits = require "limits"
local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, between, distance, vec = stage.near, stage.between, stage.flat_distance, lope.vec
local tests = {}

local BODIES = { stage.person(), stage.horse(), stage.cart(), stage.cart { reverse_speed = 0 } }

local function each_body(case)
  for index, tuning in ipairs(BODIES) do
    local s = stage.meadow()
    local ok, problem = pcall(case, s, s:mover(tuning))
    if not ok then error(("%s\n  (body %d, a %s)"):format(problem, index, tuning.base), 0) end
  end
end

-- A function to call after each tick, and a table whose `count` is how many of the points the
-- mover has passed, in order and round again.
local function visits(mover, points, within)
  local seen = { count = 0 }
  return function()
    if distance(mover.position, points[seen.count % #points + 1]) <= within then
      seen.count = seen.count + 1
    end
  end,
    seen
end

local function figure_of_eight(size, count)
  local points = {}
  for index = 1, count do
    local angle = 2 * math.pi * index / count
    points[index] = { size * math.sin(2 * angle) / 2, 0, -size * math.sin(angle) }
  end
  return points
end

function tests.test_a_cart_backs_up_or_loops_to_a_goal_beside_it()
  for reverse_speed, backs in pairs { [2] = true, [0] = false } do
    for _, side in ipairs { -1, 1 } do
      local s = stage.meadow()
      local cart = s:mover(stage.cart { reverse_speed = reverse_speed })
      local check, seen = limits(cart, s.dt)
      cart:go_to { side, 0, 0 }
      s:finish(cart, 15, check)
      lu.assertEquals({ s:count "arrive", seen.backed }, { 1, backs })
      between(distance(cart.position, { side, 0, 0 }), 0, 0.5)
    end
  end
end

function tests.test_a_route_that_ends_where_it_starts_is_driven_whole()
  local square = { { 0, 0, -20 }, { 20, 0, -20 }, { 20, 0, 0 }, { 0, 0, 0 } }
  each_body(function(s, mover)
    local check, watch, seen = limits(mover, s.dt), visits(mover, square, 0.55)
    mover:follow(square)
    s:finish(mover, 60, function() return check(), watch() end)
    lu.assertEquals({ seen.count, s:count "arrive" }, { 4, 1 })
  end)
end

function tests.test_a_figure_of_eight_has_no_short_cut_at_the_crossing()
  for _, count in ipairs { 8, 24, 120 } do
    local points = figure_of_eight(24, count)
    each_body(function(s, mover)
      mover:teleport({ 0, 0, 0 }, points[1])
      local check, watch, seen = limits(mover, s.dt), visits(mover, points, 0.55)
      mover:follow(points)
      s:finish(mover, 90, function() return check(), watch() end)
      lu.assertEquals({ seen.count, s:count "arrive" }, { count, 1 })
    end)
  end
end

function tests.test_a_loop_goes_on_for_ever()
  local points = { { 0, 0, -15 }, { 15, 0, -15 }, { 15, 0, 0 } }
  local open = lope.path { points = points }
  for _, route in ipairs { points, open, { points[1], points[2] } } do
    each_body(function(s, mover)
      local watch, seen = visits(mover, route == open and points or route, 0.55)
      if route == open then mover:teleport(points[1], { 1, 0, 0 }) end
      mover:follow(route, { loop = true })
      s:run(90, watch)
      between(seen.count, 9, math.huge, "points passed")
      lu.assertEquals({ mover.order, s:count "arrive" }, { "follow", 0 })
    end)
  end
end

function tests.test_a_curve_is_followed_closely_to_its_last_pose()
  each_body(function(s, mover)
    local path = lope.path {
      from = { 0, 0, 0 },
      via = { { 12, 0, -9 } },
      to = { -3, 0, -14 },
      arrive_facing = { 0, 0, -1 },
      radius = 5,
    }
    local points, check = path:waypoints { tolerance = 0.001, max_turn = 1 }, limits(mover, s.dt)
    local watch, seen = visits(mover, points, 0.3)
    mover:follow(path)
    lu.assertIs(mover.path, path)
    near(mover.steering.goal_distance, path.length, 1e-6)
    s:finish(mover, 30, function() return check(), watch(), watch(), watch() end)
    between(seen.count, #points - 5, math.huge, "points passed")
    near(mover.frame:yaw_to { 0, 0, -1 }, 0, 6)
  end)
end

function tests.test_waypoints_on_a_curve_do_not_snap_the_body()
  local s = stage.meadow()
  local horse = s:mover(stage.horse(), nil, nil, { 0, 0, -6 })
  local path = lope.path { from = { 0, 0, 0 }, to = { -16, 0, 8 }, radius = 8 }
  horse:follow(path:waypoints())
  s:run(0.8)
  s:run(2.8, function() near(horse.steering.yaw_rate, math.deg(6 / 8), 8, "the yaw rate") end)
end

function tests.test_a_cart_follows_a_path_through_its_cusps()
  local s = stage.meadow()
  local cart = s:mover(stage.cart())
  local check, seen = limits(cart, s.dt)
  local pose = { to = { 3, 0, 0 }, arrive_facing = { 0, 0, -1 } }
  cart:follow(lope.path(stage.with(pose, { from = { 0, 0, 0 }, radius = 5, reverse = true })))
  s:finish(cart, 30, check)
  lu.assertTrue(seen.backed)
  between(distance(cart.position, pose.to), 0, 0.5)
  near(cart.frame:yaw_to(pose.arrive_facing), 0, 6)
end

function tests.test_go_to_arrives_with_a_facing()
  for _, goal in ipairs { { 0, 0, 0 }, { 1, 0, 0 }, { 5, 0, -6 }, { -30, 0, 40 } } do
    for angle = 0, 315, 45 do
      each_body(function(s, mover)
        local facing = vec(0, 0, -1):rotate({ 0, 1, 0 }, angle)
        mover:go_to(goal, { facing = facing })
        s:finish(mover, 40, (limits(mover, s.dt)))
        lu.assertEquals(s:count "arrive", 1)
        between(distance(mover.position, goal), 0, mover:get "arrive_radius")
        near(mover.frame:yaw_to(facing), 0, mover:get "min_turn_radius" > 0 and 11.5 or 0.1)
      end)
    end
  end
end

function tests.test_a_cart_gets_round_a_hairpin_and_onto_a_pose_that_it_backs_past()
  local s = stage.meadow()
  local cart, changes, backing = s:mover(stage.cart()), 0, false
  cart:follow { { 0, 0, -10 }, { 0, 0, -8 }, { 10, 0, -8 } }
  s:finish(cart, 15, function()
    if cart.steering.speed < 0 ~= backing then
      changes, backing = changes + 1, not backing
    end
  end)
  between(changes, 1, 4, "changes of direction")
  cart:teleport({ 0, 0, 0 }, { 0, 0, -1 })
  cart:set_velocity { 0, 0, -6 }
  cart:go_to({ 3, 0, -2.5 }, { facing = { -1, 0, -1 } })
  s:finish(cart, 20)
  lu.assertEquals(s:count "arrive", 2)
end

function tests.test_a_corner_is_turned_one_way_without_wobble()
  local s = stage.meadow()
  local horse = s:mover(stage.horse())
  horse:follow { { 0, 0, -10 }, { 30, 0, -10 } }
  s:finish(horse, 12, function()
    if horse.frame.forward.z < -0.01 and horse.position.x < 1 then
      between(horse.steering.yaw_rate, -90, 0)
    end
  end)
end

function tests.test_a_path_is_driven_from_its_start_however_far_off_and_at_any_height()
  each_body(function(s, mover)
    local path = lope.path { from = { 12, 5, 0 }, to = { 0, 5, 0 }, radius = 6 }
    local watch, seen = visits(mover, { { 12, 0, 0 }, { 6, 0, -6 }, { 0, 0, 0 } }, 2.5)
    mover:follow(path)
    s:finish(mover, 30, watch)
    lu.assertEquals({ seen.count, s:count "arrive" }, { 3, 1 })
  end)
end

function tests.test_an_order_that_is_repeated_every_tick_arrives_once()
  each_body(function(s, mover)
    s:run(10, function() mover:go_to { 0, 0, -9 } end)
    lu.assertEquals(s:count "arrive", 1)
    local points = { { 0, 0, -20 }, { 15, 0, -20 } }
    lu.assertTrue(s:run(20, function() return s:count "arrive" == 2 or mover:follow(points) end))
    between(distance(mover.position, points[2]), 0, 0.5)
  end)
end

function tests.test_a_goal_that_moves_ten_times_a_second_is_caught()
  each_body(function(s, mover)
    lu.assertTrue(s:run(10, function()
      mover:go_to { 3, 0, -5 - 0.3 * math.floor(s.world.time * 10) }
      return s:count "arrive" > 0
    end))
  end)
end

function tests.test_within_stops_it_short()
  each_body(function(s, mover)
    mover:go_to({ 0, 0, -20 }, { within = 3 })
    s:finish(mover, 10)
    s:run(1)
    between(mover.position.z, -17.3, -17)
  end)
end

function tests.test_face_turns_to_the_direction_without_wobble()
  each_body(function(s, mover)
    local check, seen = limits(mover, s.dt)
    mover:face { 1, 0, 1 }
    s:finish(mover, 20, check)
    s:run(1, check)
    local drives = mover:get "min_turn_radius" > 0
    near(mover.frame:yaw_to { 1, 0, 1 }, 0, drives and 1 or 0.01)
    lu.assertEquals({ seen.reversals, s:count "arrive" }, { 0, 1 })
    between(mover.position:length(), 0, drives and 8 or 0)
  end)
end

function tests.test_a_moving_goal_is_caught()
  for case = 0, 3 do
    local tracked, solid = case % 2 == 0, case >= 2
    each_body(function(s, mover)
      local prey = s:mover(stage.person { max_speed = 3, solid = solid }, { 8, 0, 3 })
      if tracked then mover:go_to(prey) end
      local caught = s:run(20, function()
        prey:move { math.cos(s.world.time / 5), 0, math.sin(s.world.time / 5) }
        if s:count "arrive" > 0 then return true end
        if not tracked then mover:go_to(prey.position) end
      end)
      lu.assertTrue(caught)
      local touching = math.max(mover:get "radius", mover:get "length" / 2) + prey:get "radius"
      local within = solid and touching + 0.25 or mover:get "arrive_radius"
      between(distance(mover.position, prey.position), 0, within + 9 * s.dt)
    end)
  end
end

function tests.test_a_goal_inside_a_wall_is_blocked_as_near_as_it_can_get()
  for _, goal in ipairs { { 0, 0, -11 }, { 4, 0, -10.5 } } do
    each_body(function(s, mover)
      s:box({ 0, 1, -15 }, { 40, 2, 10 })
      mover:go_to(goal)
      s:finish(mover, 15)
      lu.assertEquals({ s:count "arrive", s.log.blocked[1].reason }, { 0, "wall" })
      local nose = math.max(mover:get "radius", mover:get "length" / 2)
      between(distance(mover.position, goal), 0, -10 - goal[3] + nose + 0.05)
    end)
  end
end

function tests.test_a_goal_on_another_level_or_removed_is_blocked()
  local s = stage.meadow()
  local mover, prey = s:mover(stage.horse()), s:mover(stage.person(), { 50, 0, 0 })
  mover:go_to { 0, 1.5, -4 }
  s:finish(mover, 5)
  mover:go_to { 0, 1.7, -8 }
  s:finish(mover, 5)
  mover:go_to(prey)
  s:step()
  prey:remove()
  s:finish(mover, 0.1)
  lu.assertEquals(s:count "arrive", 1)
  lu.assertEquals(s.log.blocked[1].reason, "other_level")
  lu.assertEquals(s.log.blocked[2].reason, "goal_removed")
end

function tests.test_a_detour_comes_first_and_then_the_order()
  each_body(function(s, mover)
    local way = { { 12, 0, -10 }, { 0, 0, -20 }, { -12, 0, -30 }, { 0, 0, -20 } }
    local watch, seen = visits(mover, way, 0.55)
    mover:go_to(way[4])
    mover:detour { way[1], way[2], way[3] }
    s:finish(mover, 40, function()
      watch()
      if mover.order then mover:go_to(way[4]) end -- repeating the order keeps the detour
    end)
    lu.assertEquals({ seen.count, s:count "arrive" }, { 4, 1 })
  end)
end

function tests.test_input_overrides_an_order_for_one_tick_and_a_new_order_ends_it_silently()
  local s = stage.meadow()
  local mover = s:mover(stage.person())
  mover:go_to { 0, 0, -5 }
  s:push(mover, { 1, 0, 0 }, 1)
  near(mover.position.z, 0, 1e-9)
  lu.assertEquals(mover.order, "go_to")
  mover:face { 1, 0, 0 }
  mover:stop()
  s:run(1)
  lu.assertEquals(
    { mover.order, mover.speed, s:count "arrive", s:count "blocked" },
    { nil, 0, 0, 0 }
  )
end

return tests
