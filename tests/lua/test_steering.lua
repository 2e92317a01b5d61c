-- Input, facts and levers: on lope.steering alone, and on a mover's.

local limits = require "limits"
local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, vec = stage.near, lope.vec
local tests = {}

local DT = 1 / 60
local AHEAD, BEHIND, LEFT, RIGHT = vec(0, 0, -1), vec(0, 0, 1), vec(-1, 0, 0), vec(1, 0, 0)
local HERE = vec(0, 0, 0)

-- A steering and its frame, after two seconds of going straight ahead.
local function at_full_speed(tuning)
  local steering, frame = lope.steering(tuning), lope.frame()
  for _ = 1, 120 do
    steering:move(frame, AHEAD, DT)
  end
  return steering, frame
end

function tests.test_input_behind_picks_a_side_and_keeps_it()
  for _, tuning in ipairs { stage.horse(), stage.cart(), stage.person() } do
    local s = stage.meadow()
    local mover = s:mover(tuning)
    local check, seen = limits(mover, s.dt)
    for tick = 1, 400 do
      mover:move { tick < 4 and (-1) ^ tick * 1e-3 or 0, 0, 1 } -- a stick that trembles at first
      s:step()
      check()
    end
    lu.assertEquals(seen.reversals, 0)
    near(seen.turned, 180, 1e-6)
    near(mover.frame.forward.z, 1, 1e-9)
  end
end

function tests.test_the_length_of_input_is_the_share_of_top_speed()
  for input, speed in pairs { [AHEAD * 0.5] = 3, [AHEAD * 7] = 6, [vec(0, 1, 0)] = 0 } do
    local s = stage.meadow()
    local mover = s:mover(stage.horse())
    s:push(mover, input, 2)
    near(mover.speed, speed, 1e-9)
    lu.assertEquals(mover.frame.forward, AHEAD)
  end
end

function tests.test_it_accelerates_and_brakes_at_the_tuned_rates()
  local steering, frame = lope.steering "quadruped", lope.frame()
  near(steering:move(frame, AHEAD, 0.25).z, -12 * 0.25, 1e-9)
  near(steering:move(frame, HERE, 0.125).z, -3 + 16 * 0.125, 1e-9)
end

function tests.test_backing_swings_the_tail_toward_the_input_faster()
  local s = stage.meadow()
  local mover = s:mover(stage.horse())
  local check, seen = limits(mover, s.dt)
  s:run(2, function()
    mover:back(RIGHT)
    check()
  end)
  near(seen.fastest, 1.5 * 90, 1e-6)
  near(mover.frame.forward.x, -1, 1e-9)
  near(mover.velocity.x, 1.5, 1e-9)
  near(mover.steering.speed, -1.5, 1e-9)
end

function tests.test_a_strafe_body_goes_with_the_input_and_faces_its_look()
  local s = stage.meadow()
  local mover = s:mover(stage.person { turn_rate = 90 })
  s:push(mover, RIGHT, 0.5)
  near(mover.position.z, 0, 1e-9)
  near(mover.frame:yaw_to(RIGHT), -45, 1e-6)
  s:run(2, function()
    mover:move(RIGHT)
    mover:look(AHEAD)
  end)
  near(mover.frame:yaw_to(AHEAD), 0, 1e-6)
  near(mover.velocity.x, 6, 1e-9)
end

function tests.test_look_only_sets_the_error_until_a_pivot_answers()
  local s = stage.meadow()
  local mover = s:mover(stage.horse())
  s:run(0.5, function() mover:look(LEFT) end)
  near(mover.steering.heading_error, 90, 1e-9)
  lu.assertFalse(mover.steering.aligned)
  mover:look(LEFT)
  lu.assertTrue(mover.steering:pivot { within = 2 })
  s:run(2) -- the pivot remembers it
  near(mover.frame:yaw_to(LEFT), 0, 2)
  lu.assertEquals(mover.position, HERE)
  lu.assertEquals({ s:count "pivot_start", s:count "pivot_end" }, { 1, 1 })
  near(s.log.pivot_start[1].angle, 90, 1e-9)
end

function tests.test_facts_without_a_goal()
  local steering = lope.steering "quadruped"
  lu.assertEquals({ steering.goal, steering.target }, {})
  lu.assertEquals(steering.goal_distance, math.huge)
  lu.assertEquals({ steering.heading_error, steering.needed_turn_rate }, { 0, 0 })
  lu.assertEquals({ steering.aligned, steering.would_orbit }, { true, false })
end

function tests.test_facts_about_a_goal_come_from_the_turning_circle()
  local steering, frame = at_full_speed "quadruped"
  local radius = 6 / math.rad(90)
  steering:seek(frame, HERE, { -3, 0, -4 }, 0)
  near(steering.turn_radius, radius, 1e-9)
  near(steering.goal_distance, 5, 1e-9)
  near(steering.heading_error, math.deg(math.atan(3, 4)), 1e-9)
  near(steering.needed_turn_rate, math.deg(6 / (25 / 6)), 1e-9) -- that arc's radius is 25 / 6
  steering:seek(frame, HERE, { 3, 0, 4 }, 0)
  near(steering.needed_turn_rate, math.deg(6 / 2.5), 1e-9) -- as if it were square to the side
  for depth, orbits in pairs { [0.24] = false, [0.26] = true, [3] = true, [-1] = false } do
    steering:seek(frame, HERE, { radius, 0, depth - radius }, 0)
    lu.assertEquals(steering.would_orbit, orbits)
  end
end

function tests.test_levers_last_one_tick_and_the_strongest_wins()
  local steering, frame = at_full_speed { base = "quadruped", turn_acceleration = 0, braking = 1e3 }
  for _, value in ipairs { 2, 3, 1.5 } do
    steering:set_turn_rate(100 * value)
    steering:limit_speed(value)
  end
  steering:move(frame, LEFT, DT)
  lu.assertEquals({ steering.yaw_rate, steering.speed }, { 300, 1.5 })
  steering:move(frame, LEFT, DT)
  lu.assertEquals(steering.yaw_rate, 90)
  near(steering.speed, 1.5 + 12 * DT, 1e-9)
end

function tests.test_a_raised_rate_builds_and_dies_away_at_the_turn_acceleration()
  local steering, frame = at_full_speed "quadruped"
  for tick = 1, 40 do
    if tick <= 20 then steering:set_turn_rate(1000) end
    steering:move(frame, frame.forward:rotate(frame.up, 150), DT)
    near(steering.yaw_rate, tick <= 20 and 12 * tick or math.max(90, 12 * (40 - tick)), 1e-9)
  end
end

function tests.test_a_pivot_brakes_turns_on_the_spot_and_goes_on()
  local steering, frame = at_full_speed "quadruped"
  steering:move(frame, BEHIND, DT)
  lu.assertTrue(steering:pivot())
  local fastest = 0
  while steering.pivoting do
    local speed = steering:move(frame, BEHIND, DT):length()
    if speed > 0 then stage.between(math.abs(steering.yaw_rate), 0, 90) end
    fastest = math.max(fastest, math.abs(steering.yaw_rate))
  end
  lu.assertEquals({ fastest, steering.speed }, { 180, 0 })
  stage.between(math.abs(steering.heading_error), 8, 11.5)
  lu.assertTrue(steering:move(frame, BEHIND, DT).z > 0)
end

function tests.test_a_pivot_can_be_cancelled_and_a_cart_has_none()
  local steering, frame = at_full_speed "quadruped"
  steering:move(frame, BEHIND, DT)
  steering:pivot()
  steering:cancel_pivot()
  near(steering:move(frame, BEHIND, DT):length(), 6, 1e-9)
  lu.assertFalse(lope.steering("cart"):pivot { rate = 100 })
end

function tests.test_seek_and_follow_arrive_without_a_world_under_any_up()
  local goal = vec(1.5, 1, 0)
  for _, preset in ipairs { "biped", "quadruped", "cart" } do
    local path = lope.path { from = HERE, facing = RIGHT, to = goal, radius = 5, up = BEHIND }
    for method, to in pairs { seek = goal, follow = path } do
      local steering, frame = lope.steering(preset), lope.frame { up = BEHIND, forward = RIGHT }
      local position, travelled = HERE, 0
      for _ = 1, 1200 do
        local step = steering[method](steering, frame, position, to, DT) * DT
        position, travelled = position + step, travelled + step:length()
      end
      lu.assertTrue(steering.arrived, preset .. " " .. method)
      stage.between(position:distance(goal), 0, preset == "cart" and 0.5 or 0.25)
      if method == "follow" then near(travelled, path.length, 0.03 * path.length) end
    end
  end
end

function tests.test_gaits_follow_the_speed_without_flicker_and_set_the_turn_rate()
  local gaits = {
    { name = "walk", speed = 1.5, turn_rate = 160 },
    { name = "trot", speed = 3.5, turn_rate = 110 },
    { name = "gallop", speed = 6, turn_rate = 50 },
  }
  local s = stage.meadow()
  local mover = s:mover(stage.horse { gaits = gaits })
  for _, index in ipairs { 1, 2, 3, 2, 1 } do
    local gait = gaits[index]
    s:run(1, function() mover:move(mover.frame.right * gait.speed / 6) end)
    near(mover.steering.yaw_rate, -gait.turn_rate, 1e-9)
    for tick = 1, 60 do
      s:push(mover, mover.frame.forward * gait.speed / 6 * (1 + 0.05 * math.sin(tick)), s.dt)
      lu.assertEquals(mover.gait, gait.name)
    end
  end
end

return tests
