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

return tests
