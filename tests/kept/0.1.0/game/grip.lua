-- Shows in its position what the host did to its input, and to the camera.

return {
  update = function(mover, _, _, state)
    local camera = mover.world:cameras()[1]
    state.spur = (state.spur or 0) + mover.input.spur
    if not camera then return end
    local look = camera.frame.forward
    mover:teleport({ -state.spur, 0, camera:get "distance" + camera.target.position.x }, look)
  end,
}
