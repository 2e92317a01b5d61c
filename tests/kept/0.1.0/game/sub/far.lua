-- Its movers take their tuning from outside its folder.

return function(world)
  world:add_plane()
  return {}, function(name) return world:add_mover { name = name, tuning = "game/climber.lua" } end
end
