-- Three horses are sent to goals behind them. Each turns by an animation, and then goes on.
--
--   lope run root_motion.lua --svg root_motion.svg

local SPACING = 11 -- metres between the horses
local DISTANCE = 7 -- metres to the goal

---@param world lope.World
return function(world)
  world:add_plane()
  for index, angle in ipairs { 105, 170, -140 } do
    local start = lope.vec(SPACING * (index - 1), 0, 0)
    local horse = world:add_mover {
      name = ("%d %s"):format(math.abs(angle), angle > 0 and "left" or "right"),
      -- The first decides when to pivot. The second takes the turn over.
      tuning = { base = "quadruped", behaviours = { "turn_in_place", "animated_pivot.lua" } },
      position = start,
    }
    horse:go_to(start + lope.vec(0, 0, -DISTANCE):rotate({ 0, 1, 0 }, angle))
  end
end
