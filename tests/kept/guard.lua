-- The behaviour of paused-0.1.0.snapshot. It fails for one guard, from the third tick on.
return {
  update = function(mover, _, _, state)
    state.ticks = (state.ticks or 0) + 1
    assert(mover.name ~= "guard 2" or state.ticks < 3, "no buddy")
  end,
}
