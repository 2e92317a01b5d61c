-- A surface's life: built, saved, loaded, repaired and rebuilt, and true to the mover throughout.

local lu = require "luaunit"
local archive = require "archive"
local files = require "files"
local ground = require "ground"
local stage = require "stage"
local surface_file = require "surface_file"
local system = require "system"

local between, near, person, horse, refused =
  stage.between, stage.near, stage.person, stage.horse, files.refused
local tests = {}

-- Written once from `yard`, for person() from START. It must never be written again.
local KEPT = system.root .. "/tests/kept/format-1.surface"

-- How many random cases to try, for a longer search than the usual one.
local SEEDS = tonumber(os.getenv "LOPE_SEEDS" or "")

local START, GOAL = { -3, 0, 2.5 }, { -3, 0, -2.5 }

-- 9 m by 7. A wall runs along z = 0 from the west edge to x = 1.
local function yard(s)
  s = s or stage.new()
  s:box({ 0, -0.5, 0 }, { 9, 1, 7 })
  s:box({ -2, 1.5, 0 }, { 6, 3, 0.4 })
  return s
end

local function build(s, tuning, options)
  local usual = { tuning = tuning or person(), from = s:at(START) }
  return s.world:build_navigation(stage.with(usual, options))
end

-- The wall's end is 4 m east of both points and 2.3 m nearer the middle, and 0.4 m thick.
local function goes_round_the_wall(s)
  local taut = 2 * math.sqrt(4 ^ 2 + 2.3 ^ 2) + 0.4
  local path = assert(s.world:route(s:at(START), s:at(GOAL), person()))
  between(path.length, taut, taut + 3, "the route")
end

local function walks(s, tuning, from, to)
  local mover, arrivals = s:mover(tuning, from), s:count "arrive"
  mover:go_to(s:at(to))
  s:finish(mover, 60)
  local blocked = s.log.blocked and s.log.blocked[#s.log.blocked].reason
  lu.assertEquals(s:count "arrive", arrivals + 1, ("%s at %s"):format(blocked, s:feet(mover)))
  between(s:feet(mover):distance(to), 0, mover:get "arrive_radius" + 0.5, "the way left")
  mover:remove()
end

local function settle(s, surface)
  s:step()
  lu.assertTrue(s:run(30, function() return not surface.repairing end))
end

local function facts(surface)
  return { surface.node_count, surface.island_count, surface.spacing, surface.range, surface.snap }
end

-- Every route between some points of the yard, to the last bit.
local function routes(s, tuning)
  local points, found = { START, GOAL, { 3.5, 0, 0.3 }, { 0.2, 0, 1.4 }, { 2, 0, -2.7 } }, {}
  for _, from in ipairs(points) do
    for _, to in ipairs(points) do
      local path, reason = s.world:route(s:at(from), s:at(to), tuning)
      found[#found + 1] = path and ("%a"):format(path.length) or reason
    end
  end
  return found
end

-- ---- Saving and loading ----

function tests.test_from_movers_adds_their_islands_and_passes_over_one_in_the_air()
  local s = yard()
  s:box({ 30, -0.5, 0 }, { 6, 1, 6 })
  s.world:add_mover { position = s:at { 30, 0, 0 } }
  s.world:add_mover { position = s:at { 60, 0, 0 } }
  for _, from_movers in ipairs { false, true } do
    build(s, person(), { from_movers = from_movers })
    goes_round_the_wall(s)
    local path = s.world:route(s:at { 29, 0, 0 }, s:at { 31, 0, 0 }, person())
    lu.assertEquals(path ~= nil, from_movers)
  end
end

function tests.test_a_loaded_surface_gives_the_same_routes_and_the_same_bytes()
  for _, tuning in ipairs { person(), horse() } do
    stage.everywhere(function(s)
      local built = build(yard(s), tuning, { range = 50, snap = 2 })
      local bytes, other = built:save(), yard(stage.new(60, s.place))
      local loaded = other.world:load_navigation(bytes)
      lu.assertEquals({ facts(loaded), loaded.surveyed }, { facts(built), 0 })
      lu.assertEquals(routes(other, tuning), routes(s, tuning))
      lu.assertTrue(loaded:save() == bytes)
      walks(other, tuning, START, GOAL)
    end)
  end
end

function tests.test_saving_finishes_a_repair_and_a_loaded_surface_goes_on_repairing()
  local s, other = yard(), yard()
  local built = build(s)
  s:box({ 3, 1.5, 0 }, { 4, 3, 1 })
  local door = other:box({ 3, 1.5, 0 }, { 4, 3, 1 })
  lu.assertTrue(built.repairing)
  local bytes = built:save()
  local loaded = other.world:load_navigation(bytes)
  lu.assertEquals({ built.repairing, loaded.island_count }, { false, 2 })
  lu.assertEquals(#surface_file.regions(surface_file.read(bytes)), built.node_count)
  lu.assertEquals(routes(other, person()), routes(s, person()))
  lu.assertTrue(loaded:save() == bytes)
  door:remove()
  goes_round_the_wall(other)
end

function tests.test_a_repair_in_small_pieces_ends_the_same_even_if_each_is_rolled_back()
  local function repair(budget, tuning)
    local world = files.world { route_budget = budget }
    world:add_box { center = { 0, -0.5, 0 }, size = { 7, 1, 5 } }
    local built = world:build_navigation { tuning = tuning, from = { -3, 0, 0 } }
    world:add_box { center = { 1, 0.1, 0 }, size = { 2, 0.2, 2 } }
    world:add_box { center = { 1, 1, 0 }, size = { 0.5, 2, 3 } }
    local ticks = 0
    while built.repairing do
      local snapshot = budget < 100 and ticks % 7 == 0 and world:save()
      world:step(files.TICK)
      if snapshot then
        local hash = world:hash()
        world:restore(snapshot)
        world:step(files.TICK)
        lu.assertEquals(world:hash(), hash)
      end
      ticks = ticks + 1
    end
    return built:save()
  end
  for _, tuning in ipairs { person(), horse() } do
    local whole, slow = repair(1e9, tuning), repair(20, tuning)
    lu.assertTrue(slow == whole)
  end
end

function tests.test_a_surface_that_has_lost_all_its_ground_is_saved_and_grows_again()
  local s = stage.new()
  local floor = s:box({ 0, -0.5, 0 }, { 9, 1, 7 })
  local built = build(s)
  floor:remove()
  local loaded = s.world:load_navigation(built:save())
  lu.assertEquals({ built.valid, loaded.node_count }, { false, 0 })
  lu.assertEquals({ s.world:route(START, GOAL, person()) }, { nil, "start_off_surface" })
  goes_round_the_wall(yard(s))
end

function tests.test_the_kept_file_of_format_1_opens_and_routes()
  local s = yard()
  local surface = s.world:load_navigation { file = KEPT }
  lu.assertEquals({ archive.read(system.read(KEPT)).version, surface.island_count }, { 1, 1 })
  lu.assertTrue(ground.corners(surface) == ground.corners(build(yard())))
  goes_round_the_wall(s)
  walks(s, person(), START, GOAL)
end

function tests.test_the_kept_file_has_its_own_wall_in_a_world_that_lacks_the_level()
  for _, s in ipairs { stage.new(), stage.meadow() } do
    local surface = s.world:load_navigation { file = KEPT }
    lu.assertEquals(surface.island_count, 1)
    goes_round_the_wall(s)
    for _, node in ipairs(archive.read(system.read(KEPT)).nodes) do
      between(surface:nearest(node.feet):distance(node.feet), 0, 0.4 / 2, "a node's distance")
    end
    between(ground.area(surface), 7 * 5, 9 * 7 - 6 * 0.4, "the area")
  end
end

function tests.test_a_file_is_found_beside_the_script_and_named_in_its_errors()
  local folder <close> = files.folder {
    ["level/yard.surface"] = system.read(KEPT),
    ["level/cut.surface"] = system.read(KEPT):sub(1, 999),
    ["level/scene.lua"] = "return function(w) w:load_navigation { file = 'yard.surface' } end",
  }
  local s = yard()
  s.world:run_scene(folder "level/scene.lua")
  goes_round_the_wall(s)
  for name, cause in pairs { ["level/cut.surface"] = "cut short", none = "No such file" } do
    refused(function() s.world:load_navigation { file = folder(name) } end, name, cause)
  end
  refused(function() s.world:load_navigation(KEPT) end, "{ file = ... }")
end

-- ---- Damage ----

-- Gives `try` a function that requires a refusal. Through it all the world keeps its surface.
local function refusing(try)
  local s = yard()
  local surface = build(s)
  local before = surface:save()
  try(function(bytes, cause)
    refused(function() s.world:load_navigation(bytes) end, cause)
  end)
  lu.assertEquals(s.world:surfaces(), { surface })
  lu.assertTrue(surface:save() == before)
  goes_round_the_wall(s)
end

local function changed(change)
  local saved = archive.read(system.read(KEPT))
  change(saved, saved.nodes[40])
  return archive.write(saved)
end

function tests.test_a_broken_seal_is_refused()
  local bytes = system.read(KEPT)
  refusing(function(refuse)
    refuse("", "not a saved surface")
    refuse(changed(function(it) it.magic = "LOPESURG" end), "not a saved surface")
    refuse(changed(function(it) it.version = 3 end), "has format 3, but this Lope reads up to 2")
    refuse(changed(function(it) it.version = 0 end), "has format 0")
    refuse("\xef\xbb\xbf" .. bytes, "not a saved surface")
    refuse(bytes .. "\n", "checksum is wrong")
    refuse(bytes:gsub("\n", "\r\n"), "checksum is wrong")
    for at = 17, #bytes, 61 do
      local flipped = string.char(bytes:byte(at) ~ 1 << at % 8)
      refuse(bytes:sub(1, at - 1) .. flipped .. bytes:sub(at + 1), "checksum is wrong")
      refuse(bytes:sub(1, at - 1), "cut short")
    end
  end)
end

function tests.test_a_wrong_length_under_a_right_checksum_is_refused()
  local body = system.read(KEPT):sub(1, -5)
  refusing(function(refuse)
    for size = 12, 300 do
      refuse(archive.seal(body:sub(1, size)), "it ends too soon")
    end
    for short = 1, 100, 3 do
      refuse(archive.seal(body:sub(1, -1 - short)), "it ends too soon")
    end
    refuse(archive.seal(body .. "\0"), "it goes on past its end")
    refuse(changed(function(it) it.seed_count = 0xffffffff end), "it ends too soon")
    refuse(changed(function(it) it.node_count = 0xffffffff end), "more nodes than its limit")
    refuse(
      changed(function(it)
        it.node_count, it.max_nodes = 1e8, 1e8
      end),
      "it ends too soon"
    )
  end)
end

local NAN, HUGE = 0 / 0, math.huge

-- What to set, and to which values; "node" is one in the middle of the file.
local WRONG = {
  { "its body is out of range", "radius", 0, -1, NAN, HUGE, 1e-300 },
  { "its body is out of range", "height", NAN, 1e6 },
  { "its body is out of range", "length", NAN, -1 },
  { "its body is out of range", "step_height", NAN, 1e9 },
  { "its body is out of range", "max_slope", NAN, 90 },
  { "its body is too flat", "height", 0.5 },
  { "a limit is wrong", "range", 0, -1, NAN },
  { "a limit is wrong", "snap", -1, NAN, HUGE, 1001 },
  { "a limit is wrong", "max_nodes", 0, 0xffffffff },
  { "more nodes than its limit", "max_nodes", 10 },
  { "no starting point", "seeds", {} },
  { "a starting point is wrong", "seeds", { { NAN, 0, 0 } }, { START, { 0, 1e10, 0 } } },
  { "a node is wrong", "node.feet", { 0, NAN, 0 }, { HUGE, 0, 0 }, { 0, 0, -2e9 } },
  { "a node is wrong", "node.up", { 0, 0, 0 }, { 0, 2, 0 }, { NAN, 1, 0 } },
  { "a node is wrong", "node.east", { 0, 0, 0 }, { 0, 1, 0 }, { 1, 0, NAN } },
  { "a node is wrong", "node.shift", { 9, 0, 0 }, { NAN, 0, 0 } },
  { "a node is wrong", "node.fits", 0, 4096 },
  { "a node is wrong", "node.links", { 1, 2, 3, 4, 5, 6, 7, 8, 9 } },
  { "a link is wrong", "node.feet", { 1000, 0, 0 }, { 0, -1e9, 0 } },
  { "a link is wrong", "node.links", {} },
}

function tests.test_nonsense_under_a_right_checksum_is_refused()
  refusing(function(refuse)
    for _, case in ipairs(WRONG) do
      local of_node = case[2]:match "^node%.(.*)"
      for index = 3, #case do
        local function set(it, node) (of_node and node or it)[of_node or case[2]] = case[index] end
        refuse(changed(set), case[1])
      end
    end
  end)
end

function tests.test_a_link_to_nothing_to_itself_twice_or_one_way_is_refused()
  local saved = archive.read(system.read(KEPT))
  local neighbour = saved.nodes[40].links[1]
  refusing(function(refuse)
    for _, link in ipairs { 0, #saved.nodes + 1, 0xffffffff, 40, neighbour, #saved.nodes } do
      refuse(changed(function(_, node) table.insert(node.links, link) end), "a link is wrong")
    end
  end)
end

function tests.test_a_heap_of_nodes_is_refused()
  local heap = changed(function(it, node)
    node.links, it.nodes = {}, {}
    for index = 1, 2049 do
      it.nodes[index] = node
    end
  end)
  refusing(function(refuse) refuse(heap, "too close together") end)
end

function tests.test_lone_nodes_at_the_ends_of_space_do_no_harm()
  local s = yard()
  local surface = s.world:load_navigation(changed(function(it, node)
    for _, far in ipairs { { 1e9, 1e9, 1e9 }, { -1e9, -1e9, -1e9 } } do
      table.insert(it.nodes, stage.with(node, { feet = far, links = {} }))
    end
  end))
  lu.assertEquals(surface.island_count, 1)
  s:plane({ 0, -50, 0 }, { 0, 1, 0 }) -- a plane puts all of space in doubt
  goes_round_the_wall(s)
end

local function random_numbers(seed)
  return function(low, high)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return low + (high - low) * ((seed >> 11) / 2 ^ 53)
  end
end

local function pick(random, list) return list[math.floor(random(1, #list + 1))] end

local TWISTS = {
  function(node, other) node.feet = other.feet end,
  function(node, _, random) node.feet = { node.feet[1], random(-4, 4), node.feet[3] } end,
  function(node, _, random) node.feet = { random(-2, 2), 0, random(-2, 2) } end,
  function(node)
    node.up, node.east = { 0, -1, 0 }, { 1, 0, 0 }
  end,
  function(node)
    node.up, node.east = { 1, 0, 0 }, { 0, 1, 0 }
  end,
  function(node, _, random) node.shift = { random(-0.8, 0.8), 0, random(-0.8, 0.8) } end,
  function(node, _, random) node.fits = math.floor(random(1, 4096)) end,
}

-- No reader can tell these from another level's surface. They must mislead, and no more.
function tests.test_a_twisted_surface_that_passes_can_be_routed_walked_and_repaired()
  for seed = 1, SEEDS or 30 do
    local random, s = random_numbers(seed), yard()
    local surface = s.world:load_navigation(changed(function(it)
      for _ = 1, 1 + seed % 30 * 4 do
        local node = pick(random, it.nodes)
        pick(random, TWISTS)(node, it.nodes[node.links[1]], random)
      end
    end))
    for _, result in ipairs(routes(s, person())) do
      if result:find "^0x" or result:find "nan" or result:find "inf" then
        between(tonumber(result) or NAN, 0, 1000, "a route with seed " .. seed)
      end
    end
    local mover = s:mover(person(), START)
    mover:go_to(GOAL)
    s:run(1)
    s:box({ 3, 1, 1 }, { 1, 2, 1 })
    settle(s, surface)
    between(mover.position:length(), 0, 30, "the mover's distance with seed " .. seed)
  end
end

-- ---- Building and repairing ----

function tests.test_a_build_past_its_limit_stops_and_leaves_the_world_as_it_was()
  local s = yard()
  refused(function() build(s, person(), { max_nodes = 1 }) end, "limit of 1 nodes", "max_nodes")
  lu.assertEquals(s.world:surfaces(), {})
  local surface = build(s)
  local bytes, count = surface:save(), surface.node_count
  refused(function() build(s, person(), { max_nodes = count - 1 }) end, "passes its limit")
  lu.assertEquals(s.world:surfaces(), { surface })
  lu.assertTrue(surface:save() == bytes)
  goes_round_the_wall(s)
  lu.assertEquals(build(s, person(), { max_nodes = count }).node_count, count)
end

function tests.test_an_endless_plane_is_refused_after_a_few_tiles_unless_walls_close_it_in()
  for _, options in ipairs { { range = 1e6 }, { tuning = { radius = 0.01 } } } do
    local s = stage.meadow()
    refused(function() build(s, person(), options) end, "limit of 1000000 nodes", "smaller range")
    between(s.world:stats().navigation_steps, 1, 1e6, "the steps") -- the limit takes 100 million
  end
  local s = stage.meadow()
  for side = -1, 1, 2 do
    s:box({ 9 * side, 1, 0 }, { 1, 2, 20 })
    s:box({ 0, 1, 9 * side }, { 20, 2, 1 })
  end
  near(ground.area(build(s, person(), { range = 1e6 })) / (17 - 0.8) ^ 2, 1, 0.03, "the pen")
end

function tests.test_the_smallest_range_still_has_the_seed()
  between(build(stage.meadow(), person(), { range = 0.001 }):nearest(START):distance(START), 0, 0.4)
end

function tests.test_a_change_of_solids_has_only_that_part_surveyed()
  local s = stage.meadow()
  local surface = build(s, person(), { range = 60 })
  local whole, steps = ground.area(surface), s.world:stats().navigation_steps
  near(whole / (math.pi * 60 ^ 2), 1, 0.02, "the share of the disc")
  local function repaired_by(change)
    local before, surveyed = s.world:stats().navigation_steps, surface.surveyed
    change()
    between(surface.tiles_left, 1, 4, "the tiles in doubt") -- a box can be on a corner of four
    settle(s, surface)
    lu.assertTrue(surface.surveyed > surveyed)
    between(s.world:stats().navigation_steps - before, 1, steps / 10, "the steps")
    return s.world:route({ 10, 0, 4 }, { 10, 0, -4 }, person()).length
  end
  local box
  local round = repaired_by(function() box = s:box({ 10, 1, 0 }, { 2, 2, 2 }) end)
  between(round, 2 * math.sqrt(3 ^ 2 + 1) + 2, 10.5, "the way round")
  between(whole - ground.area(surface), 2.7 ^ 2, 3.5 ^ 2, "the ground that the box takes")
  near(repaired_by(function() box:remove() end), 8, 0.01, "the way across")
end

function tests.test_a_bridge_opens_the_way_to_ground_that_was_never_surveyed()
  stage.everywhere(function(s)
    s:box({ 0, -0.5, 4 }, { 9, 1, 5 })
    s:box({ 0, -0.5, -10 }, { 9, 1, 5 })
    local surface, far = build(s), { -3, 0, -11 }
    local function why() return select(2, s.world:route(s:at(START), s:at(far), person())) end
    local one_bank = ground.area(surface)
    lu.assertEquals(why(), "unreachable")
    local bridge = s:box({ 3, -0.5, -3 }, { 2, 1, 9 })
    walks(s, person(), START, far)
    between(ground.area(surface) / one_bank, 2, 3, "two banks and a bridge")
    bridge:remove()
    lu.assertEquals(
      { why(), surface.island_count, ground.area(surface) },
      { "unreachable", 1, one_bank }
    )
  end)
end

function tests.test_it_follows_a_mesh_that_is_reloaded()
  local wall = "v -5 0 0\nv 1 0 0\nv 1 3 0\nv -5 3 0\nf 5 6 7 8\n"
  local folder <close> = files.folder { ["level.obj"] = files.floor(0, 5) }
  local s = stage.new()
  s.world:add_mesh { file = folder "level.obj" }
  local surface = build(s)
  local function route_after(text)
    folder("level.obj", text)
    files.reloaded(s.world, 1)
    return assert(s.world:route(START, GOAL, person()))
  end
  local taut = 2 * math.sqrt(4 ^ 2 + 2.5 ^ 2)
  between(route_after(files.floor(0, 5) .. wall).length, taut, taut + 3)
  walks(s, person(), START, GOAL)
  local path = route_after(files.floor(-1, 6)) -- no node is left to spread from
  near(path.length, 5, 0.01)
  near(path:at(2).y, -1, 0.05, "the route's height")
  near(ground.area(surface) / 12 ^ 2, 1, 0.15, "the share of the floor")
end

-- A door 1.2 m wide straight ahead, and one of 4 m whose near post is 11 m to the east of it.
local function two_doors()
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 24, 1, 12 })
  s:box({ -8.3, 1.5, 0 }, { 9.4, 3, 0.4 })
  s:box({ 2.8, 1.5, 0 }, { 10.4, 3, 0.4 })
  return s
end

local function door_taken(s, body)
  local length = assert(s.world:route(START, GOAL, body)).length
  if length < 6 then return "narrow" end
  between(length, 2 * 11, 32, "the way by the wide door")
  return "wide"
end

function tests.test_two_kinds_of_body_get_two_surfaces()
  local s = two_doors()
  local thin, twin = s:mover(person(), START), s:mover(person { max_speed = 1 }, { 3, 0, 3 })
  local stout = s:mover(person { radius = 0.8 }, { -8, 0, 3 })
  local first = s.world:build_navigation()
  local surfaces = s.world:surfaces()
  lu.assertEquals({ #surfaces, surfaces[1] }, { 2, first })
  near(surfaces[1].spacing, 0.4, 1e-12)
  near(surfaces[2].spacing, 0.8, 1e-12)
  lu.assertEquals({ door_taken(s, twin), door_taken(s, stout) }, { "narrow", "wide" })
  local again = build(s, thin)
  lu.assertEquals({ first.valid, s.world:surfaces() }, { false, { surfaces[2], again } })
  again:remove()
  lu.assertEquals(door_taken(s, thin), "wide") -- a larger body's surface serves
  lu.assertEquals({ s.world:route(START, GOAL, person { radius = 0.9 }) }, { nil, "no_surface" })
end

function tests.test_a_body_that_is_retuned_has_its_surface_rebuilt_under_the_same_handle()
  local folder <close> = files.folder { ["body.lua"] = "radius = 0.4" }
  local s = two_doors()
  local mover = s:mover(folder "body.lua", START)
  s:mover(folder "body.lua", { 3, 0, 4 })
  local surface = build(s, mover, { range = 40, snap = 2 })
  for _, case in ipairs { { 0.8, "wide" }, { 0.25, "narrow" } } do
    folder("body.lua", "radius = " .. case[1])
    files.reloaded(s.world, 1)
    lu.assertEquals({ s.world:surfaces(), surface.range, surface.snap }, { { surface }, 40, 2 })
    near(surface.spacing, case[1], 1e-12)
    lu.assertEquals(door_taken(s, mover), case[2])
  end
end

function tests.test_a_body_that_outgrows_anothers_surface_gets_its_own()
  local folder <close> = files.folder { ["body.lua"] = "radius = 0.3" }
  local s = two_doors()
  local mover = s:mover(folder "body.lua", START)
  local lent = s.world:build_navigation { tuning = "biped", range = 40 }
  folder("body.lua", "radius = 0.32")
  lu.assertEquals(s.world:reload(), 1)
  lu.assertEquals(s.world:surfaces(), { lent })
  folder("body.lua", "radius = 0.8")
  lu.assertEquals(s.world:reload(), 1)
  lu.assertEquals(#s.world:surfaces(), 2)
  near(lent.spacing, 0.35, 1e-12)
  lu.assertEquals(door_taken(s, mover), "wide")
end

function tests.test_a_retuned_body_leaves_the_old_surface_to_those_who_still_need_it()
  local folder <close> = files.folder { ["body.lua"] = "radius = 0.4" }
  local s = two_doors()
  local mover, other = s:mover(folder "body.lua", START), s:mover({ radius = 0.4 }, { 3, 0, 4 })
  local surface = build(s, mover)
  folder("body.lua", "radius = 0.8")
  files.reloaded(s.world, 1)
  lu.assertEquals(#s.world:surfaces(), 2)
  near(surface.spacing, 0.4, 1e-12)
  lu.assertEquals({ door_taken(s, other), door_taken(s, mover) }, { "narrow", "wide" })
end

function tests.test_a_radius_that_would_pass_the_limit_is_refused_with_its_whole_file()
  local folder <close> = files.folder { ["body.lua"] = "radius = 0.8 max_speed = 3" }
  local s = two_doors()
  local mover, twin = s:mover(folder "body.lua", START), s:mover(folder "body.lua", { 3, 0, 4 })
  local surface = build(s, mover, { max_nodes = 500 })
  folder("body.lua", "radius = 0.02 max_speed = 5") -- 700 tiles of 0.64 m
  files.refusal(s.world, "body.lua", "limit of 500 nodes")
  lu.assertEquals({ files.run(s.world, 2, "error"), s.world:surfaces() }, { {}, { surface } })
  lu.assertEquals({ mover:get "radius", twin:get "radius", twin:get "max_speed" }, { 0.8, 0.8, 3 })
  lu.assertEquals({ door_taken(s, mover), surface.repairing }, { "wide", false })
end

return tests
