-- In play, its tuning was reloaded with another radius, and its mesh was changed and changed back.

return function(world)
  world:add_box { center = { 0, -0.5, 0 }, size = { 6, 1, 6 } }
  world:add_mesh { file = "ramp.obj" }
  world:add_mover { name = "walker", tuning = "walker.lua", position = { 0, 0, -2 } }
  world:build_navigation()
end
