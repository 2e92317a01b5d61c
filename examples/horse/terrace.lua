-- Lope's own horse gallops, turns tightly and climbs steps. Nothing is animated: the model has only
-- a skeleton and a skin.
--
--   lope-play terrace.lua
--   lope run terrace.lua --svg terrace.svg

---@param world lope.World
return function(world)
  world:add_plane()
  for step = 1, 6 do
    local east = 4 - 0.6 * step
    world:add_box {
      center = { (east - 4) / 2, 0.15 * step - 0.075, -5 },
      size = { east + 4, 0.15, 3 },
    }
  end
  local horse = world:add_mover {
    name = "horse",
    tuning = "horse.lua",
    position = { -50, 0, 0 },
    facing = { 1, 0, 0 },
  }
  local side_view = { distance = 3.7, height = 1.05, pitch = -11, lag = 0.03 }
  world:add_camera { target = horse, facing = { -0.2, 0, -1 }, tuning = side_view }
end
