-- Stands in for the player: walks through the keep, opens the door and smashes the crate.

---@type lope.Behaviour
return {
  params = { door = false, crate = false },
  start = function(mover, params, state)
    state.gold = 0
    mover:go_to { 0, 0, -22 }
  end,
  on = {
    hit = function(mover, event, params, state)
      if event.solid == params.door then
        params.door:move_to { 2.5, 1, -3.5 }
      elseif event.solid == params.crate then
        params.crate:remove()
        state.gold = state.gold + 10
      end
    end,
  },
}
