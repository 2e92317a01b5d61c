-- A crowd with every stock behaviour, on routes that are repaired as crates come and go.

local function spot() return lope.vec(22 * math.random() - 11, 0, 22 * math.random() - 11) end

local function build(mover, dt, _, state)
  state.clock = (state.clock or 0) + dt
  if state.clock < 1.5 then return end
  local world = mover.world
  if state.crate then state.crate:remove() end
  if state.guest then state.guest:remove() end
  local frame = lope.frame { forward = spot() }
  state.crate = world:add_box { center = spot() + { 0, 0.5, 0 }, size = { 3, 1, 1 }, frame = frame }
  state.guest = world:add_mover { tuning = { behaviours = { "wander" } }, position = spot() }
  state.guest:send("welcome", { from = mover, at = spot() })
  state.route, state.clock = { world:route(state.guest, spot()) }, 0
  state.no_route = { world:route(state.guest, { 0, 99, 0 }) }
  local heights = { { 0, 0.1 }, { 0.2, math.random() / 3 } }
  world:add_height_field { heights = heights, position = spot() }
  world:add_mesh { vertices = { spot(), spot(), spot() }, triangles = { { 1, 2, 3 } }, scale = 0.2 }
end

local function roam(mover)
  if not mover.order then mover:go_to(spot()) end
end

local ROAM = { name = "roam", update = roam }

local function tunings()
  return {
    { behaviours = { "wander" }, wander = { wait = 0.2 } },
    { behaviours = { "chase" }, chase = { target = "builder" }, priority = 1 },
    { behaviours = { "flee", ROAM }, flee = { target = "builder", range = 3 } },
    { behaviours = { "patrol" }, patrol = { points = { spot(), spot(), spot() } } },
    { behaviours = { ROAM }, avoid = false, mass = 200 },
    { base = "quadruped", behaviours = { ROAM, "turn_in_place" } },
    { base = "quadruped", behaviours = { ROAM, "adaptive_turn" } },
    { base = "quadruped", behaviours = { ROAM, "turn_waypoints" } },
  }
end

return function(world)
  world:add_box { center = { 0, -0.5, 0 }, size = { 26, 1, 26 } }
  for x = -8, 8, 8 do
    world:add_box { center = { x, 1, x / 2 }, size = { 0.5, 2, 7 } }
    world:add_sphere { center = { x + 4, -1.5, -x }, radius = 2 }
  end
  local builder = { behaviours = { ROAM, { name = "build", update = build } } }
  world:add_mover { tuning = builder, name = "builder", position = spot() }
  for _ = 1, 4 do -- enough to be spread over threads
    for _, tuning in ipairs(tunings()) do
      world:add_mover { tuning = tuning, position = spot() }
    end
  end
  world:load_navigation(world:build_navigation():save())
  for x = 2, 5 do
    local tuning = { behaviours = { x % 2 == 0 and "wander" or ROAM } }
    world:add_mover({ tuning = tuning, position = { x, 0, 6 } }):set_mode "nav_walk"
  end
end
