-- Ambles between random spots near where it first stood.

---@type lope.Behaviour
return {
  params = {
    radius = 10, -- metres from home
    speed = 2, -- m/s at most
    wait = 2, -- seconds of rest at each spot, on average
  },

  update = function(mover, dt, params, state)
    if mover.order then
      if state.strolling then mover.steering:limit_speed(params.speed) end
      return
    end
    state.strolling, state.rest = false, (state.rest or 0) - dt
    if state.rest > 0 or not (mover.grounded or mover.mode == "external") then return end
    if not state.home then
      state.home, state.up, state.north = mover.position, mover.frame.up, mover.frame.forward
    end

    -- The square root spreads the spots evenly over the disc. One with no ground is passed over.
    local up, distance = state.up, params.radius * math.sqrt(mover:random())
    local spot = state.home + state.north:rotate(up, 360 * mover:random()) * distance
    local from, to = spot + up * mover:get "height", spot - up * (distance + 1)
    local ground = mover.world:raycast(from, to, { collides_with = mover:get "collides_with" })
    if not ground then return end
    -- Near enough is good, since another mover may stop there first.
    local room = mover:get "length" / 2 + 3 * mover:get "radius"
    mover:go_to(ground.position, { within = math.min(room, params.radius / 4) })
    mover.steering:limit_speed(params.speed)
    state.strolling, state.rest = true, 2 * params.wait * mover:random()
  end,
}
