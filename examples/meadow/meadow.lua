-- A scene: `lope run meadow.lua --svg meadow.svg`

---@param world lope.World
return function(world)
  world:add_mesh { file = "meadow.obj" }
  world:add_mover { name = "horse", tuning = "horse.lua", position = { 0, 0, 0 } }:go_to { 3, 0, 1 }
end
