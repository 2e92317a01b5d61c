-- It is paused from its third tick on.

return {
  update = function(_, _, _, state)
    state.ticks = (state.ticks or 0) + 1
    assert(state.ticks < 3)
  end,
}
