-- Runs after another mover while it is in range.

local order = {} -- options, filled before each use so that a tick makes no garbage

---@type lope.Behaviour
return {
  params = {
    target = false, -- a mover, or its name
    range = 1000, -- metres within which it gives chase
    within = 1, -- metres at which the target counts as caught
  },

  update = function(mover, _, params, state)
    local target = params.target
    if type(target) == "string" then target = mover.world:find(target) end
    local distance = target and target.valid and mover:distance_to(target) or math.huge

    if not target or distance > params.range then
      if state.chasing then mover:stop() end
      state.chasing = false
    elseif distance > params.within then
      state.chasing, order.within = true, params.within
      mover:go_to(target, order)
    end
  end,
}
