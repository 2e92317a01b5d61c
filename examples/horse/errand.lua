-- Gallops past the terrace, turns onto the foot of its steps, and walks up them. It gives up the
-- errand when a player takes the reins.

local WEST = lope.vec(-1, 0, 0)

---A state that goes to a place, and then on to the next state.
---@param goal lope.VecLike
---@param next_state string
---@param gait string?
local function leg(goal, options, next_state, gait)
  return {
    enter = function(mover) mover:go_to(goal, options) end,
    update = function(mover)
      local present = mover.steering.goal
      local sent_elsewhere = present and present:distance(goal) > 0.01
      if sent_elsewhere or mover.input.move:length() > 0 then return "free" end
      if gait then mover.steering:limit_gait(gait) end
    end,
    on = { arrive = function() return next_state end },
  }
end

---@type lope.Behaviour
return {
  initial = "galloping",
  states = {
    galloping = leg({ -3, 0, 0 }, { stop = false }, "turning"),
    turning = leg({ 5, 0, -5 }, { facing = WEST, stop = false }, "climbing"),
    climbing = leg({ -1, 0.9, -5 }, {}, "free", "walk"),
    free = {},
  },
}
