-- A behaviour: it slows down near the goal, and counts its visits. Every part is optional.

---@type lope.Behaviour
return {
  params = { near = 3, speed = 2 },
  start = function(mover, params, state) state.visits = 0 end,
  update = function(mover, dt, params, state)
    local steering = mover.steering
    if steering.goal_distance < params.near then steering:limit_speed(params.speed) end
  end,
  on = { arrive = function(mover, event, params, state) state.visits = state.visits + 1 end },
}
