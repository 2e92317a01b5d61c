-- Stops and turns on the spot, instead of running a wide circle round the goal.

local pivot = {} -- options, filled before each use so that a tick makes no garbage

---@type lope.Behaviour
return {
  params = {
    angle = 90, -- degrees of heading error past which it pivots
    release = 11.5, -- degrees of error at which it goes on
    delay = 0, -- seconds that the error must last first
  },

  when = "heading_error > angle or would_orbit",

  update = function(mover, _, params, _, seconds)
    if seconds < params.delay then return end
    pivot.within = params.release
    mover.steering:pivot(pivot)
  end,
}
