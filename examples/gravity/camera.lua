-- A camera's tuning file.

---@type lope.CameraTuning
return {
  distance = 6,
  height = 1.5,
  pitch = -30, -- steeper than usual, since the ground of a small planet falls away
  lag = 0.1,
}
