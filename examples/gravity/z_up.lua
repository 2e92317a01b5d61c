-- A game whose up is +z only sets gravity, before it adds anything. The horse goes up a step and
-- across a stage, and the map looks down along z.
--
--   lope run z_up.lua --svg z_up.svg

---@param world lope.World
return function(world)
  world:set_gravity { 0, 0, -9.81 }
  world:add_plane() -- it faces against gravity
  world:add_box { center = { 10, 6, 0.15 }, size = { 10, 6, 0.3 } }
  local horse = world:add_mover {
    name = "horse",
    tuning = { base = "quadruped", behaviours = { "turn_in_place", "adaptive_turn" } },
  }
  horse:follow { { 1, 5, 0 }, { 12, 6, 0.3 }, { 20, 5, 0 }, { 20, -1, 0 } }
end
