-- The scene of format-1.recording.
return function(world)
  world:add_plane()
  world:add_mover { name = "ann" }
  world:add_mover { name = "bob", position = { -5, 0, 0 } }
end
