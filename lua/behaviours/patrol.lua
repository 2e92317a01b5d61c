-- Walks from point to point, and waits at each.

local STOP, PASS = { stop = true }, { stop = false }

---@type lope.Behaviour
return {
  params = {
    points = {}, -- where to go, in order
    wait = 0, -- seconds at each; at 0 it does not stop there
    loop = true, -- start again after the last
  },

  update = function(mover, dt, params, state)
    if mover.order or #params.points == 0 then return end
    state.rest = (state.rest or 0) - dt
    if state.rest > 0 then return end

    local index = (state.index or 0) + 1
    if index > #params.points then
      if not params.loop then return end
      index = 1
    end
    local last = index == #params.points and not params.loop
    state.index, state.rest = index, params.wait
    mover:go_to(params.points[index], (params.wait > 0 or last) and STOP or PASS)
  end,
}
