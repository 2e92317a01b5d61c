-- The scene of the recordings: a mover for each call that they hold.

return function(world)
  world:add_plane()
  for index, name in ipairs { "move", "back", "go_to", "stop", "jump", "crouch", "stand" } do
    world:add_mover { name = name, position = { 10 * index, 0, 0 } }
  end
  world:find("stop"):go_to { 40, 0, -20 }
  world:find("stand"):crouch(true)
  world:add_mover { name = "grip", tuning = { behaviours = { "grip.lua" } } }
end
