-- Paths of every kind, steering with no world, and the facts that are worked out when asked for.

local function number(size) return (2 * math.random() - 1) * size end
local function spot() return lope.vec(number(12), 0, number(12)) end

local function any_path(from, facing)
  return lope.path {
    from = from,
    facing = facing,
    to = spot(),
    radius = 1 + 3 * math.random(),
    reverse = math.random() < 0.5,
    arrive_facing = math.random() < 0.7 and spot() or nil,
    via = math.random() < 0.03 and { spot() } or nil,
  }
end

local function steer_alone(path)
  local steering, frame = lope.steering "quadruped", lope.frame()
  steering:move(frame, spot():unit(), 0.1)
  return { steering:seek(frame, spot(), spot(), 0.1), steering:follow(frame, spot(), path, 0.1) }
end

local function facts(mover, camera)
  local hit = mover.world:raycast(mover.position + { 0, 3, 0 }, spot() - { 0, 1, 0 })
  return {
    { mover:predict(0.3) },
    { mover:spine(math.random()) },
    { mover:drawn() },
    { mover.frame:quat() },
    { mover:sees(spot(), 15, 100), mover.steering.needed_turn_rate, mover.steering.turn_radius },
    { hit.position, hit.normal, hit.distance, hit.solid },
    mover.world:movers_near(mover.position, 10),
    camera:view_matrix(),
  }
end

local function update(mover, _, params, state)
  local path = any_path(mover.position, mover.frame.forward)
  state.path, state.middle = path, { path:at(path.length * math.random()) }
  state.waypoints, state.alone = path:waypoints { tolerance = 0.5 }, steer_alone(path)
  state.facts = facts(mover, params.camera)
  params.camera:orbit(number(5), number(5))
  if not mover.order then mover:follow(path) end
end

return function(world)
  world:add_plane()
  world:add_sphere { center = spot(), radius = 1 }
  world:add_capsule { from = spot(), to = spot() + { 0, 2, 0 }, radius = 0.3 }
  world:add_box { center = spot(), size = { 2, 4, 1 }, frame = lope.frame { up = { 1, 5, 2 } } }
  world:add_height_field {
    heights = { { 0, 0.2, 0 }, { 0.1, 0.7, 0.3 }, { 0, 0.2, 0 } },
    spacing = 4,
  }
  for _, base in ipairs { "biped", "quadruped", "cart" } do
    local behaviour = { name = "paths", params = { camera = false }, update = update }
    local tuning = { base = base, behaviours = { behaviour } }
    local mover = world:add_mover { tuning = tuning, position = spot() + { 0, 3, 0 } }
    mover:set { paths = { camera = world:add_camera { target = mover, recenter = 60 } } }
  end
end
