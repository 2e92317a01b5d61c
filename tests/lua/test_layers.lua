-- Collision layers: what is in no layer of a mask is as if it were not there.

local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, person = stage.near, stage.person
local GLASS, NOT_GLASS = 1 << 31, 0x7fffffff

local tests = {}

local function glass_wall(s)
  return s.world:add_box { center = { 0, 2, -3 }, size = { 8, 4, 0.2 }, layers = GLASS }
end

-- Everything that asks for collision: strides, feet, jumps, routes, avoidance, senses and cameras.
local function play(clutter)
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 30, 1, 30 })
  s:box({ 0, 1, 0 }, { 10, 2, 0.5 })
  s:box({ 9, 0.15, 0 }, { 4, 0.3, 4 })
  local ghosts = clutter(s.world)
  local function add(tuning, x)
    return s:mover(stage.with(tuning, { collides_with = NOT_GLASS }), { x, 0, 8 })
  end
  local movers = {
    add({ base = "horse" }, 3),
    add({ base = "dog" }, 5),
    add({ base = "cart" }, -6),
    add(person { legs = 2, jump_distance = 2, drop_height = 2 }, 9),
  }
  local camera =
    s.world:add_camera { target = movers[1], collides_with = NOT_GLASS, ignore_thin = 0.3 }
  s.world:build_navigation {}
  movers[1]:go_to({ 0, 0, -6 }, { facing = { 0, 0, 1 } })
  movers[2]:keep_with(movers[1], { offset = { 1.5, 0, 1 } })
  movers[3]:go_to { -3, 0, -9 }
  local seen = {}
  local function see(...)
    for _, value in ipairs { ... } do
      seen[#seen + 1] = type(value) == "userdata" and ("%a %a %a"):format(value:unpack()) or value
    end
  end
  for tick = 1, 420 do
    for index, ghost in ipairs(ghosts) do
      if index % 3 == 0 then ghost:move_to(ghost.position + { 0.01, 0, 0 }) end
    end
    movers[4]:move { 0, 0, tick < 200 and -0.5 or 0.5 }
    if tick % 90 == 0 then movers[4]:jump() end
    s:step()
    for _, mover in ipairs(movers) do
      see(mover.position, mover.material or "", mover.wall_normal or "", mover:sees(movers[1]))
    end
    see((movers[1]:foot(1)), (movers[4]:foot(2)), camera.position, (movers[4]:predict(0.5)))
  end
  lu.assertTrue(s:count "arrive" > 0)
  return seen
end

function tests.test_solids_in_other_layers_change_nothing()
  local plain = play(function() return {} end)
  local haunted = play(function(world)
    math.randomseed(1)
    local ghosts = {}
    for index = 1, 150 do
      local at = { math.random() * 30 - 15, index % 4 * 0.6 - 0.5, math.random() * 30 - 15 }
      ghosts[index] =
        world:add_box { center = at, size = { 1.5, 1, 1 }, layers = GLASS, material = "ice" }
    end
    return ghosts
  end)
  for index, value in ipairs(plain) do
    lu.assertEquals(haunted[index], value, index)
  end
end

function tests.test_rays_and_sweeps_take_a_mask()
  local s = stage.meadow()
  local wall, from, to = glass_wall(s), { 0, 1, 0 }, { 0, 1, -9 }
  lu.assertEquals(wall.layers, GLASS)
  near(s.world:raycast(from, to).distance, 2.9, 1e-9)
  lu.assertEquals(s.world:raycast(from, to, { collides_with = GLASS + 2 }).solid, wall)
  lu.assertNil(s.world:raycast(from, to, { collides_with = NOT_GLASS }))
  lu.assertNil(s.world:raycast(from, to, { collides_with = 0 }))
  near(s.world:sweep({ from = from, to = to, radius = 0.5 }).distance, 2.4, 1e-9)
  lu.assertNil(s.world:sweep { from = from, to = to, radius = 0.5, collides_with = 1 })
end

function tests.test_a_sleeping_mover_falls_when_its_mask_loses_the_floor()
  local s = stage.meadow()
  s.world:add_box { center = { 0, 2, 0 }, size = { 4, 0.2, 4 }, layers = 2 }
  local mover = s:mover({ base = "horse" }, { 0, 2.1, 0 })
  s:run(2)
  near(mover.position.y, 2.1, 0.01)
  mover:set { collides_with = 1 }
  s:run(3)
  near(mover.position.y, 0, 0.01)
  near(mover:foot(1).y, 0, 0.01)
end

function tests.test_each_mask_has_its_own_surface_and_a_saved_one_keeps_it()
  local function level()
    local s = stage.new()
    s:box({ 0, -0.5, 0 }, { 20, 1, 20 })
    glass_wall(s)
    return s
  end
  local ghost = person { collides_with = NOT_GLASS }
  local from, to = { 0, 0, 0 }, { 0, 0, -6 }
  local function length(s, tuning) return s.world:route(from, to, tuning).length end
  local s = level()
  s.world:build_navigation { tuning = person(), from = { { 0, 0, 0 } } }
  local surface = s.world:build_navigation { tuning = ghost, from = { { 0, 0, 0 } } }
  near(length(s, ghost), 6, 0.01)
  stage.between(length(s, person()), 10, 12)

  local other = level()
  other.world:load_navigation(surface:save())
  near(length(other, ghost), 6, 0.01)
  lu.assertNil(other.world:route(from, to, person()))
end

function tests.test_layers_come_back_with_a_save_and_an_edit_of_them_is_reported()
  local function level(layers)
    local world = lope.world { level = "yard" }
    world:add_box { size = { 9, 1, 9 }, layers = layers, name = "floor" }
    world:step(0.01)
    return world
  end
  local world = level(3)
  world:add_sphere { center = { 0, 5, 0 }, radius = 1, layers = 0 }
  world:add_sphere { center = { 0, 3, 0 }, radius = 1, layers = 6 }
  local saved, edited = world:save(), level(5)
  files.contains(edited:restore(saved)[1], "floor", "other layers")
  lu.assertEquals(edited:raycast({ 0, 9, 0 }, { 0, 0, 0 }).solid.layers, 6)
  lu.assertEquals(edited:raycast({ 0, 9, 0 }, { 0, 0, 0 }, { collides_with = 1 }).solid.layers, 5)
end

function tests.test_a_probe_passes_what_its_body_passes()
  local s = stage.meadow()
  glass_wall(s)
  local ghost = s:mover(person { collides_with = NOT_GLASS }, { 1, 0, 0 })
  near(ghost:probe({ 0, 0, -1 }, 6), 6, 1e-9)
  stage.between(s:mover(person(), { -1, 0, 0 }):probe({ 0, 0, -1 }, 6), 2, 2.9)
end

function tests.test_a_plane_in_another_layer_does_not_limit_a_surface()
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 300, 1, 4 })
  s.world:add_plane { point = { 0, -5, 0 }, layers = GLASS }
  local ghost = s:mover(person { collides_with = NOT_GLASS }, { 0, 0, 0 })
  s.world:build_navigation { tuning = ghost }
  near(s.world:route(ghost, { 140, 0, 0 }).length, 140, 0.01)
end

function tests.test_wander_picks_no_spot_on_ground_that_it_would_fall_through()
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 14, 1, 14 })
  s.world:add_plane { layers = GLASS }
  local wanderer = s:mover(
    person { collides_with = NOT_GLASS, behaviours = { "wander" }, wander = { wait = 0 } },
    { 0, 0, 0 }
  )
  for _ = 1, 3600 do
    s:step()
    local goal = wanderer.steering.goal or wanderer.position
    stage.between(math.max(math.abs(goal.x), math.abs(goal.z)), 0, 7)
  end
  lu.assertTrue(s:count "arrive" > 5)
end

function tests.test_a_mask_cannot_be_scaled()
  local mover = stage.meadow():mover(person(), { 0, 0, 0 })
  lu.assertErrorMsgContains("cannot be scaled", mover.scale, mover, { collides_with = 0.5 })
end

function tests.test_a_reload_changes_the_mask_at_once_and_gives_every_digit_of_it()
  local folder <close> = files.folder { ["mouse.lua"] = "collides_with = 1" }
  local s = stage.meadow()
  glass_wall(s)
  local mover = s.world:add_mover { tuning = folder "mouse.lua" }
  folder("mouse.lua", "collides_with = 0x80000001")
  s.world:reload()
  lu.assertEquals(s.world:events()[1].message, "collides_with 1 -> 2147483649")
  lu.assertFalse(mover:sees { 0, 1, -6 })
  stage.between(mover:probe({ 0, 0, -1 }, 6), 2, 2.9)
end

function tests.test_bad_masks_are_refused()
  local world = lope.world()
  for _, mask in ipairs { -1, 1.5, 1 << 32, "all" } do
    lu.assertErrorMsgContains("layers", world.add_plane, world, { layers = mask })
    local options = { collides_with = mask }
    lu.assertErrorMsgContains(
      "collides_with",
      world.raycast,
      world,
      { 0, 1, 0 },
      { 0, 0, 0 },
      options
    )
    lu.assertErrorMsgContains("collides_with", world.add_mover, world, { tuning = options })
    lu.assertErrorMsgContains("collides_with", world.add_camera, world, options)
  end
  lu.assertEquals(world:stats().solids, 0)
end

return tests
