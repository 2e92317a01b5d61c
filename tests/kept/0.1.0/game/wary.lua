-- Jumps once it has been on the move for two seconds.

return {
  when = "speed > 0.5",
  update = function(mover, _, _, state, seconds)
    if seconds < 2 or state.jumped then return end
    state.jumped = true
    mover:jump()
  end,
}
