-- A stage with a planet at its origin, and no other gravity.

local lope = require "lope"

local planet = {}

function planet.add(s, radius, changes)
  local field = { kind = "sphere", center = s:at { 0, 0, 0 }, strength = 10 }
  for key, value in pairs(changes or {}) do
    field[key] = value
  end
  s.world:set_gravity { 0, 0, 0 }
  s.world:add_sphere { center = field.center, radius = radius }
  return s.world:add_gravity(field)
end

function planet.angle(a, b) return math.deg(math.atan(a:cross(b):length(), a:dot(b))) end

-- The point that is `x` and `z` metres from the top, along the ground.
function planet.point(radius, x, z)
  local way = lope.vec(x, 0, z)
  local angle = way:length() / radius
  return (lope.vec(0, math.cos(angle), 0) + way:unit() * math.sin(angle)) * radius
end

-- Returns a function that gives the degrees by which a frame has turned about its own up since it
-- was last called. A direction that is square to both ups must keep its place in the frame.
function planet.twist(frame)
  local last = frame:copy()
  return function()
    local axis = last.up:cross(frame.up)
    axis = axis:length() > 1e-9 and axis or last.forward
    local twist = (last:yaw_to(axis) - frame:yaw_to(axis) + 180) % 360 - 180
    last = frame:copy()
    return twist
  end
end

return planet
