-- The scene of format-1.snapshot and format-1.mover. Like them, it must never change.

return function(world)
  world:add_plane()
  world:add_box { center = { 0, 1, -3 }, size = { 5, 2, 0.5 } }
  world:add_box { center = { -6, 0.25, 0 }, size = { 2, 0.5, 2 } }
  world:add_mover { name = "rider", position = { -6, 0.5, 0 } }
  world:add_mover {
    name = "keeper",
    tuning = { behaviours = { "keeper.lua" } },
    position = { 7, 0, 0 },
  }
  world:build_navigation { range = 9, from = { { 0, 0, 0 } } }
end
