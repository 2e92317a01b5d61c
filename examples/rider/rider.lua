-- Stands in for a player: it turns the stick slowly round, and soon holds the sprint key.

---@type lope.Behaviour
return {
  initial = "riding",
  states = {
    riding = {
      update = function(mover, dt, params, state, seconds)
        if mover.input.move:length() > 0 or mover.order then return "relieved" end
        mover:move(lope.vec(0, 0, -1):rotate(mover.frame.up, 16 * seconds))
        mover:set_input("sprint", seconds > 4 and 1 or 0)
      end,
    },
    relieved = {},
  },
}
