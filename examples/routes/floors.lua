-- A guard is given four posts, and finds the way between them: under a bridge, up some stairs,
-- over that bridge, and down a ramp.
--
--   lope run floors.lua --svg floors.svg

local HEIGHT = 3 -- of the upper floor
local STEPS = 15

-- A box from one corner to the other.
local function block(world, from, to)
  local size = lope.vec(to) - lope.vec(from)
  world:add_box { center = lope.vec(from) + size / 2, size = size }
end

---@param world lope.World
return function(world)
  block(world, { -18, -1, -11 }, { 18, 0, 12 }) -- the yard
  block(world, { -12, 0, -3 }, { -5, HEIGHT, 3 }) -- two towers
  block(world, { 5, 0, -3 }, { 12, HEIGHT, 3 })
  block(world, { -5, HEIGHT - 0.3, -1.25 }, { 5, HEIGHT, 1.25 }) -- the bridge
  for step = 1, STEPS do
    local z = -3 - 0.35 * (STEPS - step)
    block(world, { 7, 0, z - 0.35 }, { 10, HEIGHT * step / STEPS, z })
  end
  world:add_mesh { -- the ramp
    vertices = {
      { -10, HEIGHT, 3 },
      { -7, HEIGHT, 3 },
      { -7, 0, 9 },
      { -10, 0, 9 },
      { -10, 0, 3 },
      { -7, 0, 3 },
    },
    triangles = { { 1, 3, 2 }, { 1, 4, 3 }, { 1, 5, 4 }, { 2, 3, 6 } },
  }

  local posts = { { -2, 0, -9 }, { 10, HEIGHT, 1 }, { -10, HEIGHT, -1 }, { -7, 0, 11 } }
  world:add_mover {
    name = "guard",
    position = { 1, 0, 10 },
    facing = { 0, 0, -1 },
    tuning = {
      max_speed = 3,
      behaviours = { "patrol" },
      patrol = { points = posts, wait = 1, loop = false },
    },
  }
  world:build_navigation()
end
