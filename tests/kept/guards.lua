-- The scene of paused-0.1.0.snapshot, which Lope 0.1.0 saved after five ticks.
return function(world)
  world:add_plane()
  for index = 1, 3 do
    local tuning = { behaviours = { "guard.lua" } }
    world:add_mover { name = "guard " .. index, tuning = tuning, position = { 3 * index, 0, 0 } }
  end
end
