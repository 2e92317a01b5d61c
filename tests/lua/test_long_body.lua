-- A body longer than it is wide: 2.2 m from nose to tail, and 0.8 m across.

local lu = require "luaunit"
local stage = require "stage"

local near, between, everywhere, horse = stage.near, stage.between, stage.everywhere, stage.horse
local tests = {}

local AHEAD = { 0, 0, -1 }

-- The centres of the nose's and the tail's rounding, seen from above.
local function ends(s, mover)
  local half = s:plain(mover.frame.forward) * 0.7
  return s:feet(mover) + half, s:feet(mover) - half
end

function tests.test_the_nose_stops_at_a_wall()
  everywhere(function(s)
    s:floor()
    s:box({ 0, 2, -6 }, { 10, 4, 2 })
    local mover = s:mover(horse())
    s:push(mover, AHEAD, 3)
    between(s:feet(mover).z, -3.9, -3.88)
    near(mover.speed, 0, 1e-6)
    near(mover.steering.speed, 0, 1e-6)
  end)
end

function tests.test_a_pole_beside_the_ribs_never_passes_through()
  for _, z in ipairs { -0.6, -0.2, 0, 0.5 } do
    everywhere(function(s)
      s:floor()
      s:box({ 0.45, 2, z }, { 0.05, 4, 0.05 })
      local mover = s:mover(horse { turn_rate = 720, turn_acceleration = 0 })
      for _, direction in ipairs { { 1, 0, 0 }, { -1, 0, 0.1 }, { 1, 0, 0.3 }, { 0, 0, -1 } } do
        mover:face(s:way(direction))
        s:run(1, function()
          local nose, tail = ends(s, mover)
          local along = (nose - tail):unit()
          local offset = tail * -1 + { 0.45, 0, z }
          local nearest = along * math.max(0, math.min(1.4, offset:dot(along)))
          between(offset:distance(nearest), 0.42, 9, "the pole's distance from the spine")
        end)
      end
    end, { 10, 60 })
  end
end

function tests.test_it_lies_along_a_ramp()
  local rise = math.tan(math.rad(20))
  everywhere(function(s)
    s:profile { { 10, 0 }, { -3, 0 }, { -23, 20 * rise }, { -40, 20 * rise } }
    local mover = s:mover(horse())
    s:push(mover, AHEAD, 2)
    near(mover.pitch, 20, 0.05)
    -- With both ends touching, the middle is where a ball of its radius would be.
    local feet = s:feet(mover)
    near(feet.y, (-feet.z - 3) * rise + 0.4 / math.cos(math.rad(20)) - 0.4, 0.002)
    for direction, pitch in pairs { [{ 1, 0, 0 }] = 0, [{ 0, 0, 1 }] = -20 } do
      mover:face(s:way(direction))
      s:finish(mover, 5)
      near(mover.pitch, pitch, 0.05)
    end
    mover:go_to(s:at { 0, 20 * rise, -30 })
    s:finish(mover, 15)
    near(mover.pitch, 0, 0.05)
    lu.assertEquals({ s:count "leave_ground", s:count "blocked" }, { 0, 0 })
  end, { 20, 60 })
end

function tests.test_it_takes_stairs_at_their_slope()
  for _, speed in ipairs { 0.5, 6 } do
    everywhere(function(s)
      local profile = { { 20, 0 } }
      for step = 0, 19 do
        table.insert(profile, { -2 - step * 0.28, step * 0.18 })
        table.insert(profile, { -2 - step * 0.28, (step + 1) * 0.18 })
      end
      table.insert(profile, { -30, 3.6 })
      s:profile(profile)
      for _, trip in ipairs { { 0, -11, 1 }, { -11, 0, -1 } } do
        local from, to, sign = table.unpack(trip)
        local start = { 0, from == 0 and 0 or 3.6, from }
        local mover = s:mover(horse { max_speed = speed }, start, { 0, 0, -sign })
        mover:go_to(s:at { 0, 3.6 - start[2], to })
        local time = s:finish(mover, 30, function()
          local z = s:feet(mover).z
          if z < -4 and z > -5.2 then near(mover.pitch * sign, math.deg(math.atan(18, 28)), 2) end
        end)
        between(time, 0, 11 / speed + 0.6)
        mover:remove()
      end
      lu.assertEquals({ s:count "arrive", s:count "leave_ground" }, { 2, 0 })
    end, { 30, 240 })
  end
end

-- 1.2 m wide, open at z = 6 and closed at z = -6.
local function corridor(s)
  s:floor()
  s:box({ -1.6, 2, 0 }, { 2, 4, 12 })
  s:box({ 1.6, 2, 0 }, { 2, 4, 12 })
  s:box({ 0, 2, -7 }, { 9, 4, 2 })
end

local function clear_of_the_corridor(s, mover)
  return function()
    for _, point in ipairs { ends(s, mover) } do
      if point.z < 6 then between(point.x, -0.2, 0.2, "an end's way from the middle") end
    end
  end
end

function tests.test_in_a_corridor_it_backs_out_to_turn_round()
  local ways = {
    function(s, mover) mover:go_to(s:at { 1, 0, 14 }) end,
    function(s, mover) mover:face(s:way { 0, 0, 1 }) end,
    function(s, mover) mover:move(s:way { 0, 0, 1 }) end,
  }
  local scripted = horse { behaviours = { "turn_in_place", "adaptive_turn" } }
  for _, tuning in ipairs { horse(), scripted } do
    for index, tell in ipairs(ways) do
      everywhere(function(s)
        corridor(s)
        local mover = s:mover(tuning)
        local check = clear_of_the_corridor(s, mover)
        s:run(13, function()
          if s:count "arrive" == 0 then tell(s, mover) end
          check()
        end)
        between(s:feet(mover).z, 6, 99)
        between(s:plain(mover.frame.forward).z, 0.5, 1.001, "how far it has turned round")
        lu.assertEquals({ s:count "arrive", s:count "blocked" }, { index < 3 and 1 or 0, 0 })
      end, { 20, 60 })
    end
  end
end

function tests.test_it_gets_out_of_a_dead_end_of_any_width()
  for _, case in ipairs { { horse(), 1.9 }, { horse(), 2.2 }, { stage.cart(), 3.1 } } do
    for _, order in ipairs { "go_to", "move" } do
      everywhere(function(s)
        s:floor()
        s:box({ -case[2] / 2 - 1, 2, 0 }, { 2, 4, 12 })
        s:box({ case[2] / 2 + 1, 2, 0 }, { 2, 4, 12 })
        s:box({ 0, 2, -7 }, { 9, 4, 2 })
        local mover = s:mover(case[1])
        lu.assertTrue(s:run(25, function()
          mover[order](mover, order == "move" and s:way { 0, 0, 1 } or s:at { 0, 0, 30 })
          return s:feet(mover).z > 25
        end))
        lu.assertEquals(s:count "blocked", 0)
      end)
    end
  end
end

function tests.test_it_keeps_level_on_a_step_under_a_low_ceiling()
  everywhere(function(s)
    s:floor()
    s:box({ 0, 0.15, -13 }, { 9, 0.3, 20 })
    s:box({ 0, 2.95, -13 }, { 9, 2, 20 })
    local mover = s:mover(horse())
    s:push(mover, AHEAD, 2)
    between(s:feet(mover).z, -11, -9)
  end)
end

function tests.test_in_a_corridor_it_is_blocked_if_it_cannot_back()
  for _, order in ipairs { "go_to", "face" } do
    everywhere(function(s)
      corridor(s)
      local mover = s:mover(horse { reverse_speed = 0 })
      mover[order](mover, order == "face" and s:way { 0, 0, 1 } or s:at { 0, 0, 14 })
      s:finish(mover, 2.5, clear_of_the_corridor(s, mover))
      lu.assertEquals(s.log.blocked[1].reason, "no_room_to_turn")
    end)
  end
end

-- Its speed from how far it went, which is all that a player sees.
local function speeds_past_a_tree(s, mode, aside)
  s:floor()
  s.world:add_capsule { from = s:at { aside, 0, -30 }, to = s:at { aside, 9, -30 }, radius = 0.35 }
  local tuning = horse { max_speed = 12, swim_speed = 12, acceleration = 4 }
  local mover = s:mover(tuning, { 0, mode == "walk" and 0 or 2, 0 })
  if mode == "fly" then mover:set_mode "fly" end
  if mode == "swim" then
    s.world:add_volume {
      center = s:at { 0, 0, 0 },
      size = { 200, 6.56, 200 },
      frame = s:frame(),
      water = true,
    }
  end
  local speeds, last = {}, s:feet(mover)
  s:push(mover, { 0, 0, -1 }, 7.5, function()
    table.insert(speeds, stage.flat_distance(s:feet(mover), last) / s.dt)
    last = s:feet(mover)
  end)
  lu.assertEquals(mover.mode, mode)
  return speeds
end

function tests.test_after_a_hit_it_regains_speed_only_at_its_acceleration()
  for _, mode in ipairs { "walk", "fly", "swim" } do
    for _, aside in ipairs { 0.18, 0.4 } do
      everywhere(function(s, hz)
        local speeds, slowest = speeds_past_a_tree(s, mode, aside), 3 * hz + 1
        for tick = slowest, #speeds do
          if speeds[tick] < speeds[slowest] then slowest = tick end
        end
        between(speeds[slowest], 0.5, 10, "its least speed")
        for tick = slowest + 1, #speeds do
          local since = (tick - slowest) * s.dt
          between(speeds[tick], 0, speeds[slowest] * (1 + 10 * s.dt) + 4 * since + 0.1, "its speed")
        end
        near(speeds[#speeds], 12, 1e-6)
      end, { 30, 60, 240 })
    end
  end
end

function tests.test_it_slides_along_a_wall_at_the_same_speed_at_any_tick_rate()
  everywhere(function(s)
    s:floor()
    s:box({ 3, 2, 0 }, { 2, 4, 200 })
    local way = { 0.5, 0, -math.sqrt(0.75) }
    local mover = s:mover(horse(), nil, way)
    s:push(mover, way, 3)
    local start = s:feet(mover).z
    s:push(mover, way, 1)
    near(start - s:feet(mover).z, 6 * math.sqrt(0.75), 0.01)
    near(mover.speed, 6 * math.sqrt(0.75), 0.01)
  end, { 20, 60, 1000 })
end

function tests.test_a_cart_on_a_wall_turns_no_tighter_than_its_least_radius()
  local s = stage.meadow()
  s:box({ 0, 2, -6 }, { 200, 4, 2 })
  local mover = s:mover(stage.cart(), nil, { 0.4, 0, -1 })
  s:push(mover, { 0.4, 0, -1 }, 3)
  local heading, before = mover.frame.forward, mover.velocity:length()
  s:push(mover, { 1, 0, -0.1 }, 1, function()
    local speed = before + 4 * s.dt -- with a tick's acceleration
    between(math.rad(math.abs(mover.steering.yaw_rate)), 0, speed / 4 + 1e-9, "its rate of turn")
    before = mover.velocity:length()
  end)
  between(mover.frame:yaw_to(heading), 30, 90, "its turn")
end

function tests.test_on_a_surface_too_it_regains_speed_only_at_its_acceleration()
  local s = stage.meadow()
  s:box({ 1.5, 2, -22 }, { 0.5, 4, 4 }, nil, { -1, 0, -0.7 })
  local mover = s:mover(horse { max_speed = 12, acceleration = 4 }, { 1.2, 0, 0 })
  s.world:build_navigation { range = 45 }
  mover:set_mode "nav_walk"
  local last, slowest = 0, math.huge
  s:push(mover, { 0, 0, -1 }, 6, function()
    between(mover.speed - last, -12, 4 * s.dt + 1e-6, "its gain of speed")
    last = mover.speed
    if s.world.time > 3 then slowest = math.min(slowest, last) end
  end)
  between(slowest, 0, 9)
  between(mover.position.z, -45, -24)
end

return tests
