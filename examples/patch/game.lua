-- A game is played and saved, its level is patched, and the player goes on.
--
--   LUA_CPATH='build/demo/src/script/?.so' lua5.4 examples/patch/game.lua

local lope = require "lope"

local function start(version)
  local world = lope.world()
  world:run_scene(version .. "/keep.lua")
  return world
end

local function play(world, seconds)
  for _ = 1, seconds * 60 do
    world:step(1 / 60)
  end
  local hero = world:find "hero"
  local report = "at %.0f s the hero is %.0f m in, with %d gold"
  print(report:format(world.time, -hero.position.z, hero:state("quest").gold))
end

local shipped <close> = start "1.0"
play(shipped, 5)
local save = shipped:save() -- a string, which a game would write to a file

local patched <close> = start "1.1"
for _, difference in ipairs(patched:restore(save)) do
  print("patched: " .. difference)
end
play(patched, 3)
