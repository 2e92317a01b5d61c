-- Trots, and gallops while `sprint` is held. A gallop spends its breath; with none, it only walks.

---@type lope.Behaviour
return {
  params = {
    gallop = 6, -- seconds that a full breath lasts
    recovery = 10, -- seconds to get all of it back
    second_wind = 0.5, -- the share that a winded horse waits for
  },

  start = function(mover, params, state) state.breath = 1 end,

  update = function(mover, dt, params, state)
    local change = mover.gait == "gallop" and -dt / params.gallop or dt / params.recovery
    state.breath = math.max(0, math.min(state.breath + change, 1))
  end,

  initial = "fresh",
  states = {
    fresh = {
      update = function(mover, dt, params, state)
        mover.steering:limit_gait(mover.input.sprint > 0 and "gallop" or "trot")
        if state.breath == 0 then return "winded" end
      end,
    },
    winded = {
      enter = function(mover) mover:emit "winded" end, -- the game plays a snort
      update = function(mover, dt, params, state)
        mover.steering:limit_gait "walk"
        if state.breath >= params.second_wind then return "fresh" end
      end,
    },
  },
}
