-- Turns harder for a goal inside the turning circle, and no harder than that goal needs.

local abs = math.abs

---@type lope.Behaviour
return {
  params = {
    near = 50, -- metres from the goal within which it acts
    max_scale = 4, -- the highest turn rate, as a multiple of the tuned one
  },

  when = "needed_turn_rate > turn_rate",

  update = function(mover, dt, params, state, seconds)
    local steering = mover.steering
    if seconds == dt then state.tightening = false end -- the need is a new one
    if not (state.tightening or steering.would_orbit) then return end

    -- It begins when the tuned rate is all in use, and holds on until that is enough again.
    local tuned, needed = steering.turn_rate, steering.needed_turn_rate
    local begun = state.tightening or abs(steering.yaw_rate) >= tuned
    state.tightening = begun and steering.goal_distance < params.near
    if not state.tightening then return end

    local cap = tuned * params.max_scale
    steering:set_turn_rate(math.min(needed, cap))
    -- The rate that an arc needs is in proportion to the speed.
    if needed > cap then steering:limit_speed(abs(steering.speed) * cap / needed) end
  end,
}
