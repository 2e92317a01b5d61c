-- A mover for each kind of input.

return function(world)
  world:add_plane()
  local names = "move back look jump air_jump impulse force root_motion scale named"
  local x = 0
  for name in names:gmatch "%S+" do
    local tuning = name == "named" and { behaviours = { "listener.lua" } } or nil
    world:add_mover { name = name, tuning = tuning, position = { x, 0, 0 } }
    x = x + 20
  end
end
