-- Watches many movers on level ground from outside, by their positions and headings alone.

local lu = require "luaunit"
local stage = require "stage"

local throng = {}
local Throng = {}
Throng.__index = Throng

function throng.new(s) return setmetatable({ stage = s, bodies = {}, overlap = 0 }, Throng) end

-- With a goal, it faces that and is sent there.
function Throng:add(tuning, from, goal)
  local s = self.stage
  local facing = goal and { goal[1] - from[1], 0, goal[3] - from[3] }
  local mover = s:mover(tuning, from, facing)
  local radius = mover:get "radius"
  local half = math.max(0, mover:get "length" / 2 - radius)
  table.insert(self.bodies, { mover = mover, radius = radius, half = half })
  if goal then mover:go_to(s:at(goal)) end
  return mover
end

local function from_spine(x, z, body)
  local square = body.dx ^ 2 + body.dz ^ 2
  x, z = x - body.x, z - body.z
  local along = square > 0 and math.max(-1, math.min(1, (x * body.dx + z * body.dz) / square)) or 0
  return math.sqrt((x - along * body.dx) ^ 2 + (z - along * body.dz) ^ 2)
end

local function spines_cross(a, b)
  local area, x, z = a.dx * b.dz - a.dz * b.dx, b.x - a.x, b.z - a.z
  return math.abs(x * b.dz - z * b.dx) < math.abs(area)
    and math.abs(x * a.dz - z * a.dx) < math.abs(area)
end

local function depth(a, b)
  local apart = math.min(
    from_spine(a.x + a.dx, a.z + a.dz, b),
    from_spine(a.x - a.dx, a.z - a.dz, b),
    from_spine(b.x + b.dx, b.z + b.dz, a),
    from_spine(b.x - b.dx, b.z - b.dz, a)
  )
  return a.radius + b.radius - (spines_cross(a, b) and 0 or apart)
end

-- The deepest overlap now, in metres.
function Throng:measure()
  local s, sorted, widest, deepest = self.stage, {}, 0, 0
  for index, body in ipairs(self.bodies) do
    local feet, forward = s:feet(body.mover), s:plain(body.mover.frame.forward)
    lu.assertTrue(feet:length() < math.huge, "a position is not finite")
    body.x, body.z, body.dx, body.dz = feet.x, feet.z, forward.x * body.half, forward.z * body.half
    sorted[index], widest = body, math.max(widest, 2 * (body.radius + body.half))
  end
  table.sort(sorted, function(a, b) return a.x < b.x end)
  for index, a in ipairs(sorted) do
    for next = index + 1, #sorted do
      local b = sorted[next]
      if b.x - a.x > widest then break end
      if math.abs(b.z - a.z) < widest then deepest = math.max(deepest, depth(a, b)) end
    end
  end
  return deepest
end

-- Steps until no order is left, and returns the times of the arrivals, earliest first. No two may
-- ever overlap by more than 5 cm.
function Throng:finish(seconds, after)
  local s, times, start, ticks = self.stage, {}, self.stage.world.time, 0
  local arrivals = s:count "arrive"
  for _, body in ipairs(self.bodies) do
    s:finish(body.mover, start + seconds - s.world.time, function()
      ticks = ticks + 1
      if ticks % 3 == 0 then stage.between(self:measure(), 0, 0.05, "the overlap") end
      for index = #times + 1, s:count "arrive" - arrivals do
        times[index] = s.world.time - start
      end
      if after then after() end
    end)
  end
  return times
end

-- The same, and each must arrive.
function Throng:arrive(seconds, after)
  local times = self:finish(seconds, after)
  lu.assertEquals(self:reasons(), {})
  return times
end

-- How many were blocked for each reason.
function Throng:reasons()
  local counts = {}
  for _, event in ipairs(self.stage.log.blocked or {}) do
    counts[event.reason] = (counts[event.reason] or 0) + 1
  end
  return counts
end

return throng
