-- Stands in for a game's physics: it turns the mover's `push` events into the motion of one crate.

---@type lope.Behaviour
return {
  params = {
    solid = false,
    mass = 120, -- kg
    drag = 6, -- the share of its speed that it loses, each second
  },

  start = function(mover, params, state) state.velocity = lope.vec() end,

  update = function(mover, dt, params, state)
    state.velocity = state.velocity / (1 + params.drag * dt)
    params.solid:move_to(params.solid.position + state.velocity * dt)
  end,

  on = {
    push = function(mover, event, params, state)
      if event.solid ~= params.solid then return end
      state.velocity = state.velocity + mover.frame:flatten(event.impulse) / params.mass
    end,
  },
}
