-- A saved game, restored after its level has been edited. test_patched_behaviours.lua has the edits
-- of scripts, and test_random_patches.lua crosses them all.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"
local snapshot = require "snapshot_reader"
local system = require "system"

local vec = lope.vec
local tests = {}

-- `build(world, patched)` makes either version. Returns the patched world, restored; the messages;
-- and what `build` returned for that world.
local function patched(build, play, level)
  local old = lope.world { level = level or "town" }
  local things = build(old, false)
  files.run(old, 1)
  if play then play(old, things) end
  local new = lope.world { level = "town" }
  things = build(new, true)
  return new, new:restore(old:save()), things, old
end

-- The same for a scene file, whose text has PATCHED in it.
local function patched_scene(text, play)
  local function world_of(is_patched)
    local body = text:gsub("PATCHED", tostring(is_patched))
    local folder <close> =
      files.folder { ["town.lua"] = "return function(world)\n" .. body .. "\nend" }
    local world = lope.world()
    world:run_scene(folder "town.lua")
    return world
  end
  local old, new = world_of(false), world_of(true)
  files.run(old, 1)
  play(old)
  return new, new:restore(old:save()), old
end

local function box(world, x, z, more)
  local def = { center = { x, 0.5, z }, size = { 1, 1, 1 } }
  for key, value in pairs(more or {}) do
    def[key] = value
  end
  return world:add_box(def)
end

local function names_of(events)
  local names = {}
  for index, event in ipairs(events) do
    names[index] = event.name
  end
  return names
end

-- The Lua source of a list of vecs.
local function listed(points)
  local texts = {}
  for index, point in ipairs(points) do
    texts[index] = "lope." .. point
  end
  return "{ " .. table.concat(texts, ", ") .. " }"
end

--- Levels, and exactness

local function yard(world, is_patched)
  world:add_plane()
  box(world, is_patched and 5.01 or 5, 5)
  world:add_mover { name = "hero" }
end

function tests.test_an_unchanged_level_gives_no_messages_and_the_same_hash()
  local new, messages, _, old = patched(function(world) yard(world, false) end, function(world)
    world:find("hero"):go_to { 9, 0, 0 }
    files.run(world, 30)
  end)
  lu.assertEquals({ messages, new:hash() }, { {}, old:hash() })
  lu.assertEquals(new:restore(old:save(), { exact = true }), {})
end

function tests.test_another_level_is_refused()
  files.refused(
    function() patched(yard, nil, "village") end,
    "another level",
    "'village'",
    "'town'"
  )
end

function tests.test_an_edit_is_refused_unless_both_worlds_name_the_level()
  for _, names in ipairs { {}, { old = "town" }, { new = "town" } } do
    local old, new = lope.world { level = names.old }, lope.world { level = names.new }
    yard(old, false)
    yard(new, true)
    local before = new:save()
    files.refused(function() new:restore(old:save()) end, "another scene", "the box at (5, 0.5, 5)")
    lu.assertTrue(new:save() == before)
  end
end

function tests.test_exact_names_the_first_difference_and_changes_nothing()
  local function retuned(world, is_patched)
    world:add_mover { name = "hero", tuning = { max_speed = is_patched and 4 or 3 } }
  end
  for build, cause in pairs {
    [yard] = "moved to (5.01, 0.5, 5)",
    [retuned] = "max_speed is now 4, not 3",
  } do
    local old, new = lope.world { level = "town" }, lope.world { level = "town" }
    build(old, false)
    build(new, true)
    files.run(old, 5)
    local before = new:save()
    files.refused(function() new:restore(old:save(), { exact = true }) end, cause)
    lu.assertTrue(new:save() == before)
    lu.assertEquals(#new:restore(old:save()), 1)
  end
  local world = files.world()
  local foreign = snapshot.from_another_build(world:save())
  files.refused(function() world:restore(foreign, { exact = true }) end, "another version of Lope")
end

function tests.test_an_inline_tuning_holds_even_without_a_name()
  local old, new = files.world(), files.world()
  old:add_mover({ tuning = { max_speed = 3, mass = 50 } }):set { mass = 60 }
  local mover = new:add_mover { tuning = { max_speed = 4, mass = 55 } }
  files.run(old, 1)
  lu.assertEquals(#new:restore(old:save()), 1)
  lu.assertEquals({ mover:get "max_speed", mover:get "mass" }, { 4, 60 })
  mover:unset "mass"
  lu.assertEquals(mover:get "mass", 55)
end

--- Solids

function tests.test_a_crate_that_play_removed_stays_removed_wherever_the_patch_lists_it()
  local new, messages, crates = patched(function(world, is_patched)
    local crates = {}
    for _, index in ipairs(is_patched and { 5, 4, 2, 3 } or { 1, 2, 3, 4 }) do
      crates[index] = box(world, 10 * index + (is_patched and index == 3 and 0.3 or 0), 0)
    end
    return crates
  end, function(_, crates) crates[3]:remove() end)
  lu.assertEquals(
    { crates[2].valid, crates[3].valid, crates[4].valid, crates[5].valid },
    { true, false, true, true }
  )
  lu.assertEquals(new:stats().solids, 3)
  lu.assertEquals(messages, {
    "the box at (10, 0.5, 0) is no longer in the scene",
    "the box at (30, 0.5, 0) was moved to (30.3, 0.5, 0)",
    "the box at (50, 0.5, 0) is new in the scene",
    "the scene adds its solids in another order",
  })
end

function tests.test_a_named_solid_is_followed_through_any_edit()
  local _, messages, gate = patched(function(world, is_patched)
    box(world, 0, 0)
    if is_patched then
      return world:add_sphere { name = "gate", center = { 90, 0, 0 }, radius = 2 }
    end
    return box(world, 9, 0, { name = "gate" })
  end, function(_, gate) gate:remove() end)
  lu.assertEquals(
    { gate.valid, messages },
    { false, { "solid 'gate' was moved to (90, 0, 0) and reshaped" } }
  )
end

function tests.test_a_platform_stays_where_play_took_it_or_else_follows_the_scene()
  local _, _, things = patched(function(world, is_patched)
    local x = is_patched and 1 or 0
    return {
      door = box(world, x, 0),
      crate = box(world, x, 9, { dynamic = true }),
      late = box(world, 0, 20, { dynamic = is_patched }),
    }
  end, function(world, things)
    things.door:move_to { 0, 3, 0 }
    files.run(world, 2)
  end)
  lu.assertEquals({ things.door.position, things.crate.position }, { vec(0, 3, 0), vec(1, 0.5, 9) })
  lu.assertTrue(things.crate.dynamic)
end

function tests.test_a_scene_file_that_makes_a_solid_dynamic_is_followed()
  local new, messages = patched_scene(
    "world:add_box { center = { 0, 0, 0 }, size = { 1, 1, 1 }, dynamic = PATCHED }",
    function() end
  )
  lu.assertTrue(new:raycast({ 0, 5, 0 }, { 0, 0, 0 }).solid.dynamic)
  lu.assertEquals(messages, { "the box at (0, 0, 0) was made dynamic" })
end

function tests.test_what_play_added_keeps_its_place_beside_a_newcomer_that_has_its_handle()
  local new, _, newcomer = patched(function(world, is_patched)
    world:add_plane()
    return is_patched
      and { box(world, 5, 0), world:add_mover { name = "guard", position = { 9, 0, 9 } } }
  end, function(world)
    box(world, -5, 0, { name = "loot" })
    world:add_mover { name = "pet", position = { -5, 1, 0 } }
    files.run(world, 10)
  end)
  local pet = new:find "pet"
  lu.assertEquals({ newcomer[1].position, newcomer[2].position }, { vec(5, 0.5, 0), vec(9, 0, 9) })
  lu.assertEquals({ new:movers(), pet.ground.name }, { { newcomer[2], pet }, "loot" })
  lu.assertEquals(files.run(new, 10), {})
end

--- Movers among edited solids

function tests.test_a_mover_that_is_now_inside_a_wall_is_eased_out()
  local new = patched(function(world, is_patched)
    world:add_plane()
    if is_patched then world:add_box { center = { 0.2, 2, 0 }, size = { 1, 4, 9 } } end
    world:add_mover { name = "hero" }
  end)
  local hero = new:find "hero"
  for _ = 1, 120 do
    local before = hero.position
    files.run(new, 1)
    lu.assertTrue(hero.position:distance(before) < 0.2)
  end
  files.near(hero.position, vec(-0.3 - hero:get "radius", 0, 0), 0.05)
end

function tests.test_a_mover_whose_ground_is_gone_falls()
  for _, moved in ipairs { false, true } do
    local new = patched(function(world, is_patched)
      world:add_plane { point = { 0, -5, 0 } }
      if moved or not is_patched then box(world, is_patched and 1.5 or 0, 0) end
      world:add_mover { name = "hero", position = { 0, 1, 0 } }
    end, function(world) files.run(world, 60) end)
    lu.assertEquals(names_of(files.run(new, 90)), { "leave_ground", "mode", "land", "mode" })
    files.near(new:find("hero").position, vec(0, -5, 0), 0.02)
  end
end

function tests.test_a_mover_is_put_on_top_of_ground_that_was_raised()
  local function terrain(kind, world, y)
    if kind == "field" then
      world:add_plane { point = { 0, -9, 0 } }
      return world:add_height_field {
        heights = { { y, y }, { y, y } },
        spacing = 40,
        position = { -20, 0, -20 },
      }
    end
    local corners = { { -20, y, -20 }, { 20, y, -20 }, { 0, y, 20 } }
    return world:add_mesh { vertices = corners, triangles = { { 1, 3, 2 } } }
  end
  for _, kind in ipairs { "mesh", "field" } do
    for _, height in ipairs { 0.3, 1.2, 6 } do
      local new = patched(function(world, is_patched)
        terrain(kind, world, is_patched and height or 0)
        world:add_mover { name = "hero" }
      end, function(world)
        world:find("hero"):go_to { 3, 0, 0 }
        files.run(world, 200)
      end)
      files.run(new, 60)
      files.near(new:find("hero").position, vec(3, height, 0), 0.3)
    end
  end
end

-- A square at each height.
local function sheets(...)
  local vertices, triangles = {}, {}
  for _, y in ipairs { ... } do
    local n = #vertices
    table.move({ { -9, y, -9 }, { 9, y, -9 }, { 9, y, 9 }, { -9, y, 9 } }, 1, 4, n + 1, vertices)
    table.move({ { n + 1, n + 3, n + 2 }, { n + 1, n + 4, n + 3 } }, 1, 2, n // 2 + 1, triangles)
  end
  return { name = "land", vertices = vertices, triangles = triangles }
end

local GROUNDS = {
  box = function(world, y) world:add_box { center = { 0, y - 0.1, 0 }, size = { 18, 0.2, 18 } } end,
  mesh = function(world, y) world:add_mesh(sheets(y)) end,
  ["a mesh with an underside"] = function(world, y) world:add_mesh(sheets(y, y - 0.5)) end,
  ["a mesh within the same bounds"] = function(world, y)
    local land = sheets(y)
    table.move({ { 9, -1, 0 }, { 9, 9, 0 }, { 9, 0, 1 } }, 1, 3, 5, land.vertices)
    land.triangles[3] = { 5, 6, 7 }
    world:add_mesh(land)
  end,
}

-- One mover in each mode, none of them at its start.
local MODES = { "walk", "nav_walk", "fly", "none", "jump" }

local function add_one_for_each_mode(world, y)
  for index, mode in ipairs(MODES) do
    world:add_mover { name = mode, position = { 2 * index - 6, y, 0 } }
  end
  world:build_navigation { range = 8 }
end

local function enter_modes(world)
  for _, mover in ipairs(world:movers()) do
    mover:teleport(mover.position + vec(0, mover.name == "fly" and 0.5 or 0, 2))
    if mover.name ~= "jump" then mover:set_mode(mover.name) end
  end
  files.run(world, 2)
  world:find("jump"):jump()
  files.run(world, 6)
end

local function check_all_are_on_top(world, height, label)
  files.run(world, 120)
  for index, mode in ipairs(MODES) do
    local mover = world:find(mode)
    local said = ("%s: %s is at %s"):format(label, mode, mover.position)
    lu.assertTrue(mover.position:distance { 2 * index - 6, height, 2 } < 0.1, said)
    -- A reload takes many ticks to build the surface again, and there is none up there until then.
    local walks = mode == "jump" or mode == "nav_walk" and label == "reloaded"
    lu.assertEquals(mover.mode, walks and "walk" or mode, said)
  end
end

function tests.test_raised_ground_takes_movers_up_in_every_mode()
  for kind, add_ground in pairs(GROUNDS) do
    for _, height in ipairs { 1.5, 3, 8 } do
      local new = patched(function(world, is_patched)
        world:add_plane { point = { 0, -20, 0 } }
        add_ground(world, is_patched and height or 0)
        add_one_for_each_mode(world, is_patched and height or 0)
      end, enter_modes)
      check_all_are_on_top(new, height, kind .. " raised by " .. height)
    end
  end
end

function tests.test_a_reload_that_raises_the_ground_takes_movers_up_in_every_mode()
  local folder <close>, world = files.folder { ["land.obj"] = files.floor(0, 9) }, lope.world()
  world:add_mesh { file = folder "land.obj" }
  add_one_for_each_mode(world, 0)
  files.run(world, 1)
  enter_modes(world)
  folder("land.obj", files.floor(3, 9))
  files.reloaded(world, 1)
  check_all_are_on_top(world, 3, "reloaded")
end

function tests.test_a_mover_keeps_to_its_own_storey()
  for label, case in pairs {
    ["both raised"] = { sheets(0, 4), sheets(3, 7), 4, 7 },
    ["the lower of two, raised"] = { sheets(0, 4), sheets(3, 7), 0, 3 },
    ["a storey added"] = { sheets(0, 4), sheets(0, 4, 12), 0, 0 },
    ["the floor taken from under a roof"] = { sheets(0, 4), sheets(4), 0, -20 },
  } do
    local new = patched(function(world, is_patched)
      world:add_plane { point = { 0, -20, 0 } }
      world:add_mesh(case[is_patched and 2 or 1])
      world:add_mover { name = "hero", position = { 0, case[3], 0 } }
    end)
    files.run(new, 180)
    lu.assertAlmostEquals(new:find("hero").position.y, case[4], 0.02, label)
  end
end

function tests.test_a_mover_is_put_on_a_higher_floor_that_has_replaced_its_own()
  local new = patched(function(world, is_patched)
    local y = is_patched and 4 or 0
    world:add_box { name = "floor " .. y, center = { 0, y - 0.1, 0 }, size = { 9, 0.2, 9 } }
    world:add_mover { name = "hero" }
  end)
  files.run(new, 60)
  files.near(new:find("hero").position, vec(0, 4, 0), 0.02)
end

function tests.test_a_rider_stays_aboard_its_lift()
  for _, case in ipairs { { 0.3, 0 }, { -0.3, 0 }, { 3, 0 }, { 0, 0 }, { 0, 0.6 } } do
    local rise, walk = table.unpack(case)
    local new, _, lift = patched(function(world, is_patched)
      local x = is_patched and 5 or 0
      world:add_mover { name = "rider", position = { x, 1, 0 } }
      return box(world, x, 0, { name = "lift", size = { 2, 1, 2 } })
    end, function(world, lift)
      world:find("rider"):teleport { 0, 1, walk }
      for tick = 1, 62 do
        lift:move_to { 0, 0.5 + rise * math.min(1, tick / 60), 0 }
        files.run(world, 1)
      end
    end)
    lu.assertEquals(files.run(new, 60), {})
    lu.assertEquals(lift.position, vec(rise == 0 and 5 or 0, 0.5 + rise, 0))
    files.near(new:find("rider").position - lift.position, vec(0, 0.5, walk), 0.02)
  end
end

function tests.test_a_ferry_that_is_made_larger_under_way_crushes_nobody()
  local function sail(world, ferry, from, to)
    for tick = from, to do
      ferry:move_to { tick / 15, 0, 0 }
      lu.assertEquals(files.run(world, 1, "crush"), {})
    end
  end
  for _, more in ipairs { 0.1, 0.4, 1 } do
    local new, _, ferry = patched(function(world, is_patched)
      local size = vec(4, 1, 4) + vec(0, 1, 1) * (is_patched and more or 0)
      world:add_plane { point = { 0, -0.6, 0 } }
      world:add_mover { name = "rider", position = { 0, size.y / 2, 0 } }
      world:add_mover { name = "bystander", position = { 4, -0.6, 2.4 } }
      return world:add_box { name = "ferry", center = { 0, 0, 0 }, size = size }
    end, function(world, ferry) sail(world, ferry, 1, 60) end)
    sail(new, ferry, 61, 120)
    files.near(new:find("rider").position - ferry.position, vec(0, (1 + more) / 2, 0), 0.02)
    lu.assertTrue(new:find("bystander").position.z > 2 + more / 2)
  end
end

function tests.test_a_mover_keeps_its_place_on_a_path_that_was_edited()
  local a, b, c, d = vec(12, 0, 0), vec(12, 0, 12), vec(0, 0, 12), vec(0, 0, 20)
  local far, nudge = vec(12, 0, -9), vec(0, 0, 0.01)
  -- Each is saved half way from b to c. The last list is the way that is then left.
  for label, case in pairs {
    ["the end nudged"] = { { a, b, c, d }, { a, b, c, d + nudge }, { c, d } },
    ["all nudged"] = { { a, b, c, d }, { a + nudge, b + nudge, c + nudge, d + nudge }, { c, d } },
    ["a point put first"] = { { a, b, c, d }, { far, a, b, c, d }, { c, d } },
    ["one put first, and the end nudged"] = {
      { a, b, c, d },
      { far, a, b, c, d + nudge },
      { c, d },
    },
    ["the next point removed"] = { { a, b, c, d }, { a, b, d }, { d } },
    ["the way back added"] = { { a, b, c }, { a, b, c, b, a }, { c, b, a } },
    ["the second lap"] = { { b, c, b, c, d }, { b, c, b, c, a }, { c, a }, laps = 2 },
  } do
    local new = patched_scene(
      ("world:add_plane() world:add_mover({ name = 'guard' }):follow(PATCHED and %s or %s)"):format(
        listed(case[2]),
        listed(case[1])
      ),
      function(world)
        local guard = world:find "guard"
        for _ = 1, case.laps or 1 do
          repeat
            files.run(world, 1)
          until guard.position:distance(b) < 2
          repeat
            files.run(world, 1)
          until guard.position.x < 6
        end
      end
    )
    local guard = new:find "guard"
    local from, left, walked = guard.position, 0, 0
    for _, point in ipairs(case[3]) do
      from, left = point, left + from:distance(point)
    end
    for _ = 1, 3600 do
      local before = guard.position
      files.run(new, guard.order and 1 or 0)
      walked = walked + guard.position:distance(before)
    end
    lu.assertAlmostEquals(walked, left, 3, label)
    files.near(guard.position, from, 0.3)
  end
end

function tests.test_a_route_is_planned_again_round_a_new_wall()
  local new = patched(function(world, is_patched)
    world:add_plane()
    if is_patched then world:add_box { center = { 0, 1, -8 }, size = { 10, 2, 1 } } end
    world:add_mover { name = "hero" }
    world:build_navigation { range = 18 }
  end, function(world)
    world:find("hero"):go_to { 0, 0, -12 }
    files.run(world, 30)
  end)
  lu.assertEquals(names_of(files.run(new, 400)), { "arrive" })
  files.near(new:find("hero").position, vec(0, 0, -12), 0.25)
end

function tests.test_a_chase_follows_its_quarry_to_another_handle_or_ends()
  for _, stays in ipairs { true, false } do
    local new = patched(function(world, is_patched)
      world:add_plane()
      if is_patched then world:add_mover { name = "decoy", position = { -30, 0, 0 } } end
      if stays or not is_patched then world:add_mover { name = "hare", position = { 12, 0, 0 } } end
      world:add_mover { name = "hound" }
    end, function(world)
      world:find("hound"):go_to(world:find "hare")
      world:find("hare"):send("boo", world:find "hound")
    end)
    local event = files.run(new, 300, stays and "arrive" or "blocked")[1]
    lu.assertEquals(
      { event.mover.name, event.reason },
      { "hound", not stays and "goal_removed" or nil }
    )
    lu.assertEquals(new:find("hound").position.x > 10, stays)
  end
end

--- Which mover is which

local function guards(places)
  return function(world, is_patched)
    local movers = {}
    world:add_plane()
    for index, place in ipairs(places[is_patched and 2 or 1]) do
      movers[index] =
        world:add_mover { position = { place[1], 0, 0 }, name = place.name, tuning = place.tuning }
    end
    return movers
  end
end

-- For each mover of the patched scene: the place in the old list of the one whose state it has.
local function heirs(places)
  local _, messages, movers = patched(guards(places), function(_, movers)
    for index, mover in ipairs(movers) do
      mover:teleport { 0, 0, 100 * index }
    end
  end)
  local found = {}
  for index, mover in ipairs(movers) do
    found[index] = mover.position.z // 100 | 0
  end
  return found, messages
end

function tests.test_unnamed_movers_are_known_by_what_and_where_they_are()
  local fast, slow = { max_speed = 9 }, { max_speed = 1 }
  for label, case in pairs {
    reordered = { { { 0 }, { 3 }, { 6 } }, { { 6 }, { 0 }, { 3 } }, { 3, 1, 2 } },
    ["one put first"] = { { { 0 }, { 3 } }, { { -3 }, { 0 }, { 3 } }, { 0, 1, 2 } },
    ["the first removed"] = { { { 0 }, { 1 }, { 2 } }, { { 1 }, { 2 } }, { 2, 3 } },
    ["all nudged"] = { { { 0 }, { 1 }, { 2 } }, { { 2.05 }, { 0.05 }, { 1.05 } }, { 3, 1, 2 } },
    ["all shifted half way"] = {
      { { 0 }, { 1 }, { 2 } },
      { { 0.6 }, { 1.6 }, { 2.6 } },
      { 0, 0, 0 },
    },
    ["one between two"] = { { { 0 }, { 2 } }, { { 1.1 } }, { 0 } },
    ["one replaced far off"] = { { { 0 }, { 3 } }, { { 0 }, { 9 } }, { 1, 0 } },
    ["the only one, moved"] = { { { 0 } }, { { 8 } }, { 1 } },
    ["the only one, far off"] = { { { 0 } }, { { 80 } }, { 0 } },
    ["a cart in its place"] = { { { 0 } }, { { 0, tuning = "cart" } }, { 0 } },
    ["a behaviour added"] = {
      { { 0 }, { 9 } },
      { { 9 }, { 0, tuning = { behaviours = { "turn_in_place" } } } },
      { 2, 1 },
    },
    retuned = { { { 0 }, { 1 } }, { { 1, tuning = fast }, { 0, tuning = fast } }, { 2, 1 } },
    ["two kinds change places"] = {
      { { 0, tuning = fast }, { 5, tuning = slow } },
      { { 5, tuning = fast }, { 0, tuning = slow } },
      { 1, 2 },
    },
    ["twins, and one fewer"] = { { { 0 }, { 0 }, { 0 } }, { { 0 }, { 0 } }, { 0, 0 } },
    ["renamed"] = {
      { { 0, name = "a" }, { 3, name = "b" } },
      { { 3, name = "b" }, { 0, name = "c" } },
      { 2, 1 },
    },
    ["names change places"] = {
      { { 0, name = "a" }, { 3, name = "b" } },
      { { 0, name = "b" }, { 3, name = "a" } },
      { 2, 1 },
    },
    ["another name nearby"] = { { { 0, name = "a" } }, { { 0.5, name = "b" } }, { 0 } },
    ["one name for all"] = {
      { { 0, name = "g" }, { 3, name = "g" } },
      { { 3, name = "g" }, { 50, name = "g" } },
      { 2, 0 },
    },
  } do
    local found, messages = heirs(case)
    lu.assertEquals(found, case[3], label)
    lu.assertTrue(#messages > 0, label)
  end
end

function tests.test_a_whole_level_that_is_nudged_is_matched()
  local _, messages, crates = patched(function(world, is_patched)
    local crates = {}
    for index = 1, 5000 do
      crates[index] = box(world, index % 70 * 1.5 + (is_patched and 0.1 or 0), index // 70 * 1.5)
    end
    return crates
  end, function(_, crates)
    for index = 1, 5000, 7 do
      crates[index]:remove()
    end
  end)
  lu.assertEquals(#messages, 5000)
  for index, crate in ipairs(crates) do
    lu.assertEquals(crate.valid, index % 7 ~= 1)
  end
end

function tests.test_a_start_that_is_moved_takes_along_only_a_mover_that_never_left_it()
  local new = patched(function(world, is_patched)
    world:add_plane()
    for index, name in ipairs { "idle", "walker", "looker" } do
      local position = { is_patched and 30 or 0, 0.5, 5 * index }
      local facing = { is_patched and -1 or 1, 0, 0 }
      world:add_mover { name = name, position = position, facing = facing }
    end
  end, function(world)
    world:find("walker"):go_to { 3, 0, 10 }
    world:find("looker"):face { 0, 0, 1 }
    files.run(world, 200)
  end)
  files.run(new, 60)
  for name, pose in pairs {
    idle = { vec(30, 0, 5), vec(-1, 0, 0) },
    walker = { vec(3, 0, 10), vec(1, 0, 0) },
    looker = { vec(30, 0, 15), vec(0, 0, 1) },
  } do
    files.near(new:find(name).position, pose[1], 0.25)
    files.near(new:find(name).frame.forward, pose[2], 0.01)
  end
end

function tests.test_a_newcomer_is_as_the_scene_made_it_even_in_a_world_that_has_been_played()
  local new, _, guard, old = patched(function(world, is_patched)
    world:add_plane()
    if not is_patched then return end
    local guard = world:add_mover { name = "guard", position = { 5, 0, 0 } }
    guard:set { max_speed = 2 }
    guard:go_to { 9, 0, 0 }
    return guard
  end)
  for round = 1, 3 do
    lu.assertEquals(
      { guard.position, guard:get "max_speed", guard.order },
      { vec(5, 0, 0), 2, "go_to" }
    )
    lu.assertEquals(#files.run(new, 200, "arrive"), 1)
    guard:set { max_speed = 7 }
    if round == 2 then guard:remove() end
    new:restore(old:save())
  end
end

function tests.test_the_messages_say_what_became_of_a_mover_or_a_platform()
  local _, messages = patched(function(world, is_patched)
    local x = is_patched and 5 or 0
    world:add_plane()
    world:add_mover { name = "hero", position = { x, 0, 9 } }
    return {
      box(world, x, 0, { name = "lift" }),
      world:add_gravity { kind = "sphere", name = "moon", center = { x, 90, 0 }, range = 1 },
    }
  end, function(world, things)
    things[1]:move_to { 0, 3, 0 }
    things[2]:move_to { 0, 80, 0 }
    files.run(world, 2)
  end)
  lu.assertEquals(messages, {
    "solid 'lift' was given a new start at (5, 0.5, 0), but stays where play left it",
    "gravity field 'moon' was given a new start at (5, 90, 0), but stays where play left it",
    "mover 'hero' was given a new start at (5, 0, 9)",
  })
end

function tests.test_a_shared_message_hides_no_name()
  local _, messages = patched(function(world, is_patched)
    for index = 1, 14 do
      local name, tuning = index > 2 and "n" .. index or nil, { max_speed = is_patched and 4 or 3 }
      world:add_mover { name = name, position = { index, 0, 0 }, tuning = tuning }
    end
  end)
  lu.assertTrue(#messages <= 4)
  for index = 3, 14 do
    files.contains(table.concat(messages), "'n" .. index .. "'")
  end
end

function tests.test_a_newcomer_with_the_name_of_a_mover_from_play_is_reported()
  local new, messages = patched(function(world, is_patched)
    if is_patched then world:add_mover { name = "dog" } end
  end, function(world)
    world:add_mover { name = "cat", position = { 9, 0, 0 } }
    world:add_mover { name = "dog", position = { 5, 0, 0 } }
  end)
  lu.assertEquals({ #new:movers(), #messages }, { 3, 2 })
  files.contains(messages[2], "mover 'dog'", "both")
end

--- Which camera is which

-- Each camera is a target's name and a distance. Play gives old camera n a height of n + 10.
local function camera_heirs(before, after, movers)
  local _, messages, cameras = patched(function(world, is_patched)
    local cameras = {}
    world:add_plane()
    for _, name in ipairs(is_patched and movers or { "hero", "horse" }) do
      world:add_mover { name = name, position = { 20 * #name, 0, 0 } }
    end
    for index, camera in ipairs(is_patched and after or before) do
      cameras[index] = world:add_camera { target = world:find(camera[1]), distance = camera[2] }
    end
    return cameras
  end, function(_, cameras)
    for index, camera in ipairs(cameras) do
      camera:set { height = index + 10 }
    end
  end)
  local found = {}
  for index, camera in ipairs(cameras) do
    lu.assertEquals({ camera.target.name, camera:get "distance" }, after[index])
    lu.assertTrue(camera.position:distance(camera.target.position) < 19)
    found[index] = math.max(0, camera:get "height" - 10)
  end
  lu.assertTrue(#messages > 0)
  return found
end

function tests.test_cameras_are_known_by_their_targets_and_settings()
  local hero, horse, close = { "hero", 4 }, { "horse", 4 }, { "hero", 1 }
  for label, case in pairs {
    swapped = { { hero, horse }, { horse, hero }, { 2, 1 } },
    ["swapped with their movers"] = {
      { hero, horse },
      { horse, hero },
      { 2, 1 },
      { "horse", "hero" },
    },
    ["the first deleted"] = { { hero, horse }, { horse }, { 2 } },
    ["one put first"] = { { hero, horse }, { close, hero, horse }, { 0, 1, 2 } },
    ["two on one mover"] = { { hero, close }, { close, hero }, { 2, 1 } },
    ["swapped and edited"] = { { hero, horse }, { { "horse", 7 }, close }, { 2, 1 } },
    ["another target"] = { { hero }, { horse }, { 1 } },
    ["another in every way"] = { { close }, { horse }, { 0 } },
  } do
    lu.assertEquals(camera_heirs(case[1], case[2], case[4]), case[3], label)
  end
end

function tests.test_a_camera_has_the_target_of_the_patch_unless_play_gave_it_one()
  for _, played in ipairs { false, true } do
    local new, messages = patched_scene(
      [[for index, name in ipairs { "hero", "horse", "hound" } do
          world:add_mover { name = name, position = { 9 * index, 0, 0 } }
        end
        world:add_camera { target = world:find(PATCHED and "horse" or "hero") }]],
      function(world)
        if played then world:cameras()[1]:set_target(world:find "hound") end
      end
    )
    lu.assertEquals(new:cameras()[1].target.name, played and "hound" or "horse")
    lu.assertEquals(
      messages,
      { "the camera of mover 'hero' was given another target by the scene" }
    )
  end
end

--- Values

local SETTER = [[
  world:add_plane()
  world:set_gravity { 0, PATCHED and -5 or -9, 0 }
  for index, name in ipairs { "kept", "changed" } do
    local mover = world:add_mover { name = name, position = { 0, 0, 10 * index } }
    mover:set { max_speed = PATCHED and 2 or 1, mass = not PATCHED and 70 or nil }
    mover:follow({ { 0, 0, 10 * index }, { PATCHED and -9 or 9, 0, 10 * index } }, { loop = true })
    if PATCHED then mover:constrain { 0, 0, 1 } end
    world:add_gravity { kind = "sphere", name = name, center = { 0, 900 * index, 0 },
      range = 5, strength = PATCHED and 3 or 2 }
  end
  world:add_camera { distance = PATCHED and 6 or 5, lag = PATCHED and 0.5 or 0.25 }
]]

function tests.test_what_a_scene_file_sets_follows_the_patch_unless_play_changed_it()
  local new = patched_scene(SETTER, function(world)
    local changed = world:find "changed"
    changed:set { max_speed = 3, mass = 71 }
    changed:go_to { 40, 0, 25 }
    changed:set_gravity { 0, -1, 0 }
    world:fields()[2]:set { strength = 7 }
    world:cameras()[1]:set { lag = 1 }
    files.run(world, 60)
  end)
  local kept, changed, camera = new:find "kept", new:find "changed", new:cameras()[1]
  lu.assertEquals(
    { kept:get "max_speed", kept:get "mass" },
    { 2, new:add_mover({ position = { 99, 0, 0 } }):get "mass" }
  )
  lu.assertEquals({ changed:get "max_speed", changed:get "mass" }, { 3, 71 })
  lu.assertEquals(
    { new:fields()[1].strength, new:fields()[2].strength, new.gravity.y },
    { 3, 7, -5 }
  )
  lu.assertEquals({ camera:get "distance", camera:get "lag" }, { 6, 1 })
  files.run(new, 240)
  lu.assertTrue(kept.position.x < -3 and changed.position.x > 10 and changed.position.z > 21)
end

function tests.test_a_patrol_turns_for_a_waypoint_that_was_moved()
  local a, b, c = { 10, 0, 0 }, { 10, 0.2, 12 }, { 0, 0, 15 }
  for label, case in pairs {
    moved = { { a, vec(3, 0, -9), c }, vec(3, 0, -9) },
    removed = { { a, c }, c },
    ["the end cut off"] = { { c }, c },
    ["one put first"] = { { c, a, b }, b },
    ["the host has ordered it"] = { { a, c }, { -9, 0, 0 }, true },
  } do
    local new = patched(function(world, is_patched)
      local patrol = { points = is_patched and case[1] or { a, b, c } }
      world:add_plane()
      world:add_mover { name = "guard", tuning = { behaviours = { "patrol" }, patrol = patrol } }
      world:build_navigation { range = 18 }
    end, function(world)
      files.wait_for(world, "arrive")
      files.run(world, 20)
      if case[3] then world:find("guard"):go_to(case[2]) end
    end)
    files.wait_for(new, "arrive")
    lu.assertTrue(new:find("guard").position:distance(case[2]) < 0.6, label)
  end
end

function tests.test_an_override_that_no_longer_fits_gives_way_to_the_edit()
  local _, messages, hero = patched(
    function(world, is_patched)
      return world:add_mover {
        name = "hero",
        tuning = { radius = is_patched and 0.8 or 0.3, crouch_height = 1.7 },
      }
    end,
    function(_, hero) hero:set { height = 1.2, crouch_height = 1, max_speed = 2 } end
  )
  lu.assertEquals(
    { hero:get "radius", hero:get "height" >= 1.6, hero:get "max_speed" },
    { 0.8, true, 2 }
  )
  files.contains(messages[1], "radius is now 0.8", "height is now")
end

function tests.test_a_herd_with_one_edit_has_one_message()
  local _, messages = patched(function(world, is_patched)
    for index = 1, 100 do
      world:add_mover { position = { index, 0, 0 }, tuning = { max_speed = is_patched and 4 or 3 } }
    end
  end)
  lu.assertEquals(
    messages,
    { "the mover (biped) at (1, 0, 0) and 99 more: max_speed is now 4, not 3" }
  )
end

function tests.test_a_mover_in_a_renamed_volume_does_not_enter_it_again()
  local new, messages, volumes = patched(function(world, is_patched)
    world:add_plane()
    local volumes = {}
    for _, index in ipairs(is_patched and { 3, 2, 1 } or { 1, 2 }) do
      local name = index == 1 and is_patched and "store" or ({ "shop", "town", "fog" })[index]
      volumes[index] =
        world:add_volume { name = name, center = { 0, 1, 0 }, size = { index, 4, index } }
    end
    world:add_mover {}
    return volumes
  end)
  files.contains(
    table.concat(messages, "\n"),
    "volume 'shop' was renamed, and is now volume 'store'"
  )
  local events = files.run(new, 5)
  lu.assertEquals({ #events, events[1].name, events[1].volume }, { 1, "enter", volumes[3] })
end

--- Without the exact part

local EXAMPLES = {
  "course/course",
  "gravity/hop",
  "meadow/meadow",
  "routes/floors",
  "routes/planet",
  "wolf/forest",
}

function tests.test_the_durable_part_alone_carries_the_examples_on()
  for _, name in ipairs(EXAMPLES) do
    local function start()
      local world = lope.world { seed = 3 }
      world:run_scene(("%s/examples/%s.lua"):format(system.root, name))
      return world
    end
    local world, other = start(), start()
    for _ = 1, 12 do
      files.run(world, 37)
      lu.assertEquals(
        other:restore(snapshot.from_another_build(world:save())),
        { "it was saved by another version of Lope" }
      )
      for tick = 0, 1 do
        for index, mover in ipairs(world:movers()) do
          local twin = other:movers()[index]
          lu.assertEquals({ twin.mode, twin.crouched }, { mover.mode, mover.crouched }, name)
          files.near(twin.position, mover.position, tick * 0.05)
          if tick == 0 then
            lu.assertEquals({ twin.velocity, twin.order }, { mover.velocity, mover.order }, name)
          end
        end
        files.run(world, 1)
        lu.assertEquals(files.run(other, 1, "error"), {})
      end
    end
  end
end

--- Size

function tests.test_a_save_is_the_size_that_it_was_after_a_thousand_of_everything()
  for _, at_once in ipairs { 1, 1000 } do
    local world = files.world()
    world:add_mover {}
    files.run(world, 64)
    local size = #world:save()
    for _ = 1, 1000 // at_once do
      local things = {}
      for index = 1, at_once do
        local place = { 50 + 2 * index, 0, 0 }
        things[#things + 1] = box(world, 2 * index, 50)
        things[#things + 1] = world:add_mover { position = place }
        things[#things + 1] = world:add_volume { center = place, size = { 1, 1, 1 } }
        things[#things + 1] = world:add_gravity { kind = "sphere", center = place, range = 0.1 }
      end
      files.run(world, 1)
      for _, thing in ipairs(things) do
        thing:remove()
      end
    end
    files.run(world, 64)
    -- The rounding error of the clock is sometimes zero, and then takes no bytes.
    lu.assertAlmostEquals(#world:save(), size, 8)
  end
end

function tests.test_one_survivor_of_many_keeps_its_handle()
  local world, crates = files.world(), {}
  files.run(world, 1)
  for index = 1, 40000 do
    crates[index] = world:add_volume { center = { index, 0, 0 }, size = { 1, 1, 1 } }
  end
  for index = 39999, 1, -1 do
    crates[index]:remove()
  end
  local saved, other = world:save(), files.world()
  other:restore(saved, { exact = true })
  lu.assertEquals({ other:hash(), other:volumes()[1].center.x }, { world:hash(), 40000 })
  lu.assertTrue(#saved < 1200)
end

return tests
