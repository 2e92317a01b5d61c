-- A wolf on its round sees a hare, chases it, and gives up.
--
--   lope run forest.lua --seconds 35 --svg forest.svg

---@param world lope.World
return function(world)
  world:add_plane()
  world:add_box { center = { 6, 1, -5 }, size = { 10, 2, 1 } } -- a hedge, which hides the hare
  local wolf = world:add_mover { name = "wolf", tuning = "wolf.lua", facing = { 1, 0, 0 } }
  world:add_camera { target = wolf, distance = 9, pitch = -30 }
  local hare = { radius = 0.2, height = 0.5, max_speed = 9, behaviours = { "flee" } }
  hare.flee = { target = wolf, range = 6 }
  world:add_mover { name = "hare", tuning = hare, position = { 6, 0, -12 } }
end
