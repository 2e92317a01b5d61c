-- An obstacle course. Each body has a lane, and shows a mode or a feature on its way along it.
--
--   lope run course.lua --svg course.svg

local lanes = require "lanes"
local Lane = require "lane"

local SPACING = 5.5 -- metres between the lanes' middles

local ORDER = { "runner", "rider", "swimmer", "climber", "flier", "stuntman", "sleeper", "porter" }

---@param world lope.World
return function(world)
  for index, name in ipairs(ORDER) do
    lanes[name](Lane.new(world, name, SPACING * (index - 1)))
  end
end
