-- What was played before each save. A play is given its world, the two things that its scene
-- returned, and make.lua's `swap`.

local lope = require "lope"

local TICK = 1 / 60
local plays = {}

local function run(world, ticks, each)
  for tick = 1, ticks do
    if each then each(tick) end
    world:step(TICK)
  end
end

local function named(world)
  return setmetatable({}, { __index = function(_, name) return assert(world:find(name), name) end })
end

local function ahead(mover, x, z) return mover.position + lope.vec(x, 0, z) end

-- `earlier` has the texts that some files had while the scene ran, and lost before the play.
local function play(name, scene, action, earlier)
  plays[#plays + 1] = { name, scene, action, earlier or {} }
end

play("start", "start", function() end)

play("modes", "modes", function(world)
  local m = named(world)
  m.faller:teleport { 5, 20, 0 }
  m.swimmer:teleport { 10, 2.5, 0 }
  m.swimmer:go_to { 10, 2.5, -9 }
  m.flier:set_mode "fly"
  m.flier:go_to { 15, 8, -12 }
  m.puppet:set_mode "external"
  m.stooper:crouch(true)
  m.squatter:crouch(true)
  m.tilted:teleport { 75, 0.8, 0 }
  m.statue:go_to { 40, 0, -5 }
  m.statue:set_mode "none"
  m.climber:set { climb = { speed = 1.5 } }
  m.climber:set_mode "climb"
  local gaits = {
    { name = "amble", speed = 2, turn_rate = 120, stride_length = 1.5 },
    { name = "run", speed = 6 },
  }
  m.ambler:set { max_speed = 1.5, radius = 0.45, avoid = false, gaits = gaits }
  m.ambler:go_to { 50, 0, -6 }
  m.railed:constrain { 1, 0, 0 }
  m.floater:teleport { 60, 6, 0 }
  m.floater:set_gravity { 0, -1, 0 }
  run(world, 70, function(tick)
    m.puppet:place({ 25, 1, -tick / 60 }, { 0, 0, -1 })
    m.stooper:move { 0, 0, tick < 58 and -1 or 0 }
    m.leaner:move { 0, 0, -1 }
    m.sloth:scale { max_speed = 0.5, radius = 0.5, gravity = 2 }
    m.sloth:move { 0, 0, -1 }
    if tick == 65 then m.stooper:crouch(false) end
    if tick == 60 then m.skipper:jump() end
    if tick == 66 then m.buried:teleport { 85, 0, 2.5 } end
    if tick == 60 then m.roller:set_gravity { 0, 1, 0 } end
    m.backer:back { 0, 0, 1 }
  end)
  m.railed:set_velocity { 9, 0, -9 }
  m.riser:set_velocity { 0, 4, 0 }
  m.idler:set_mode "fly"
end)

play("orders", "orders", function(world)
  local m = named(world)
  for _, name in ipairs {
    "within",
    "passing",
    "hunter",
    "points",
    "looping",
    "detour",
    "east",
    "west",
  } do
    m[name]:set { max_speed = 3 }
  end
  m.facing:go_to(ahead(m.facing, 4, -14), { facing = { 1, 0, 0 } })
  m.within:go_to(ahead(m.within, 0, -12), { within = 3 })
  m.passing:go_to(ahead(m.passing, 0, -8), { stop = false })
  m.prey:set { max_speed = 1 }
  m.prey:go_to(ahead(m.prey, 0, -4))
  m.hunter:go_to(m.prey)
  local to = ahead(m.curve, 10, -6)
  m.curve:follow(
    lope.path { from = m.curve.position, to = to, arrive_facing = { 0, 0, 1 }, radius = 4 }
  )
  m.points:follow(
    { ahead(m.points, 0, -2), ahead(m.points, 5, -2), ahead(m.points, 5, 4) },
    { within = 0.5 }
  )
  local ring =
    { ahead(m.looping, 0, -2), ahead(m.looping, 4, -2), ahead(m.looping, 4, 0), m.looping.position }
  m.looping:follow(ring, { loop = true })
  m.detour:go_to(ahead(m.detour, 0, -9))
  m.detour:detour { ahead(m.detour, 6, 0), ahead(m.detour, 6, -4) }
  m.cart:go_to(ahead(m.cart, 2, 0.5))
  m.walled:go_to(ahead(m.walled, 0, -9))
  m.east:go_to(ahead(m.east, 12, 0))
  m.west:go_to(ahead(m.west, -12, 0))
  m.arrived:go_to(ahead(m.arrived, 0, -1))
  m.bereft:go_to(m.ghost)
  run(world, 80, function(tick)
    m.pusher:move { 0, 0, -1 }
    if tick == 55 then m.face:face { 0.1, 0, 1 } end
    if tick == 55 then m.pivot:go_to(ahead(m.pivot, 1, 5)) end
  end)
  m.ghost:remove()
end)

local function give_input(m)
  m.move:move { 1, 0, 0 }
  m.back:back { 0, 0, 0.5 }
  m.look:move { 0, 0, -1 }
  m.look:look { 1, 0, 0 }
  m.jump:jump()
  m.air_jump:jump { height = 2, in_air = true }
  m.impulse:add_impulse { 350, 0, 0 }
  m.force:add_force { 0, 0, 9000 }
  m.root_motion:root_motion({ 0, 0, -0.05 }, 10)
  m.scale:scale { acceleration = 3, gravity = 0.5 }
  m.scale:move { 0, 0, -1 }
  m.named:set_input("spur", 0.75)
  m.named:set_input("rein", -2)
end

play("input", "input", function(world)
  local m = named(world)
  m.air_jump:teleport(m.air_jump.position + lope.vec(0, 5, 0))
  run(world, 10)
  give_input(m)
end)

-- Its input has waited through an advance that was too short for a tick.
play("advance", "input", function(world)
  local m = named(world)
  run(world, 10)
  m.move:move { 0, 0, -1 }
  world:advance(2.25 * TICK)
  give_input(m)
  world:advance(0.25 * TICK)
end)

local function add_solids(world)
  local tilt = lope.frame { up = { 0.1, 1, 0 }, forward = { 1, 0, -1 } }
  local corners = { { -1, 0.5, -1 }, { 2, 1, -1 }, { -1, 0.5, 2 } }
  local heights = { { 1, 2, 1 }, { 0.5, 1, 3 } }
  world:add_sphere({ center = { 0, 9, 9 }, radius = 1 }):remove()
  world:add_box { center = { 0, 1, 20 }, size = { 2, 1, 3 }, frame = tilt, dynamic = true }
  world:add_sphere { center = { 5, 1, 20 }, radius = 0.8 }
  world:add_capsule { from = { 9, 1, 20 }, to = { 11, 2, 20 }, radius = 0.6 }
  world:add_mesh {
    vertices = corners,
    triangles = { { 1, 2, 3 } },
    position = { 15, 0, 20 },
    scale = 2,
  }
  world:add_height_field { heights = heights, spacing = { 1, 2 }, position = { 19, 0, 19 } }
  world:add_mesh { file = "game/ramp.obj", position = { 25, 1, 20 }, frame = tilt }
  world:add_plane { point = { 29, 0, 20 }, normal = { -1, 5, 0 } }
end

local function change_fields(world, things)
  things.moon:set { strength = 4, fade = 3, priority = 1 }
  things.pipe:move_to({ 55, 60, 0 }, lope.frame { forward = { 1, 0, -1 } })
  things.cube:remove()
  things.lift:set { kind = "sphere", range = 6 }
  world:add_gravity { kind = "line", from = { 0, 90, 0 }, to = { 0, 90, 4 }, radius = 1, range = 6 }
  world:add_gravity {
    kind = "box",
    center = { 40, 90, 0 },
    size = { 4, 2, 3 },
    range = 5,
    fade = 2,
  }
  world:add_gravity {
    kind = "uniform",
    center = { 80, 90, 0 },
    size = { 6, 6, 6 },
    direction = { 0, 0, 1 },
  }
  world:add_gravity { kind = "sphere", center = { 120, 90, 0 }, strength = -2, range = 6 }
  world:set_gravity { 0, -8, 0 }
end

local function change_cameras(world, things)
  local astronaut = world:find "astronaut"
  things.plain:orbit(40, -10)
  things.plain:set { recenter = 30 }
  things.tuned:set_target(astronaut)
  things.tuned:set { distance = 3 }
  things.dropped:remove()
  world:add_camera { target = astronaut, tuning = "game/camera.lua", lag = 0.5 }
  world:add_camera { target = astronaut, tuning = { distance = 9 } }
  world:add_camera({ position = { 0, 0, -20 } }):follow { 1, 0, -20 }
end

play("objects", "objects", function(world, things)
  run(world, 5)
  things.crate:remove()
  things.leaver:remove()
  things.door:move_to({ 4, 1, -4 }, lope.frame { forward = { 1, 0, 0 } })
  add_solids(world)
  change_fields(world, things)
  change_cameras(world, things)
  local barge = world:add_box { center = { -10, 0.25, 0 }, size = { 3, 0.5, 3 } }
  world:add_mover { name = "bargee", position = { -10, 0.5, 0 } }
  local frame = lope.frame { forward = { 1, 0, -2 } }
  world:add_volume { name = "mist", center = { -10, 1, 0 }, size = { 9, 3, 8 }, frame = frame }
  world:add_volume { center = { -30, 1, 0 }, size = { 2, 2, 2 }, water = true, flow = { 1, 0, 0 } }
  local function carry(tick)
    local turned = lope.frame()
    turned:turn(tick / 2)
    things.deck:move_to({ 10, 0.25, tick / 100 }, turned)
    barge:move_to { -10, 0.25, -tick / 100 }
  end
  run(world, 40, carry)
  carry(41)
  things.trap:remove()
end)

play("routes", "routes", function(world)
  local m = named(world)
  m.following:go_to({ -3, 0, -4 }, { facing = { 1, 0, 0 } })
  m.direct:go_to({ -2, 0, -4 }, { direct = true })
  m.glider:set_mode "nav_walk"
  m.glider:go_to { -1, 0, -3 }
  m.short:go_to { 8, 0, -4 }
  run(world, 70, function(tick)
    if tick == 40 then m.last_leg:go_to { -1, 0, 2.5 } end
  end)
  m.waiting:go_to { -2, 0, -2 }
end)

-- The scene's surface is half way through the repair for a second wall.
play("repair", "routes", function(world, things)
  local m = named(world)
  m.following:go_to { -3, 0, -4 }
  run(world, 20)
  world:add_box { center = { -5.5, 1, 0 }, size = { 3, 2, 0.5 } }
  run(world, 2)
  assert(things.surface.repairing)
  world:add_sphere { center = { 5, 0, -4 }, radius = 0.5 }
end)

-- One surface is built in play, and replaces another. A second is loaded.
play("surfaces", "yard", function(world)
  run(world, 2)
  world:build_navigation { range = 1 }
  world:build_navigation { snap = 2, max_nodes = 500 }
  world:load_navigation { file = "saved/cart.surface" }
  world:find("walker"):go_to { 0, 0, -2 }
  run(world, 30)
end)

play("reloaded", "reloaded", function(world, _, _, swap)
  local ramp = { ["game/ramp.obj"] = "v -1 0 -1\nv 1 0 -1\nv 1 0.1 1\nf 1 2 3\n" }
  swap(ramp)
  run(world, 5)
  assert(world:reload() == 2)
  swap(ramp)
  assert(world:reload() == 1)
  run(world, 60)
  world:find("walker"):go_to { 2, 0, 2 }
  run(world, 20)
end, { ["game/walker.lua"] = "return { radius = 0.6 }" })

play("scripts", "scripts", function(world, things, makers)
  local m = named(world)
  m.sentry:set { sentry = { wait = 1, friend = m.guard } }
  m.wary:set { max_speed = 2 }
  m.wary:go_to(ahead(m.wary, 0, -9))
  run(world, 60)
  makers.add("by_preset", 60, "cart")
  makers.add("by_file", 65, "climber.lua"):set_mode "climb"
  makers.add(
    "by_table",
    70,
    { max_speed = 2, behaviours = { "sentry.lua" }, sentry = { wait = 2 } }
  )
  makers.spawn("by_number", 75)
  run(world, 30)
  makers.add("unstarted", 80, { behaviours = { "sentry.lua" } })
  m.listener:send "none"
  for _, message in ipairs {
    { "boolean", true },
    { "integer", -5 },
    { "float", 1.5 },
    { "text", "héllo" },
    { "vec", lope.vec(1, 2, 3) },
    { "mover", m.guard },
    { "solid", things.floor },
    { "table", { 1, to = m.by_file, at = lope.vec(4, 5, 6) } },
  } do
    m.listener:send(table.unpack(message))
  end
end)

play("far", "sub/far", function(world, _, add)
  run(world, 2)
  add("climber"):set_mode "climb"
  run(world, 30)
end)

return plays
