-- Climbs any wall that it runs into, with two modes of its own.

---@type lope.Behaviour
return {
  params = {
    speed = 1.5, -- m/s
    reach = 0.8, -- metres from its middle within which it has a hold
  },

  on = {
    hit = function(mover, event, params, state)
      if mover.mode ~= "walk" then return end
      state.inward = -mover.frame:flatten(event.normal):unit()
      mover:set_mode "climb"
    end,
  },

  modes = {
    -- Up, facing the wall, for as long as there is wall before its feet.
    climb = function(mover, dt, params, state)
      local feet = mover.position
      if mover.world:raycast(feet, feet + state.inward * params.reach) then
        return mover.frame.up * params.speed, state.inward
      end
      state.edge = feet
      mover:set_mode "mantle"
    end,

    -- Forward, until it is over the top.
    mantle = function(mover, dt, params, state)
      if mover:distance_to(state.edge) < params.reach then return state.inward * params.speed end
      mover:set_mode "walk"
    end,
  },
}
