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
      end
      lu.assertEquals({ s:count "arrive", s:count "leave_ground" }, { 2, 0 })
    end, { 30, 240 })
  end
end

return tests
