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

return tests
