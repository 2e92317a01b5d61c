-- A horse finds its way from the north of a planet to the south. Two walls ring the planet, and
-- their gaps are far apart.
--
--   lope run planet.lua --svg planet.svg

local RADIUS = 14

local function place(latitude, longitude)
  return lope.vec(0, 0, RADIUS):rotate({ 1, 0, 0 }, -latitude):rotate({ 0, 1, 0 }, longitude)
end

-- A ring of blocks, with a gap 30 degrees wide.
local function wall(world, latitude, gap)
  for longitude = gap + 15, gap + 330, 15 do
    local from, to = place(latitude, longitude), place(latitude, longitude + 15)
    local center = from:lerp(to, 0.5):unit() * (RADIUS + 0.45)
    local frame = lope.frame { up = center, forward = to - from }
    world:add_box { center = center, size = { 0.5, 1, from:distance(to) }, frame = frame }
  end
end

---@param world lope.World
return function(world)
  world:add_sphere { radius = RADIUS }
  world:add_gravity { kind = "sphere", radius = RADIUS }
  wall(world, 22, 35)
  wall(world, -12, -35)
  local horse = world:add_mover {
    name = "horse",
    tuning = "quadruped",
    position = place(50, -40),
    facing = { 1, 0, 0 },
  }
  world:build_navigation()
  horse:go_to(place(-38, 25))
end
