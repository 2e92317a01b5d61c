-- A small floor with a post on it, and no surface.

return function(world)
  world:add_box { center = { 0, -0.5, 0 }, size = { 6, 1, 6 } }
  world:add_box { center = { 0, 1, 0 }, size = { 1.5, 2, 0.5 } }
  world:add_mover { name = "walker", tuning = "walker.lua", position = { 0, 0, 2 } }
end
