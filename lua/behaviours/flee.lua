-- Runs from another mover that comes too near.

---@type lope.Behaviour
return {
  params = {
    target = false, -- the threat: a mover, or its name
    range = 8, -- metres within which it takes fright
    safe = 1.5, -- it runs on to this many times the range
  },

  update = function(mover, _, params, state)
    local target = params.target
    if type(target) == "string" then target = mover.world:find(target) end
    local range = params.range * (state.fleeing and params.safe or 1)

    state.fleeing = false
    if target and target.valid and mover:distance_to(target) < range then
      state.fleeing = true
      mover:move_away(target)
    end
  end,
}
