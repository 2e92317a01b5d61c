-- Stands in for a game's ragdoll. In mode "external" Lope leaves the body alone, and is told
-- where it has got to. This one bounces on the level where it was thrown.

---@type lope.Behaviour
return {
  params = { throw = lope.vec(1, 5, 0), bounce = 0.55, goal = lope.vec() },
  initial = "upright",
  states = {
    upright = { on = { enter = function() return "limp" end } },
    limp = {
      enter = function(mover, params, state)
        state.floor, state.velocity = mover.position.y, mover.velocity + params.throw
        mover:stop()
        mover:set_mode "external"
      end,
      update = function(mover, dt, params, state)
        local velocity = state.velocity + mover.gravity * dt
        if mover.position.y + velocity.y * dt < state.floor then
          velocity = lope.vec(velocity.x, -velocity.y, velocity.z) * params.bounce
          if velocity:length() < 1 then return "upright" end
        end
        state.velocity = velocity
        mover:place(mover.position + velocity * dt, velocity)
      end,
      exit = function(mover, params)
        mover:set_mode "walk"
        mover:go_to(params.goal)
      end,
    },
  },
}
