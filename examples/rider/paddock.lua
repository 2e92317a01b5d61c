-- A horse that gallops until it is winded. A scripted rider has the reins until you take them.
--
--   lope-play paddock.lua
--   lope run paddock.lua --seconds 30 --svg paddock.svg

---@param world lope.World
return function(world)
  world:add_plane()
  local horse = world:add_mover { name = "horse", tuning = "horse.lua" }
  world:add_camera { target = horse, distance = 7 }
end
