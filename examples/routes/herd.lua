-- A herd is sent to one spot beyond a wall. It files through the gate, and gathers round the spot.
--
--   lope run herd.lua --svg herd.svg

local GATE = 5 -- m wide
local COW = { base = "quadruped", max_speed = 3 }

---@param world lope.World
return function(world)
  world:add_box { center = { 0, -0.5, 0 }, size = { 48, 1, 24 } }
  local wall = 12 - GATE / 2
  for side = -1, 1, 2 do
    world:add_box { center = { 0, 0.75, side * (12 - wall / 2) }, size = { 0.6, 1.5, wall } }
  end
  for row = 0, 3 do
    for column = 0, 3 do
      local position = { -20 + 3.5 * column + row % 2, 0, -9 + 4 * row + column % 2 }
      world:add_mover { tuning = COW, position = position, facing = { 1, 0, 0 } }
    end
  end
  world:build_navigation()
  for _, cow in ipairs(world:movers()) do
    cow:go_to { 15, 0, 4 }
  end
end
