-- The level as it was shipped. A save knows its level by this file's name.

---@param world lope.World
return function(world)
  world:add_plane()
  world:add_box { center = { -4, 1, -4 }, size = { 6, 2, 0.5 } } -- a wall
  world:add_box { center = { 4, 1, -4 }, size = { 6, 2, 0.5 } }
  local door = world:add_box { name = "door", center = { 0, 1, -4 }, size = { 2, 2, 0.2 } }
  local crate = world:add_box { name = "crate", center = { 0, 0.5, -8 }, size = { 1, 1, 1 } }
  world:add_box { center = { 3, 0.75, -12 }, size = { 2, 1.5, 3 } } -- a cart
  world:add_volume { name = "yard", center = { 0, 1, -14 }, size = { 12, 2, 8 } }

  local hero = world:add_mover { name = "hero", tuning = "hero.lua" }
  hero:set { quest = { door = door, crate = crate } }
  world:add_camera { target = hero }
end
