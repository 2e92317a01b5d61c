-- The same level after a patch, which also made the hero faster.

---@param world lope.World
return function(world)
  world:add_plane()
  world:add_box { center = { -4, 1, -4 }, size = { 6, 2, 0.5 } } -- a wall
  world:add_box { center = { 4, 1, -4 }, size = { 6, 2, 0.5 } }
  local door = world:add_box { name = "door", center = { 0, 1, -4 }, size = { 2, 2, 0.2 } }
  local crate = world:add_box { name = "crate", center = { 0, 0.5, -8 }, size = { 1, 1, 1 } }
  world:add_box { center = { 4, 0.75, -13 }, size = { 2, 1.5, 3 } } -- the cart has moved
  world:add_volume { name = "court", center = { 0, 1, -14 }, size = { 12, 2, 8 } } -- renamed

  local guard = world:add_mover { name = "guard", position = { -4, 0, -20 } } -- new
  guard:go_to { -4, 0, -6 }
  local hero = world:add_mover { name = "hero", tuning = "hero.lua" }
  hero:set { quest = { door = door, crate = crate } }
  world:add_camera { target = hero }
end
