-- A horse rides round the inside of a ring, and turns back at the end. A line of gravity along the
-- axis pushes it outward. The stock turning behaviours know nothing of that.
--
--   lope run ring.lua --svg ring.svg

local RADIUS, WIDTH, SEGMENTS = 16, 12, 72

-- The floor, so many degrees round from the bottom and metres along the axis.
local function floor_at(degrees, z) return lope.vec(0, -RADIUS, z):rotate({ 0, 0, 1 }, degrees) end

local function ring_mesh()
  local vertices, triangles = {}, {}
  for index = 0, SEGMENTS - 1 do
    local here, onward = 2 * index + 1, 2 * ((index + 1) % SEGMENTS) + 1
    vertices[here] = floor_at(360 * index / SEGMENTS, -WIDTH / 2)
    vertices[here + 1] = floor_at(360 * index / SEGMENTS, WIDTH / 2)
    triangles[here] = { here, here + 1, onward }
    triangles[here + 1] = { onward, here + 1, onward + 1 }
  end
  return { vertices = vertices, triangles = triangles }
end

---@param world lope.World
return function(world)
  world:add_mesh(ring_mesh())
  local tip = lope.vec(0, 0, WIDTH)
  world:add_gravity { kind = "line", from = -tip, to = tip, strength = -9.81 }
  local horse = world:add_mover {
    name = "horse",
    tuning = { base = "quadruped", behaviours = { "turn_in_place", "adaptive_turn" } },
    position = floor_at(0, 0),
    facing = { 1, 0, 0 },
  }
  horse:follow {
    floor_at(60, 3),
    floor_at(120, -3),
    floor_at(180, 3),
    floor_at(240, -3),
    floor_at(320, -3),
    floor_at(280, 3), -- behind it
  }
end
