-- A floor with a wall across it, an island beside it, and a surface.

return function(world)
  local things = {
    floor = world:add_box { center = { 0, -0.5, 0 }, size = { 14, 1, 12 } },
    wall = world:add_box { center = { -2, 1, 0 }, size = { 6, 2, 0.5 } },
    island = world:add_box { center = { 30, -0.5, 0 }, size = { 4, 1, 4 } },
  }
  for index, name in ipairs { "following", "waiting", "last_leg", "direct", "glider", "short" } do
    local position = { 2 * index - 7, 0, 4 }
    world:add_mover { name = name, tuning = "walker.lua", position = position }
  end
  things.surface = world:build_navigation()
  return things
end
