-- Levels that are read while an exporter is still writing them.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"
local system = require "system"

local run, near, vec = files.run, files.near, lope.vec
local tests = {}

local function quad(...)
  local lines = {}
  for index, corner in ipairs { ... } do
    lines[index] = ("v %.4f %.4f %.4f\n"):format(corner[1], corner[2], corner[3])
  end
  return table.concat(lines) .. "f -4 -3 -2 -1\n"
end

local function tile(x0, z0, x1, z1, y)
  return quad({ x0, y, z0 }, { x1, y, z0 }, { x1, y, z1 }, { x0, y, z1 })
end

local WEST, BRIDGE, EAST = tile(-12, -3, -4, 3, 0), tile(-4, -3, 4, 3, 0), tile(4, -3, 12, 3, 0)
local BANKS, VALLEY, ROOF = WEST .. EAST, tile(-30, -30, 30, 30, -6), tile(-12, -3, 12, 3, 5)

-- A world with a mover at `x`. `stage.save` writes the level anew, reloads it and lets time pass.
local function stage(text, x, options)
  local folder = files.folder { ["level.obj"] = text }
  local world = lope.world(options)
  local s = { world = world, path = folder "level.obj" }
  s.mesh = world:add_mesh { file = s.path }
  s.mover = world:add_mover { position = { x, 0, 0 } }
  function s.save(new_text, ticks)
    system.write(s.path, new_text)
    world:reload()
    return run(world, ticks)
  end
  run(world, 5)
  return setmetatable(s, { __close = function() local _ <close> = folder end })
end

local function stands_at(mover, position, margin)
  near(mover.position, position, margin or 0.02)
  lu.assertTrue(mover.grounded)
end

-- Steps a watching world for long enough that it has had several looks at a settled file.
local function watch(world)
  for _ = 1, 4 do
    system.output { "sleep", "0.06" }
    run(world, 15)
  end
end

function tests.test_the_watcher_waits_for_a_file_that_is_held_open()
  lu.skipIf(not system.output({ "uname" }):find "Linux", "needs Linux")
  local s <close> = stage(BANKS .. BRIDGE, 0, { watch = true })
  local file = assert(io.open(s.path, "w"))
  file:write(BANKS):flush()
  watch(s.world)
  stands_at(s.mover, { 0, 0, 0 })
  file:write(BRIDGE, ROOF):close()
  lu.assertEquals(files.wait_for(s.world, "reload").message, "triangle_count 6 -> 8")
end

function tests.test_the_watcher_loses_no_mover_to_an_exporter_that_closes_and_appends()
  local s <close> = stage(BANKS .. BRIDGE, 0, { watch = true })
  system.write(s.path, BANKS)
  files.wait_for(s.world, "reload")
  run(s.world, 60 * 60)
  lu.assertTrue(s.mover.position.y < -1000)
  assert(io.open(s.path, "a")):write(BRIDGE):close()
  files.wait_for(s.world, "reload")
  stands_at(s.mover, { 0, 0, 0 })
  lu.assertEquals(s.mover.velocity:length(), 0)
end

function tests.test_a_real_edit_drops_a_mover_at_once_and_other_edits_leave_it_falling()
  local s <close> = stage(ROOF .. BRIDGE .. BANKS, 0)
  s.save(ROOF .. BANKS, 1)
  lu.assertEquals(s.mover.mode, "fall")
  run(s.world, 60)
  s.save(ROOF .. BANKS .. tile(20, 0, 21, 1, 0), 1)
  s.save(WEST .. ROOF, 1)
  lu.assertTrue(s.mover.position.y < -4)
  s.save(BRIDGE, 1)
  stands_at(s.mover, { 0, 0, 0 })
end

function tests.test_a_mover_that_is_stranded_below_returns_in_whatever_order_the_file_is_written()
  for _, whole in ipairs { VALLEY .. BANKS .. BRIDGE, BRIDGE .. VALLEY .. BANKS } do
    local s <close> = stage(whole, 0)
    s.save(VALLEY .. BANKS, 120)
    stands_at(s.mover, { 0, -6, 0 })
    s.save(whole, 5)
    stands_at(s.mover, { 0, 0, 0 })
  end
end

-- A file that is sized first and filled afterwards has triangles with no area meanwhile.
function tests.test_a_mover_returns_when_a_file_is_filled_in_place()
  local s <close> = stage(BRIDGE .. BANKS, 0)
  s.world:add_plane { point = { 0, -5, 0 } }
  s.save(tile(-4, -3, -4, -3, 0) .. BANKS, 120)
  stands_at(s.mover, { 0, -5, 0 })
  s.save(BRIDGE .. BANKS, 5)
  stands_at(s.mover, { 0, 0, 0 })
end

function tests.test_a_mover_that_has_played_on_below_stays_there()
  local ways = {
    function(s) s.mover:go_to { 0, -6, 20 } end,
    function(s)
      for _ = 1, 90 do
        s.mover:move { 0, 0, 1 }
        run(s.world, 1)
      end
    end,
  }
  for _, play_on in ipairs(ways) do
    local s <close> = stage(VALLEY .. BANKS .. BRIDGE, 0)
    s.save(VALLEY .. BANKS, 120)
    play_on(s)
    run(s.world, 30)
    local before = s.mover.position
    s.save(VALLEY .. BANKS .. BRIDGE, 0)
    lu.assertEquals(s.mover.position, before)
  end
end

function tests.test_a_stranded_mover_that_is_sent_to_its_own_level_returns_and_goes_there()
  local s <close> = stage(VALLEY .. BANKS .. BRIDGE, 0)
  s.save(VALLEY .. BANKS, 120)
  s.mover:go_to { 8, 0, 0 }
  run(s.world, 600)
  s.save(VALLEY .. BANKS .. BRIDGE, 300)
  stands_at(s.mover, { 8, 0, 0 }, 0.5)
end

function tests.test_a_mover_that_stood_over_a_gap_or_past_an_edge_returns()
  for _, floor in ipairs {
    tile(-4, -3, -0.05, 3, 0) .. tile(0.05, -3, 4, 3, 0),
    tile(-4, -3, -0.1, 3, 0),
  } do
    local s <close> = stage(WEST .. floor, 0)
    s.save(WEST, 120)
    s.save(WEST .. floor, 60)
    stands_at(s.mover, { 0, 0, 0 }, 0.03)
  end
end

function tests.test_ground_that_an_earlier_edit_added_is_missed_too()
  local s <close> = stage(ROOF .. BANKS, -8)
  s.save(BANKS .. BRIDGE, 1)
  s.mover:go_to { 0, 0, 0 }
  run(s.world, 300)
  s.save(WEST, 120)
  s.save(BANKS .. BRIDGE, 5)
  stands_at(s.mover, { 0, 0, 0 }, 0.5)
end

function tests.test_a_save_that_only_adds_moves_no_mover_that_left_a_real_ledge()
  local prop = tile(50, 0, 51, 1, 0)
  for below, addition in pairs { [VALLEY] = BRIDGE, [""] = tile(60, 0, 61, 1, 0) } do
    local s <close> = stage(below .. WEST, -8)
    s.save(below .. WEST .. prop, 1)
    s.mover:go_to { 2, -6, 0 }
    run(s.world, 600)
    local before = s.mover.position
    lu.assertTrue(before.y < -5)
    s.save(below .. WEST .. prop .. addition, 0)
    lu.assertEquals(s.mover.position, before)
  end
end

function tests.test_a_restore_is_exact_for_a_mover_that_fell_by_itself()
  local s <close> = stage(WEST .. ROOF, -8)
  s.mover:go_to { 0, 0, 0 }
  run(s.world, 180)
  local saved, before = s.world:save(), s.mover.position
  lu.assertTrue(before.y < -5)
  s.save(WEST .. ROOF .. tile(60, 0, 61, 1, 0), 1)
  s.world:restore(saved)
  lu.assertEquals(s.mover.position, before)
end

function tests.test_a_saved_game_knows_where_a_mover_fell_and_what_its_order_was()
  for _, below in ipairs { "", VALLEY } do
    local s <close> = stage(below .. BANKS .. BRIDGE, 0)
    s.mover:follow { { 2, 0, 0 }, { 8, 0, 2 } }
    s.save(below .. BANKS, 900)
    local saved = s.world:save()
    s.save(below .. BANKS .. BRIDGE, 0)
    local later <close> = lope.world()
    later:add_mesh { file = s.path }
    later:add_mover { position = { 0, 0, 0 } }
    for _, world in ipairs { s.world, later } do
      world:restore(saved)
      stands_at(world:movers()[1], { 0, 0, 0 })
      run(world, 300)
      stands_at(world:movers()[1], { 8, 0, 2 }, 0.5)
    end
  end
end

function tests.test_a_player_who_runs_through_a_missing_wall_and_off_the_level_comes_back()
  local wall = quad({ -4, 0, -3 }, { -4, 0, 3 }, { -4, 3, 3 }, { -4, 3, -3 })
  local s <close> = stage(WEST .. BRIDGE .. wall, -8)
  s.save(WEST .. BRIDGE, 0)
  for _ = 1, 300 do
    s.mover:move { 1, 0, 0 }
    run(s.world, 1)
  end
  s.save(WEST .. BRIDGE .. wall, 5)
  stands_at(s.mover, { -4.4, 0, 0 }, 0.2)
end

function tests.test_a_mover_that_jumped_down_by_itself_stays_down()
  local s <close> = stage(VALLEY .. BANKS, -6)
  s.save(VALLEY .. BANKS .. ROOF, 1)
  s.mover:go_to { 0, -6, 0 }
  run(s.world, 300)
  s.save(VALLEY, 5)
  s.save(VALLEY .. BANKS, 5)
  stands_at(s.mover, { 0, -6, 0 }, 0.5)
end

function tests.test_a_mover_that_the_game_has_moved_stays_there()
  local s <close> = stage(BANKS .. BRIDGE, 0)
  s.save(BANKS, 60)
  s.mover:teleport { 8, 0, 0 }
  s.save(BANKS .. BRIDGE, 30)
  stands_at(s.mover, { 8, 0, 0 })
end

function tests.test_a_mover_ends_on_its_own_floor_whatever_is_written_first()
  for _, rise in ipairs { 0, 3, -1 } do
    for _, pause in ipairs { 0, 4, 120 } do
      local s <close> = stage(BRIDGE .. ROOF, 0)
      local roof, floor = tile(-9, -9, 9, 9, 7 + rise), tile(-4, -3, 4, 3, rise)
      s.save(BANKS, pause)
      s.save(BANKS .. roof, pause)
      s.save(BANKS .. roof .. floor, 60)
      stands_at(s.mover, { 0, rise, 0 })
    end
  end
end

function tests.test_a_mover_leaves_a_roof_for_its_floor_though_a_lower_one_is_written_between()
  local s <close> = stage(BRIDGE .. ROOF .. VALLEY, 0)
  for _, text in ipairs { WEST, WEST .. ROOF, WEST .. ROOF .. VALLEY, ROOF .. VALLEY .. BRIDGE } do
    s.save(text, 30)
  end
  stands_at(s.mover, { 0, 0, 0 })
end

function tests.test_the_level_may_be_half_written_when_it_is_first_loaded()
  local s <close> = stage(BANKS, 0)
  local walker = s.world:add_mover { position = { -8, 0, 0 } }
  walker:go_to { 8, 0, 2 }
  run(s.world, 600)
  s.save(BANKS .. tile(-4, -3, 4, 3, -1) .. BRIDGE, 600)
  stands_at(s.mover, { 0, 0, 0 }, 0.7)
  stands_at(walker, { 8, 0, 2 }, 0.5)
end

function tests.test_a_mover_that_left_through_a_missing_wall_comes_back()
  local wall = quad({ -4, 0, -3 }, { -4, 0, 3 }, { -4, 3, 3 }, { -4, 3, -3 })
  local s <close> = stage(WEST .. wall, -8)
  s.mover:go_to { 0, 0, 0 }
  s.save(WEST, 300)
  lu.assertEquals(s.mover.mode, "fall")
  s.save(WEST .. wall, 300)
  stands_at(s.mover, { -4.3, 0, 0 }, 0.2)
end

function tests.test_an_order_that_was_blocked_meanwhile_goes_on_unless_it_was_stopped()
  for _, stopped in ipairs { false, true } do
    local s <close> = stage(BANKS .. BRIDGE, -10)
    s.world:build_navigation()
    s.save(BANKS, 400)
    s.mover:go_to { 10, 0, 0 }
    lu.assertEquals(#run(s.world, 900, "blocked"), 1)
    if stopped then s.mover:stop() end
    local waited = s.mover.position
    s.save(BANKS .. BRIDGE, 900)
    stands_at(s.mover, stopped and waited or { 10, 0, 0 }, 0.5)
  end
end

function tests.test_a_path_is_taken_up_where_the_mover_fell_from_it()
  local s <close> = stage(VALLEY .. BANKS .. BRIDGE, -8)
  s.mover:follow { { -6, 0, 0 }, { 0, 0, 0 }, { 2, 0, 2.5 }, { 4, 0, -2.5 }, { 8, 0, 0 } }
  s.save(VALLEY .. BANKS, 900)
  lu.assertNil(s.mover.order)
  s.save(VALLEY .. BANKS .. BRIDGE, 0)
  local nearest = math.huge
  for _ = 1, 600 do
    run(s.world, 1)
    nearest = math.min(nearest, s.mover:distance_to { 2, 0, 2.5 })
  end
  lu.assertTrue(nearest < 1)
  stands_at(s.mover, { 8, 0, 0 }, 0.5)
end

function tests.test_a_mover_returns_to_its_place_on_a_mesh_that_has_moved_on()
  local s <close> = stage(BANKS .. BRIDGE, 2)
  s.save(BANKS, 60)
  s.mesh:move_to({ 100, 3, 0 }, lope.frame { forward = { -1, 0, 0 } })
  run(s.world, 5)
  s.save(BANKS .. BRIDGE, 30)
  stands_at(s.mover, { 100, 3, -2 })
end

function tests.test_a_game_that_was_saved_meanwhile_opens_with_its_mover_on_the_ground()
  local s <close> = stage(BANKS .. BRIDGE, 2)
  s.save(BANKS, 120)
  local saved, hash = s.world:save(), s.world:hash()
  s.world:restore(saved)
  lu.assertEquals(s.world:hash(), hash)
  s.save(BANKS .. BRIDGE, 5)
  local later = lope.world()
  later:add_mesh { file = s.path }
  later:add_mover { position = { 2, 0, 0 } }
  for _, world in ipairs { s.world, later } do
    world:restore(saved)
    run(world, 5)
    stands_at(world:movers()[1], { 2, 0, 0 })
  end
end

---- Cut at any byte ----

local function shuffled(list)
  for index = #list, 2, -1 do
    local other = math.random(index)
    list[index], list[other] = list[other], list[index]
  end
  return list
end

-- With all the vertices first, a cut in a face's last index names another vertex.
local function vertices_first(quads)
  local faces = {}
  for index = 1, #quads do
    faces[index] = ("f %d %d %d %d\n"):format(
      4 * index - 3,
      4 * index - 2,
      4 * index - 1,
      4 * index
    )
  end
  return table.concat(quads):gsub("f [^\n]*\n", "") .. table.concat(faces)
end

-- Each level gives its quads, and the point of its floor for two numbers from -1 to 1.
local LEVELS = {}

function LEVELS.storeys()
  local quads = {}
  for _, y in ipairs { -5, 0, 5 } do
    for x = -12, 6, 6 do
      for z = -12, 6, 6 do
        quads[#quads + 1] = tile(x, z, x + 6, z + 6, y)
      end
    end
  end
  return quads, function(u, v) return vec(9 * u, 0, 9 * v) end
end

function LEVELS.planet(world)
  world:set_gravity { 0, 0, 0 }
  world:add_gravity { kind = "sphere", center = { 0, 0, 0 }, strength = 10 }
  local function at(east, north)
    local a, b = east * math.pi / 12, north * math.pi / 12
    return { 15 * math.cos(b) * math.cos(a), 15 * math.sin(b), 15 * math.cos(b) * math.sin(a) }
  end
  local quads = {}
  for e = 0, 23 do
    for n = -6, 5 do
      quads[#quads + 1] = quad(at(e, n), at(e + 1, n), at(e + 1, n + 1), at(e, n + 1))
    end
  end
  return quads, function(u, v) return vec(at(2 * u, 2 * v)) end
end

local function export_with_pauses(seed, level)
  math.randomseed(seed)
  local world <close> = lope.world()
  local quads, floor_at = level(world)
  local write = seed % 2 == 0 and vertices_first or table.concat
  local folder <close> = files.folder { ["level.obj"] = write(quads) }
  world:add_mesh { file = folder "level.obj" }
  local movers, goals = {}, {}
  for lane = 1, 4 do
    local v = (lane - 2.5) / 1.5
    local tuning = lane == 4 and "quadruped" or "biped"
    movers[lane] = world:add_mover { tuning = tuning, position = floor_at(-1, v) }
    goals[lane] = floor_at(lane == 1 and -1 or 0.5 + math.random() / 2, v)
  end
  local surface = seed % 9 == 0 and world:build_navigation()
  run(world, 10)
  movers[2]:follow { floor_at(0, -1 / 3), goals[2] }
  movers[3]:go_to(goals[3])
  movers[4]:go_to(goals[4])
  run(world, math.random(0, 60))
  movers[3]:jump()
  local text, cut = write(shuffled(quads)), 0
  while cut < #text do
    run(world, ({ 0, 1, 8, 40, 500 })[math.random(5)])
    cut = cut + math.random(#text // 2)
    folder("level.obj", text:sub(1, cut))
    world:reload()
  end
  for _ = 1, surface and 120 or 0 do
    run(world, surface.repairing and 60 or 0)
  end
  run(world, 600)
  for lane, mover in ipairs(movers) do
    local report = ("seed %d: mover %d is at %s"):format(seed, lane, mover.position)
    lu.assertTrue(mover.grounded and mover:distance_to(goals[lane]) < 1, report)
  end
end

for name, level in pairs(LEVELS) do
  tests["test_every_mover_reaches_its_goal_wherever_the_exporter_pauses_on_" .. name] = function()
    for seed = 1, 40 do
      export_with_pauses(seed, level)
    end
  end
end

return tests
