-- A room whose gravity flips each time that the runner gets to a switch. It falls to the ceiling,
-- runs on upside down past a barrier, and falls back.
--
--   lope run flip.lua --svg flip.svg

local SIZE = lope.vec(24, 6, 8) -- inside; the middle of the floor is the origin
local THICKNESS = 0.4
local GOALS = { { -5, 0, 1 }, { 5, SIZE.y, -1 }, { 10, 0, 1 } }

---@type lope.Behaviour
local switches = {
  name = "switches",
  start = function(mover, _, state)
    state.goal = 1
    mover:go_to(GOALS[1])
  end,
  on = {
    arrive = function(mover, _, _, state)
      if state.goal == #GOALS then return end
      state.goal = state.goal + 1
      mover.world:set_gravity(-mover.gravity)
    end,
    land = function(mover, _, _, state) mover:go_to(GOALS[state.goal]) end,
  },
}

---@param world lope.World
local function add_room(world)
  local middle = lope.vec(0, SIZE.y / 2, 0)
  for _, axis in ipairs { lope.vec(1, 0, 0), lope.vec(0, 1, 0), lope.vec(0, 0, 1) } do
    local span = SIZE:dot(axis)
    local size, out = SIZE + axis * (THICKNESS - span), axis * (span + THICKNESS) / 2
    world:add_box { center = middle + out, size = size }
    world:add_box { center = middle - out, size = size }
  end
end

---@param world lope.World
return function(world)
  add_room(world)
  world:add_box { center = { 0, 1, 0 }, size = { 1, 2, SIZE.z } } -- the barrier
  world:add_mover {
    name = "runner",
    tuning = { behaviours = { switches } },
    position = { -10, 0, -1 },
    facing = { 1, 0, 0 },
  }
end
