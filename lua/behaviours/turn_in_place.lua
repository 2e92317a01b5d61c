-- Stops and turns on the spot, instead of running a wide circle round the goal.

local abs = math.abs
local pivot = {} -- options, filled before each use so that a tick makes no garbage

---@type lope.Behaviour
return {
  params = {
    angle = 90, -- degrees of heading error past which it pivots
    release = 11.5, -- degrees of error at which it goes on
    delay = 0, -- seconds that the error must last first
  },

  update = function(mover, dt, params, state)
    local steering = mover.steering
    if abs(steering.heading_error) > params.angle or steering.would_orbit then
      state.waited = (state.waited or 0) + dt
      pivot.within = params.release
      if state.waited >= params.delay then steering:pivot(pivot) end
    else
      state.waited = 0
    end
  end,
}
