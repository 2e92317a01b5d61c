-- Two worlds with the same scene, one on 1 thread and one on 4, in step.

local TICKS = 60

local function town(threads)
  local world = lope.world { seed = 2, threads = threads }
  math.randomseed(2)
  world:run_scene "town.lua"
  return world
end

return function(world)
  local one <close> = town(1)
  local four <close> = town(4)
  for tick = 1, TICKS do
    one:step(1 / 30)
    four:step(1 / 30)
    assert(one:hash() == four:hash(), "1 and 4 threads differ, first at tick " .. tick)
  end
  assert(one:save() == four:save(), "1 and 4 threads save other bytes")
  world:add_mover { name = tostring(four:hash()) } -- so that the builds compare it too
end
