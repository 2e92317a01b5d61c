-- A world and its movers, as a script uses them.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local run, near, refused = files.run, files.near, files.refused
local tests = {}

function tests.test_options()
  local world = lope.world { gravity = { 0, 0, -3 }, tick_rate = 50, threads = 4 }
  near(world:gravity_at { 1, 2, 3 }, { 0, 0, -3 })
  world:add_plane() -- square to that gravity
  local mover = world:add_mover { position = { 0, 0, 1 } }
  for _ = 1, 40 do
    world:advance(0.05)
  end
  lu.assertEquals({ world:stats().ticks, world.tick_rate, mover.grounded }, { 100, 50, true })
  lu.assertAlmostEquals(world.time, 2, 1e-9)
  near(mover.frame.up, { 0, 0, 1 })
  lu.assertStrMatches(lope.version, "%d+%.%d+%.%d+")
end

function tests.test_the_seed_decides_the_random_numbers()
  local function first(seed) return lope.world({ seed = seed }):add_mover():random() end
  lu.assertEquals(first(5), first(5))
  lu.assertNotEquals(first(5), first(6))
end

function tests.test_one_object_is_always_the_same_value()
  local world = lope.world()
  local notes = setmetatable({}, { __mode = "k" })
  notes[world:add_plane()], notes[world:add_mover { name = "horse" }] = "floor", "horse"
  collectgarbage()
  run(world, 1)
  local mover = world:find "horse"
  lu.assertEquals({ notes[mover], notes[mover.ground] }, { "horse", "floor" })
  for _, view in ipairs { "steering", "frame", "input", "world" } do
    lu.assertIs(mover[view], world:movers()[1][view])
  end
end

function tests.test_rays_hit_each_kind_of_solid()
  local world = lope.world()
  local ball = world:add_sphere { center = { 0, 0, -10 }, radius = 2 }
  local turned = lope.frame { forward = { 1, 0, 0 } }
  local box = world:add_box { center = { 10, 0, 0 }, size = { 1, 1, 6 }, frame = turned }
  local hit = world:raycast({ 0, 0, 0 }, { 0, 0, -20 })
  lu.assertIs(hit.solid, ball)
  lu.assertAlmostEquals(hit.distance, 8, 1e-6)
  near(hit.normal, { 0, 0, 1 }, 1e-6)
  near(world:raycast({ 0, 0, 0 }, { 20, 0, 0 }).position, { 7, 0, 0 }, 1e-6)
  lu.assertNil(world:raycast({ 0, 0, 0 }, { 6, 0, 0 }))
  lu.assertNotEquals(ball.id, box.id)
end

function tests.test_movers_near_come_nearest_first()
  local world, movers = lope.world(), {}
  for index, x in ipairs { 4, 9, 1 } do
    movers[index] = world:add_mover { position = { x, 0, 0 } }
  end
  lu.assertEquals(world:movers_near({ 0, 0, 0 }, 5), { movers[3], movers[1] })
  lu.assertEquals(world:movers(), movers)
  lu.assertEquals({ movers[1]:distance_to(movers[2]), movers[1]:distance_to { 0, 3, 0 } }, { 5, 5 })
end

function tests.test_input_lasts_until_the_step()
  local world = files.world()
  local mover = world:add_mover()
  local input = mover.input
  mover:set_input("sprint", 0.5)
  mover:move { 1, 0, 0 }
  mover:look { 0, 0, 1 }
  lu.assertEquals({ input.sprint, input.other, input.move.x, input.look.z }, { 0.5, 0, 1, 1 })
  run(world, 1)
  lu.assertEquals({ input.sprint, input.move:length() }, { 0, 0 })
  lu.assertTrue(mover.velocity.x > 0)
end

function tests.test_drawn_lies_between_the_last_two_ticks()
  local world = lope.world { gravity = { 0, 0, 0 }, tick_rate = 10 }
  local mover = world:add_mover { velocity = { 0, 1, 0 } }
  world:advance(0.15)
  local position, x, y, z, w = mover:drawn()
  near(position, { 0, 0.05, 0 }, 1e-6)
  lu.assertEquals({ x, y, z, w }, { mover.frame:quat() })
end

function tests.test_each_order_ends_where_it_should()
  local world = files.world()
  local mover, post = world:add_mover(), world:add_mover { position = { -9, 0, 0 } }
  local function arrives(order, position, margin)
    lu.assertEquals(mover.order, order)
    lu.assertEquals({ #run(world, 400, "arrive"), mover.order }, { 1 })
    near(mover.position, position, margin or 0.26)
  end
  mover:go_to({ 3, 0, 0 }, { facing = { 0, 0, 1 } })
  near(mover.steering.goal, { 3, 0, 0 })
  arrives("go_to", { 3, 0, 0 })
  lu.assertTrue(mover.frame.forward.z > 0.95)
  mover:follow { { 3, 0, 5 }, { 0, 0, 5 } }
  mover:detour { { 6, 0, 2 } }
  arrives("follow", { 0, 0, 5 })
  mover:face { 1, 0, 0 }
  arrives("face", { 0, 0, 5 })
  mover:go_to(post, { within = 2 })
  arrives("go_to", post.position, 2.01)
  mover:go_to { 50, 0, 0 }
  mover:stop()
  lu.assertEquals({ mover.steering.goal_distance, mover.order, mover.steering.goal }, { math.huge })
end

function tests.test_a_cart_cannot_pivot()
  local world = files.world()
  lu.assertTrue(world:add_mover({ tuning = "quadruped" }).steering:pivot())
  lu.assertFalse(world:add_mover({ tuning = "cart" }).steering:pivot())
end

function tests.test_a_steering_needs_no_world()
  local path = lope.path { to = { 9, 0, 4 }, radius = 4 }
  for method, where in pairs { seek = lope.vec(9, 0, 4), follow = path } do
    local steering, frame, position = lope.steering "quadruped", lope.frame(), lope.vec()
    for _ = 1, 600 do
      position = position
        + steering[method](steering, frame, position, where, files.TICK) * files.TICK
    end
    lu.assertTrue(steering.arrived)
    near(position, { 9, 0, 4 }, 0.26)
  end
  local steering = lope.steering "quadruped"
  lu.assertTrue(steering:back(lope.frame(), { 0, 0, 1 }, 0.1).z > 0 and steering.speed < 0)
  local view = files.world():add_mover().steering
  refused(function() view:move(lope.frame(), { 1, 0, 0 }, 0.1) end, "mover:move")
end

function tests.test_a_scene_finds_its_files_beside_itself_and_keeps_its_globals()
  local folder <close> = files.folder {
    ["level/floor.obj"] = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n",
    ["level/horse.lua"] = "mass = 12",
    ["level/spots.lua"] = "return { home = lope.vec(1, 2, 3) }",
    ["level/scene.lua"] = [[
      spots = require "spots"
      return function(world)
        world:add_mesh { file = "floor.obj" }
        return world:add_mover { tuning = "horse.lua", position = spots.home }, require "luaunit"
      end]],
  }
  local world = lope.world()
  local mover, module = world:run_scene(folder "level/scene.lua")
  lu.assertEquals({ mover:get "mass", mover.position.z, world:stats().triangles }, { 12, 3, 1 })
  lu.assertIs(module, lu)
  lu.assertNil(rawget(_G, "spots"))
end

function tests.test_a_scene_that_fails_leaves_the_world_as_it_was()
  local folder <close> = files.folder {
    ["inner.lua"] = "return function(world) world:add_mover() world:add_mover():remove() end",
    ["outer.lua"] = [[return function(world)
      world:add_sphere { radius = 1 }
      world:run_scene "inner.lua"
      world:add_mover { postion = { 0, 0, 0 } }
    end]],
    ["table.lua"] = "return {}",
  }
  local world = files.world()
  local old = world:add_mover()
  refused(function() world:run_scene(folder "outer.lua") end, "outer.lua:4: ", "'postion'")
  refused(function() world:run_scene(folder "table.lua") end, "table.lua:1: ", "function(world)")
  refused(function() world:run_scene(folder "none.lua") end, "test_world.lua:", "none.lua")
  lu.assertEquals({ world:movers(), world:stats().solids }, { { old }, 1 })
end

local function height_at(world, x, z) return world:raycast({ x, 9, z }, { x, -9, z }).position.y end

function tests.test_a_height_field_may_be_rows_or_one_list()
  for _, options in ipairs {
    { heights = { { 0, 1, 2 }, { 3, 4, 5 } }, spacing = { 2, 4 } },
    { heights = { 0, 1, 2, 3, 4, 5 }, columns = 3, spacing = { x = 2, z = 4 } },
  } do
    local world = lope.world()
    options.position = { 10, 1, 20 }
    lu.assertEquals(world:add_height_field(options).triangle_count, 4)
    lu.assertAlmostEquals(height_at(world, 13, 21), 1 + 3 / 2 + 3 / 4, 1e-5)
  end
end

function tests.test_a_capsule_lies_between_its_ends()
  local world = lope.world()
  local log = world:add_capsule { from = { 0, 1, 0 }, to = { 4, 1, 0 }, radius = 0.5 }
  lu.assertAlmostEquals(height_at(world, 3.9, 0.3), 1.4, 1e-5)
  files.near(log.position, { 2, 1, 0 })
end

function tests.test_every_kind_of_solid_may_be_dynamic()
  local world = lope.world()
  for add, options in pairs {
    add_plane = {},
    add_box = { size = { 1, 1, 1 } },
    add_sphere = { radius = 1 },
    add_capsule = { from = { 0, 0, 0 }, to = { 1, 0, 0 }, radius = 1 },
    add_height_field = { heights = { { 0, 0 }, { 0, 0 } } },
    add_mesh = {
      vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 } },
      triangles = { { 1, 2, 3 } },
    },
  } do
    lu.assertFalse(world[add](world, options).dynamic, add)
    options.dynamic = true
    lu.assertTrue(world[add](world, options).dynamic, add)
  end
end

function tests.test_a_solid_tells_where_it_has_moved_to()
  local world = lope.world()
  local lift = world:add_box { size = { 1, 1, 1 } }
  lift:move_to({ 0, 1, 0 }, lope.frame { forward = { 1, 0, 0 } })
  world:step(0.25)
  lift.frame:turn(90) -- only a copy
  files.near(lift.position, { 0, 1, 0 })
  files.near(lift.velocity, { 0, 4, 0 })
  files.near(lift.frame.forward, { 1, 0, 0 }, 1e-6)
  lift:remove()
  files.refused(function() lift:move_to { 0, 0, 0 } end, "the solid was removed")
end

function tests.test_a_volume_tells_what_it_was_made_from()
  local world = lope.world()
  local trigger = world:add_volume { size = { 1, 1, 1 } }
  local pool = world:add_volume {
    center = { 1, 2, 3 },
    size = { 4, 5, 6 },
    frame = lope.frame { forward = { 1, 0, 0 } },
    water = true,
    flow = { 7, 8, 9 },
    name = "pool",
  }
  lu.assertTrue(pool.center == lope.vec(1, 2, 3) and pool.size == lope.vec(4, 5, 6))
  lu.assertTrue(pool.flow == lope.vec(7, 8, 9) and pool.water and not trigger.water)
  files.near(pool.frame.forward, { 1, 0, 0 })
  lu.assertEquals({ world:volumes(), world:stats().volumes }, { { trigger, pool }, 2 })
  pool:remove()
  lu.assertEquals({ world:volumes(), pool.valid, pool.name }, { { trigger }, false, "pool" })
  lu.assertEquals(tostring(pool), "volume(pool, removed)")
  files.refused(function() return pool.center end, "the volume was removed")
  world:close()
  files.refused(function() trigger:remove() end, "world is closed")
end

function tests.test_a_scene_that_fails_takes_its_volumes_away()
  local folder <close> = files.folder()
  local scene = "return function(world) world:add_volume { size = { 1, 1, 1 } } error 'no' end"
  local world = lope.world()
  local kept = world:add_volume { size = { 1, 1, 1 } }
  files.refused(function() world:run_scene(folder("scene.lua", scene)) end, "no")
  lu.assertEquals(world:volumes(), { kept })
end

function tests.test_scalar_facts_and_input_from_kept_tables_make_no_garbage()
  local world = files.world()
  local mover, lift = world:add_mover(), world:add_box { center = { 9, 0, 0 }, size = { 1, 1, 1 } }
  local pool = world:add_volume { center = { 0, 0, 9 }, size = { 1, 1, 1 }, name = "pool" }
  local nudge, spot, leap, factors = { 0, 0, 0.01 }, { 9, 1, 0 }, { height = 1 }, { gravity = 2 }
  local function use()
    mover:jump(leap)
    mover:add_impulse(nudge)
    mover:add_force(nudge)
    mover:root_motion(nudge, 1)
    mover:scale(factors)
    mover:crouch(mover.crouched)
    mover:constrain(nudge)
    mover:set_mode(mover.mode)
    lift:move_to(spot)
    world:step(files.TICK)
    return mover.bend + mover.lean + mover.stride_phase + mover.immersion, pool.name, lift.dynamic
  end
  for _ = 1, 200 do
    use()
  end
  lu.assertEquals(files.garbage(use), 0)
end

function tests.test_a_field_changes_only_what_is_given()
  local world = lope.world()
  local field = world:add_gravity { kind = "sphere", strength = 2, range = 10 }
  field:set { center = { 8, 0, 0 } }
  near(world:gravity_at { 0, 0, 0 }, { 2, 0, 0 })
  near(world:gravity_at { -3, 0, 0 }, world.gravity)
  refused(function() field:set { strength = 5, kind = "line" } end, "'from'")
  refused(function() field:set { strength = 5, direction = { 0, 1, 0 } } end, "'direction'")
  field:set { kind = "line", from = { -1, 0, 4 }, to = { 1, 0, 4 } }
  lu.assertEquals({ field.kind, field.strength, field.center.z }, { "line", 2, 4 })
  field:move_to({ 0, 0, 3 }, lope.frame { forward = { 1, 0, 0 } }) -- now from z = 2 to z = 4
  near(world:gravity_at { 1, 0, 2.5 }, { -2, 0, 0 })
end

function tests.test_a_mover_may_have_gravity_of_its_own()
  local world = lope.world()
  local mover = world:add_mover()
  mover:set_gravity { 3, 0, 0 }
  world:set_gravity { 0, -1, 0 }
  run(world, 1)
  lu.assertEquals({ mover.custom_gravity, mover.gravity.x }, { true, 3 })
  mover:set_gravity(nil)
  run(world, 1)
  lu.assertEquals({ mover.custom_gravity, mover.gravity.y }, { false, -1 })
end

function tests.test_a_cameras_frame_is_a_live_view_and_its_matrix_is_by_columns()
  local world = lope.world()
  local camera = world:add_camera { position = { 0, 0, 7 }, pitch = 0, height = 2, distance = 3 }
  local frame = camera.frame
  lu.assertEquals({ table.unpack(camera:view_matrix(), 13) }, { 0, -2, -10, 1 })
  camera:orbit(90)
  lu.assertIs(camera.frame, frame)
  near(frame.forward, { -1, 0, 0 })
  near(camera:input(0, 5), camera.look)
  camera:follow({ 0, 0, 0 }, { 0, 0, 1 })
  camera:cut()
  near(camera.position, { 3, 0, 2 })
end

function tests.test_a_scene_that_fails_takes_back_its_gravity_and_cameras()
  local folder <close> = files.folder()
  local scene = [[return function(world)
    world:set_gravity { 1, 0, 0 }
    world:add_gravity { kind = "sphere" }
    world:add_camera { target = world:add_mover() }
    error "no"
  end]]
  local world = lope.world { gravity = { 0, 0, -3 } }
  refused(function() world:run_scene(folder("scene.lua", scene)) end, "scene.lua:5: no")
  lu.assertEquals({ world:fields(), world:cameras() }, { {}, {} })
  near(world.gravity, { 0, 0, -3 })
end

return tests
