-- docs/formats.md is enough to read a snapshot or a packet, and what it says of them is true.

local archive = require "archive"
local files = require "files"
local formats = require "formats"
local lope = require "lope"
local lu = require "luaunit"
local packets = require "packets"
local snapshot = require "snapshot_reader"
local system = require "system"

local KEPT = system.root .. "/tests/kept/"

local function list(v) return { v:unpack() } end

local function axes(frame)
  local right, up, forward = frame.right, frame.up, frame.forward
  return { right.x, right.y, right.z, up.x, up.y, up.z, forward.x, forward.y, forward.z }
end

local function by(key, items)
  local index = {}
  for _, item in ipairs(items) do
    index[item[key]] = item
  end
  return index
end

local function is_mover(saved, mover)
  local state, body = saved.mover, saved.body
  lu.assertEquals({
    state.feet,
    state.frame,
    state.velocity,
    state.gravity,
    state.wanted_velocity,
    body["ground.normal"],
  }, {
    list(mover.position),
    axes(mover.frame),
    list(mover.velocity),
    list(mover.gravity),
    list(mover.wanted_velocity),
    list(mover.ground_normal),
  })
  lu.assertEquals({
    saved.mode,
    state.crouched,
    saved.order.kind,
    body["ground.solid"],
    saved.past["animation.phase"],
  }, {
    mover.mode,
    mover.crouched,
    mover.order or "none",
    mover.ground and mover.ground.id or 0,
    mover.stride_phase,
  })
  lu.assertEquals(saved.hazards["medium.immersion"], mover.immersion)
  for _, name in ipairs { "heading_error", "turn_radius", "would_orbit", "aligned", "pivoting" } do
    lu.assertEquals(saved.facts[name], mover.steering[name], name)
  end
  for _, name in ipairs(formats.settings) do
    local value, own = saved.overrides[name] or saved.tuning[name], mover:get(name)
    if value then lu.assertEquals(value, own == true and 1 or own or 0, name) end
  end
  local path, length = saved.detour.path or saved.route.path or saved.course.path, 0
  for _, piece in ipairs(path and path.pieces or {}) do
    length = length + piece.length
  end
  lu.assertAlmostEquals(length, mover.path and mover.path.length or 0, 1e-9)
end

local function is_world(saved, world)
  local stats = world:stats()
  lu.assertEquals({ saved.world.time, saved.world.ticks }, { world.time, stats.ticks })
  for _, name in ipairs { "solids", "movers", "volumes" } do
    lu.assertEquals(#saved[name], stats[name], name)
  end
  for _, name in ipairs { "fields", "cameras", "surfaces" } do
    lu.assertEquals(#saved[name], #world[name](world), name)
  end
  for index, mover in ipairs(world:movers()) do
    lu.assertEquals(saved.movers[index].name, mover.name)
    is_mover(saved.movers[index], mover)
  end
  for index, camera in ipairs(world:cameras()) do
    local own = saved.cameras[index]
    lu.assertEquals(own.camera.pitch, camera.pitch)
    for name, value in pairs(own.settings) do
      lu.assertEquals(value, camera:get(name), name)
    end
  end
  for index, surface in ipairs(world:surfaces()) do
    for _, name in ipairs { "node_count", "island_count", "surveyed", "repairing" } do
      lu.assertEquals(saved.surfaces[index][name], surface[name], name)
    end
  end
end

local function kept_world()
  local world = lope.world()
  world:run_scene(KEPT .. "scene.lua")
  world:restore(system.read(KEPT .. "format-1.snapshot"))
  return world
end

local HOVER = { name = "hover", params = { heights = { { 1 }, { 2 } }, lift = 1 } }
HOVER.modes = { hover = function() return { 0, 1, 0 } end }
function HOVER.start(mover, params, state)
  state.heights, state.world, state.me, state.no = params.heights, mover.world, mover, false
  mover:set_mode "hover"
end

-- What the kept world lacks, with input and messages that wait for the next tick.
local function busy_world()
  local world = kept_world()
  local things = {
    plane = world:add_plane { point = { 0, -9, 0 } },
    wall = world:add_box { center = { 40, 1, -1 }, size = { 4, 2, 1 } },
    capsule = world:add_capsule { from = { 60, 0, 0 }, to = { 60, 4, 0 }, radius = 0.5 },
    surface = world:build_navigation { tuning = "cart", from = { 90, 0, 0 }, range = 5 },
  }
  world:add_sphere({ center = { 70, 0, 0 }, radius = 1 }):remove()
  local pusher = world:add_mover { name = "pusher", position = { 40, 0, 0 } }
  local hoverer = world:add_mover {
    name = "hoverer",
    tuning = { behaviours = { HOVER } },
    position = { 50, 0, 0 },
  }
  local arc =
    lope.path { from = { 30, 0, 0 }, facing = { 0, 0, -1 }, to = { 20, 0, -9 }, radius = 2 }
  world:add_mover({ name = "first", position = { 30, 0, 0 } }):follow(arc)
  world:add_mover({ name = "second", position = { 30, 0, 3 } }):follow(arc)
  world:add_mover { name = "swimmer", position = { 20, 0, 0 } }
  hoverer:set { hover = { lift = 3 } }
  for _ = 1, 20 do
    pusher:move { 0, 0, -1 }
    lu.assertEquals(files.run(world, 1, "error"), {})
  end
  world:add_box { center = { 3, 1, 3 }, size = { 1, 2, 1 } }
  pusher:back { 0.5, 0, 0 }
  pusher:jump { height = 2, in_air = true }
  pusher:add_impulse { 1, 2, 3 }
  pusher:root_motion({ 0, 0, -0.25 }, 5)
  pusher:scale { max_speed = 0.5, gravity = 2 }
  pusher:set_input("spur", 0.75)
  for _, data in ipairs { true, -7, 0.5, "text", lope.vec(1, 2, 3), pusher, things.wall } do
    hoverer:send("note", data)
  end
  hoverer:send(
    "note",
    { world:volumes()[1], world:fields()[1], world:cameras()[1], things.surface }
  )
  return world, things
end

local tests = {}

function tests.test_the_kept_snapshot()
  local world, saved = kept_world(), snapshot.world(system.read(KEPT .. "format-1.snapshot"))
  is_world(saved, world)
  local movers, solids = by("name", saved.movers), by("handle", saved.solids)
  local run, state = movers.keeper.runs.keeper, world:find("keeper"):state "keeper"
  lu.assertEquals({ run.flags, run.current, run.state.ticks }, { 3, "busy", state.ticks })
  lu.assertEquals({ table.unpack(run.state.kinds) }, { table.unpack(state.kinds) })
  lu.assertEquals(
    { run.state.late, run.state.deck },
    { { mover = movers.late.handle }, { solid = state.deck.id } }
  )
  lu.assertEquals(run.state.frame, { state.frame.right, state.frame.up, state.frame.forward })
  lu.assertEquals(run.state.path["end"], { 3, 0, 3 })
  lu.assertEquals(solids[state.ramp.id].vertices[2], lope.vec(7, 0.5, 4))
  lu.assertEquals(by("origin", saved.solids)[3].slot, saved.platforms[1].slot)
  lu.assertEquals(saved.platforms[1].motion["pose.position"], list(state.deck.position))
  lu.assertEquals(saved.platforms[1].motion.velocity, list(state.deck.velocity))
  lu.assertEquals({ saved.solids[5].heights, saved.solids[6].shape.radius }, { { 0, 1, 1, 0 }, 1 })
  local pond, field, camera = saved.volumes[1], saved.fields[1], saved.cameras[1]
  lu.assertEquals(
    { pond.name, pond.volume.center, pond.volume.water },
    { "pond", { 20, 0, 0 }, true }
  )
  lu.assertEquals({ field.kind, field.center, field.range }, { "sphere", { 0, 40, 0 }, 5 })
  lu.assertEquals({ camera.camera.target, camera.settings.distance }, { movers.late.handle, 5 })
  lu.assertEquals(
    { movers.late.overrides, movers.late.set },
    { { max_speed = 1.5 }, { adaptive_turn = { near = 2 } } }
  )
  lu.assertEquals(
    { movers.late.tuning.gaits[2].name, movers.late.tuning.gaits[2].speed },
    { "run", 6 }
  )
  lu.assertEquals(movers.late.course.goal, { 0, 0, -6 })
  lu.assertEquals(
    movers.keeper.recipe,
    { values = { behaviours = { "keeper.lua" } }, caller = { near = "scene.lua" } }
  )
  local message = saved.messages[1]
  lu.assertEquals(
    { message.name, message.to, message.data },
    { "count", movers.keeper.handle, { ticks = 200 } }
  )
end

function tests.test_the_kept_mover()
  local world, bytes = kept_world(), system.read(KEPT .. "format-1.mover")
  local saved = snapshot.mover(bytes)
  world:find("rider"):restore(bytes)
  is_mover(saved, world:find "rider")
  lu.assertEquals(saved.scene_solids, snapshot.world(world:save()).scene.scene_solids)
end

function tests.test_a_fresh_world_with_the_rest_in_it()
  local world, things = busy_world()
  local saved = snapshot.world(world:save())
  is_world(saved, world)
  local movers, solids = by("name", saved.movers), by("handle", saved.solids)
  lu.assertEquals(solids[things.plane.id].shape, { normal = { 0, 1, 0 } })
  lu.assertEquals(solids[things.wall.id].shape, { half_size = { 2, 1, 0.5 } })
  lu.assertEquals(solids[things.capsule.id].shape, { to = { 0, 2, 0 }, radius = 0.5 })
  lu.assertEquals(
    solids[things.capsule.id].home,
    { position = { 60, 2, 0 }, rotation = { 0, 0, 0, 1 } }
  )
  lu.assertEquals(
    { #saved.surfaces[2].nodes, saved.surfaces[2].from },
    { things.surface.node_count, { lope.vec(90, 0, 0) } }
  )
  lu.assertIs(movers.first.course.path, movers.second.course.path)
  lu.assertEquals(movers.swimmer.volumes[1], { saved.volumes[1].handle })
  lu.assertEquals(movers.pusher.blocks[1].solid, things.wall.id)

  local input = movers.pusher.input
  lu.assertEquals(
    { input.push, input.move, input.named },
    { "back", { 0.5, 0, 0 }, { spur = 0.75 } }
  )
  lu.assertEquals(
    { input.jump, input.forces.impulse },
    { { in_air = true, height = 2 }, { 1, 2, 3 } }
  )
  lu.assertEquals(input.root_motion, { root_step = { 0, 0, -0.25 }, root_yaw = 5 })
  lu.assertEquals(
    { input.scales, movers.pusher.scaled },
    { { max_speed = 0.5, gravity = 2 }, { max_speed = 3 } }
  )

  local hoverer = movers.hoverer
  lu.assertEquals(
    { hoverer.mode, hoverer.set, hoverer.recipe.number },
    { "hover", { hover = { lift = 3 } }, 1 }
  )
  lu.assertEquals(
    hoverer.runs.hover.state,
    { heights = { { 1 }, { 2 } }, world = "the world", me = "itself", no = false }
  )
  local data = {}
  for index, message in ipairs(snapshot.mover(world:find("hoverer"):save()).messages) do
    data[index] = message.data
  end
  lu.assertEquals(data, {
    1,
    -7,
    0.5,
    "text",
    lope.vec(1, 2, 3),
    movers.pusher.handle,
    things.wall.id,
    {
      { volume = saved.volumes[1].handle },
      { field = saved.fields[1].handle },
      { camera = saved.cameras[1].handle },
      { surface = saved.surfaces[2].handle },
    },
  })
end

function tests.test_the_examples_as_they_run()
  for _, scene in ipairs {
    "course/course",
    "routes/herd",
    "gravity/hop",
    "wolf/forest",
    "turning/turning",
  } do
    local world = lope.world()
    world:run_scene(("%s/examples/%s.lua"):format(system.root, scene))
    for _ = 1, 8 do
      files.run(world, 45)
      is_world(snapshot.world(world:save()), world)
      is_mover(snapshot.mover(world:movers()[1]:save()), world:movers()[1])
    end
  end
end

-- A member that is always zero here would escape the other tests. If Lope knew one past the page's
-- last, it would take one of these as its bytes.
function tests.test_no_record_has_a_member_that_the_page_lacks()
  local world = busy_world()
  local function floor(x) return ("v %d 0 0\nv %d 0 9\nv %d 0 0\nf 1 2 3\n"):format(x, x, x + 9) end
  local folder <close> = files.folder { ["floor.obj"] = floor(0) }
  world:add_mesh { file = folder "floor.obj", position = { 500, 50, 0 } }
  world:add_mover { position = { 501, 50, 1 } }
  folder("floor.obj", floor(20)) -- so that the mover has a foothold
  world:reload()
  local bytes = world:save()
  local places = by("name", snapshot.world(bytes).found)
  for name, record in pairs(formats.records) do
    local place = places[name]
    lu.assertEquals(place ~= nil, name ~= "drive", name) -- only a hook in C can leave that waiting
    for _, value in ipairs(place and { "", "\0", ("\0"):rep(8) } or {}) do
      local head = bytes:sub(1, place.from - 1) .. formats.varint(place.mask | 1 << record.bits)
      local forged = head
        .. bytes:sub(place.members, place.after - 1)
        .. value
        .. bytes:sub(place.after, -5)
      lu.assertFalse(pcall(world.restore, world, archive.seal(forged)), name)
    end
  end
end

function tests.test_an_input_packet_is_what_the_page_would_write()
  local world, names = files.world(), { "spur", "a_name_of_two_words" }
  files.run(world, 7)
  local mover, packet = world:add_mover {}, { names = names, number = 5, stamp = 12 }
  mover:set_role("predicted", { inputs = names })
  for tick = 1, 5 do
    mover:move { tick * tick / 64, 0, -0.5 }
    mover:look { 0, 1, 0 }
    mover:set_input(names[2], -tick / 8)
    mover:crouch(tick > 3)
    if tick == 2 then mover:jump() end
    files.run(world, 1)
    packet[tick] = {
      [0] = 1,
      tick == 2 and 1 or 0,
      tick > 3 and 1 or 0,
      16 * tick * tick,
      0,
      -512,
      0,
      2048,
      0,
      0,
      -128 * tick,
    }
  end
  local bytes = mover:write_packet "input"
  packet.hash = ("<I4"):unpack(bytes, 5)
  lu.assertEquals(packets.input(packet), bytes)
end

function tests.test_a_state_packet()
  local world = kept_world()
  local keeper = world:find "keeper"
  keeper:set_role("authority", { client = true })
  files.run(world, 5)
  lu.assertTrue(keeper:read_packet(packets.input { {}, {}, number = 2, stamp = 202 }))
  lu.assertEquals(
    packets.state(keeper:write_packet "state"),
    { flags = 0, done = 0, more = 0, behind = 3 }
  )
  files.run(world, 1)
  local state = packets.state(keeper:write_packet "state")
  lu.assertEquals({ state.flags, state.done, state.more }, { 2, 2, 0 })
  is_mover(state.mover, keeper)
  lu.assertEquals(state.mover.runs.keeper.state.ticks, 202)
end

function tests.test_a_pose_packet()
  local world = busy_world()
  local first, rider = world:find "first", world:find "rider"
  local pose = packets.pose(first:write_packet "pose")
  lu.assertEquals(
    { pose.flags, pose.ground, pose.age, pose.pitch },
    { 1 + 32, first.ground.id, 20 / 60, 0 }
  )
  files.near(first.position, pose.position, 1 / 1024)
  files.near(first.velocity, pose.velocity, 1 / 128)
  lu.assertAlmostEquals(pose.rotation, { first.frame:quat() }, 1 / 8191)
  pose = packets.pose(rider:write_packet "pose")
  lu.assertEquals(pose.flags, 1 + 8 + 16 + 32)
  files.near(rider.position - rider.ground.position, pose.position, 1 / 1024)
  lu.assertEquals(packets.pose(world:find("hoverer"):write_packet "pose").mode, "hover")
end

return tests
