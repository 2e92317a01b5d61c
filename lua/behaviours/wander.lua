-- Ambles between random spots near where it started.

---@type lope.Behaviour
return {
  params = {
    radius = 10, -- metres from home
    speed = 2, -- m/s at most
    wait = 2, -- seconds of rest at each spot, on average
  },

  start = function(mover, _, state) state.home = mover.position end,

  update = function(mover, dt, params, state)
    if mover.order then
      if state.strolling then mover.steering:limit_speed(params.speed) end
      return
    end
    state.strolling, state.rest = false, (state.rest or 0) - dt
    if state.rest > 0 then return end

    -- The square root spreads the spots evenly over the disc.
    local frame, distance = mover.frame, params.radius * math.sqrt(mover:random())
    local spot = state.home + frame.forward:rotate(frame.up, 360 * mover:random()) * distance
    mover:go_to(spot)
    mover.steering:limit_speed(params.speed)
    state.strolling, state.rest = true, 2 * params.wait * mover:random()
  end,
}
