-- The same horse crosses the hills to a ruin, rides up its ramp and down its steps, and comes home
-- through the gate: `lope run ride.lua --svg ride.svg`

---@param world lope.World
return function(world)
  world:add_mesh { file = "hills.obj" }
  local horse = world:add_mover { name = "horse", tuning = "horse.lua", position = { -26, 0, 12 } }
  horse:follow {
    { -24, 1, -4 },
    { -15, 1, -12 },
    { -2, 0, -10 },
    { 4, 0, -10 }, -- the foot of the ramp
    { 19, 2, -10 }, -- the terrace
    { 22, 2, -7 },
    { 22, 0, 6 }, -- the foot of the steps
    { 18, 0, 10 },
    { 4, 0, 10 }, -- past the gate
    { -8, 0, 4 },
    { -16, 0, 7 },
  }
end
