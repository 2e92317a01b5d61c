-- The scene has no solids: they are all Jolt's, from level.h.

---@param world lope.World
return function(world) world:add_mover { name = "horse", tuning = "horse.lua" } end
