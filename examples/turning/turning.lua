-- Four horses at a gallop are each sent to a spot inside their turning circle. With the plain
-- limit the first circles it for ever. Each of the others has one cure.
--
--   lope run turning.lua --seconds 5 --svg turning.svg

local SPACING = 10 -- metres between the horses
local GOAL = lope.vec(3.2, 0, 0) -- from the start: to the right

local CURES = { false, "turn_in_place", "adaptive_turn", "turn_waypoints" }

---@param world lope.World
return function(world)
  world:add_plane { point = { 0, 0, 0 }, normal = { 0, 1, 0 } }
  for index, cure in ipairs(CURES) do
    local start = lope.vec(SPACING * (index - 1), 0, 0)
    local horse = world:add_mover {
      name = cure or "plain limit",
      -- By default Lope sees to the arrival itself. Here it is left to the behaviours.
      tuning = { base = "quadruped", ensure_arrival = false, behaviours = { cure or nil } },
      position = start,
      velocity = { 0, 0, -6 },
    }
    horse:go_to(start + GOAL)
  end
end
