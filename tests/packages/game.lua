-- lua game.lua SCENE plays it for four seconds, and prints where the horse is.
local lope = require "lope"

local world = lope.world()
world:run_scene(arg[1])
for _ = 1, 240 do
  world:step(1 / 60)
end
print(world:find("horse").position:unpack())
