-- A player holds the stick forward, and goes from the equator over both poles of a planet. The
-- camera follows the ground all the way round, and never turns by itself.
--
--   lope run poles.lua --seconds 19 --svg poles.svg

local RADIUS = 20

---@type lope.Behaviour
local hold_forward = {
  name = "hold_forward",
  params = { camera = false },
  -- A game would pass its gamepad's axes here.
  update = function(mover, _, params) mover:move(params.camera:input(0, 1)) end,
}

---@param world lope.World
return function(world)
  world:add_sphere { radius = RADIUS }
  world:add_gravity { kind = "sphere", radius = RADIUS }
  local player = world:add_mover {
    name = "player",
    tuning = { behaviours = { hold_forward } },
    position = { RADIUS, 0, 0 },
    facing = { 0, 1, 0 },
  }
  local camera = world:add_camera { target = player, tuning = "camera.lua" }
  player:set { hold_forward = { camera = camera } }
end
