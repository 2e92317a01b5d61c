-- Three planets whose fields overlap, so the nearest ground pulls. The hopper walks to the spot
-- that faces the next planet, jumps past half way, and lands there on its feet.
--
--   lope run hop.lua --svg hop.svg

local PLANETS = {
  { center = lope.vec(0, 0, 0), radius = 6 },
  { center = lope.vec(15, 4, -4), radius = 4 },
  { center = lope.vec(28, -2, 1), radius = 5 },
}

-- The far side of the last planet is the end of the trip.
local function launch_pad(index)
  local here, onward = PLANETS[index], PLANETS[index + 1]
  local toward = onward and onward.center - here.center or lope.vec(1, 0.5, 1)
  return here.center + toward:unit() * here.radius
end

---@type lope.Behaviour
local hop = {
  name = "hop",
  start = function(mover, _, state)
    state.planet = 1
    mover:go_to(launch_pad(1))
  end,
  on = {
    arrive = function(mover, _, _, state)
      if state.planet == #PLANETS then return end
      state.planet = state.planet + 1
      mover:jump { height = 4 } -- the gaps are 6 m
    end,
    land = function(mover, _, _, state) mover:go_to(launch_pad(state.planet)) end,
  },
}

---@param world lope.World
return function(world)
  for _, planet in ipairs(PLANETS) do
    local center, radius = planet.center, planet.radius
    world:add_sphere { center = center, radius = radius }
    world:add_gravity { kind = "sphere", center = center, radius = radius, range = radius + 5 }
  end
  local start = lope.vec(-1, 0.5, 1):unit() * PLANETS[1].radius
  world:add_mover { name = "hopper", tuning = { behaviours = { hop } }, position = start }
end
