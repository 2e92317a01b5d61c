-- An error pauses one behaviour for one mover: what is reported, and what lifts the pause.

local lu = require "luaunit"
local lope = require "lope"
local command = require "command"
local files = require "files"
local system = require "system"

local run = files.run
local tests = {}

local SCENE = [[
return function(world)
  world:add_plane()
  for i = 1, %d do
    local position = { i %% 100 * 3, 0, i // 100 * 3 }
    world:add_mover { name = "g" .. i, tuning = %s, position = position }
  end
end]]

-- A project of guards, g1 and on, whose behaviour is guard.lua.
local function project(count, texts, tuning)
  local folder = files.folder(texts)
  folder("scene.lua", SCENE:format(count, tuning or "'tuning.lua'"))
  folder("tuning.lua", texts["tuning.lua"] or "behaviours = { 'guard.lua' }")
  return folder
end

local function open(folder, saved)
  local world = lope.world()
  world:run_scene(folder "scene.lua")
  if saved then world:restore(saved) end
  return world
end

-- A guard that counts its ticks after `code`, which is on line 2.
local function guard(code)
  return ("return { params = { limit = 0 }, update = function(m, _, p, s)\n%s\n%s end }"):format(
    code,
    "s.ticks = (s.ticks or 0) + 1"
  )
end

-- The names of the guards that do not count the next tick.
local function idle(world)
  local before, names = {}, {}
  for _, mover in ipairs(world:movers()) do
    before[mover] = mover:state("guard").ticks
  end
  run(world, 1)
  for _, mover in ipairs(world:movers()) do
    if mover:state("guard").ticks == before[mover] then names[#names + 1] = mover.name end
  end
  return table.concat(names, " ")
end

local function count(text, part) return select(2, text:gsub(part, "")) end

function tests.test_an_error_in_any_callback_pauses_that_mover_alone_and_says_where()
  local text = [[
    local function count(_, _, _, s) s.ticks = (s.ticks or 0) + 1 end
    local function try(m, place)
      if m.name == "g2" and place == "%s" then error "oops" end
    end
    local a = { exit = function(m) try(m, "exit") end, update = function() return "b" end }
    local b = { enter = function(m) try(m, "enter") m:send "go" m:set_mode "hover" end }
    b.update, b.on = function(m) try(m, "state") end, { go = function(m) try(m, "state's on") end }
    return {
      start = function(m) try(m, "start") end,
      update = function(m, ...) try(m, "update") count(m, ...) end,
      on = { go = function(m) try(m, "on") end },
      modes = { hover = function(m) try(m, "mode") return { 0, 0, 0 } end },
      initial = "a",
      states = { a = a, b = b },
    }]]
  local places = { "start", "update", "exit", "enter", "state", "state's on", "on", "mode" }
  for _, place in ipairs(places) do
    local folder <close> = project(3, { ["guard.lua"] = text:format(place) })
    local world = open(folder)
    local errors = run(world, 5, "error")
    local event = errors[1]
    lu.assertEquals(
      { #errors, event.mover.name, event.behaviour, event.file, event.line },
      { 1, "g2", "guard", folder "guard.lua", 3 },
      place
    )
    world:add_mover { name = "late", tuning = folder "tuning.lua", position = { 0, 0, 9 } }
    lu.assertEquals(idle(world), "g2", place)
    lu.assertEquals({ world:find("g1").mode, world:find("g2").mode }, { "hover", "walk" })
    lu.assertEquals(
      { world:find("g1"):paused "guard", event.mover:paused "guard" },
      { false, true }
    )
  end
end

function tests.test_the_place_is_known_however_the_error_is_raised()
  local deep = ("folder/"):rep(12) .. "part.lua"
  for code, place in pairs {
    ["error {}"] = { "guard.lua", 2 },
    ["error('at 10:30: lunch', 0)"] = { "guard.lua", 2 },
    ["m:go_to 'home'"] = { "guard.lua", 2 },
    ["require(DEEP).own()"] = { deep, 3 },
    ["require(DEEP).callers()"] = { "guard.lua", 2 },
    ["require 'broken'"] = { "broken.lua", 4 },
  } do
    local folder <close> = project(1, {
      ["guard.lua"] = guard((code:gsub("DEEP", "'" .. deep .. "'"))),
      [deep] = "return {\ncallers = function() error('a', 2) end,\nown = function() error() end }",
      ["broken.lua"] = "\n\n\nreturn }",
    })
    local event = run(open(folder), 1, "error")[1]
    lu.assertEquals({ event.file, event.line }, { folder(place[1]), place[2] }, code)
  end
  local text = "return { initial = 'a', states = { a = {\nupdate = function() return 'b' end } } }"
  local folder <close> = project(1, { ["guard.lua"] = text })
  local event = run(open(folder), 1, "error")[1]
  lu.assertEquals({ event.file, event.line }, { folder "guard.lua", 2 })
end

function tests.test_resume_lifts_one_pause_and_a_fault_that_stays_comes_again()
  local folder <close> = project(3, { ["guard.lua"] = guard "assert(s.cured)" })
  local world = open(folder)
  lu.assertEquals(#run(world, 2, "error"), 3)
  world:find("g1"):state("guard").cured = true
  world:find("g1"):resume "guard"
  world:find("g2"):resume "guard"
  local errors = run(world, 2, "error")
  lu.assertEquals({ #errors, errors[1].mover.name, idle(world) }, { 1, "g2", "g2 g3" })
  world:find("g1"):resume "guard"
  files.refused(function() world:find("g1"):resume "gaurd" end, "did you mean 'guard'")
end

function tests.test_a_hundred_errors_over_many_ticks_are_a_few_lines_of_log()
  local late = "if (s.ticks or 0) == tonumber(m.name:sub(2)) then error(%s) end"
  local inline = "{ behaviours = { { name = 'guard', update = function() error 'oops' end } } }"
  for _, case in ipairs {
    { late:format "'oops'", 1 },
    { late:format "'oops ' .. m.name", 3 },
    { "", 1, inline },
  } do
    local folder <close> = project(100, { ["guard.lua"] = guard(case[1]) }, case[3])
    lu.assertEquals(#run(open(folder), 120, "error"), 100)
    local err = command.run("run scene.lua --seconds 2", folder "").err
    lu.assertEquals(count(err, "oops"), case[2], err)
    lu.assertStrContains(err, "failed 100 times")
    lu.assertEquals(count(command.run("check scene.lua", folder "").err, "oops"), case[2])
  end
end

local FOR_G2 = "if m.name == 'g2' then %s end"

local ADD_MESH = "m.world:add_mesh({ file = '%s' }):remove()"
local WITH_SIBLING =
  { ["tuning.lua"] = "behaviours = { 'guard.lua', 'b.lua' }", ["b.lua"] = "return {}" }
local GLTF = [[{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
  "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
  "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
  "buffers": [{ "uri": "k.bin", "byteLength": 36 }] }]]

-- Each has the code that fails for g2, the files beside it, and the edit that mends it.
local FAULTS = {
  { "error 'oops'", {}, "guard.lua", guard "" },
  { "assert(p.limit > 0)", {}, "tuning.lua", "behaviours = { 'guard.lua' } guard = { limit = 1 }" },
  { "assert(m:get 'mass' < 9)", {}, "tuning.lua", "behaviours = { 'guard.lua' } mass = 8" },
  { "assert(require 'b' > 0)", { ["b.lua"] = "return 0" }, "b.lua", "return 1" },
  {
    "assert(require 'a' > 0)",
    { ["a.lua"] = "return (require 'b')", ["b.lua"] = "return 0" },
    "b.lua",
    "return 1",
  },
  { "require 'b'", {}, "b.lua", "return 1" },
  { "require 'b'", { ["b.lua"] = "return }" }, "b.lua", "return 1" },
  {
    "m.world:add_mover({ tuning = 'pet.lua', position = { 0, 0, 50 } }):remove()",
    { ["pet.lua"] = "mas = 1" },
    "pet.lua",
    "mass = 1",
  },
  { ADD_MESH:format "k.obj", {}, "k.obj", files.floor() },
  { ADD_MESH:format "k.obj", { ["k.obj"] = "v 1,2" }, "k.obj", files.floor() },
  {
    ADD_MESH:format "k.gltf",
    { ["k.gltf"] = GLTF },
    "k.bin",
    ("<fff fff fff"):pack(20, 0, 0, 20, 0, 1, 21, 0, 0),
  },
  {
    "m.world:load_navigation({ file = 'town' }):remove()",
    { town = "LOPESURF" },
    "town",
    files.world():build_navigation({ from = { 0, 0, 0 }, range = 2 }):save(),
  },
  { "assert(m:get('b').k)", WITH_SIBLING, "b.lua", "return { params = { k = 1 } }" },
  {
    "assert(m:get('b').k == 1)",
    {
      ["tuning.lua"] = WITH_SIBLING["tuning.lua"],
      ["b.lua"] = "return { params = { k = require 'c' } }",
      ["c.lua"] = "return 0",
    },
    "c.lua",
    "return 1",
  },
}

function tests.test_a_mended_file_lifts_the_pause_in_a_game_that_runs_or_was_saved()
  for _, fault in ipairs(FAULTS) do
    local code, texts, file, cure = table.unpack(fault)
    local folder <close> = project(3, texts)
    folder("guard.lua", guard(FOR_G2:format(code)))
    local world = open(folder)
    lu.assertEquals(#run(world, 3, "error"), 1, code)
    local saved, alone = world:save(), world:find("g2"):save()
    local opened = open(folder, saved)
    lu.assertEquals({ opened:hash(), opened:save() }, { world:hash(), saved }, code)
    lu.assertEquals({ #run(opened, 3, "error"), idle(opened) }, { 0, "g2" }, code)
    folder(file, cure)
    for _, running in ipairs { world, opened } do
      running:reload()
      lu.assertEquals(idle(running), "", code)
      lu.assertEquals(idle(open(folder, running:save())), "", code)
      running:find("g2"):restore(alone)
      lu.assertFalse(running:find("g2"):paused "guard", code)
      running:restore(saved)
      lu.assertEquals(idle(running), "", code)
    end
    lu.assertEquals(idle(open(folder, saved)), "", code)
  end
end

function tests.test_a_behaviour_that_is_added_to_the_tuning_lifts_the_pause()
  local texts = { ["guard.lua"] = guard "m:state 'b'", ["b.lua"] = "return {}" }
  local folder <close> = project(2, texts)
  local world = open(folder)
  lu.assertEquals(idle(world), "g1 g2")
  folder("tuning.lua", WITH_SIBLING["tuning.lua"])
  files.reloaded(world, 1)
  lu.assertEquals({ idle(open(folder, world:save())), idle(world) }, { "", "" })
end

function tests.test_the_watch_sees_a_mended_mesh()
  local folder <close> = project(1, { ["guard.lua"] = guard(ADD_MESH:format "k.obj") })
  local world, deadline = lope.world { watch = true }, os.time() + 20
  world:run_scene(folder "scene.lua")
  lu.assertEquals({ idle(world), (world:reload()), idle(world) }, { "g1", 0, "g1" })
  folder("k.obj", files.floor())
  while idle(world) ~= "" do
    lu.assertTrue(os.time() < deadline)
  end
end

function tests.test_a_behaviour_in_the_scene_is_mended_with_the_scene()
  local inline = "{ behaviours = { { name = 'guard', update = function(m, _, _, s) %s end } } }"
  local ticking = "s.ticks = (s.ticks or 0) + 1"
  local folder <close> = project(3, {}, inline:format("assert(m.name ~= 'g2') " .. ticking))
  local world = open(folder)
  run(world, 2)
  local saved = world:save()
  lu.assertTrue(open(folder, saved):find("g2"):paused "guard")
  folder("scene.lua", SCENE:format(3, inline:format(ticking)))
  lu.assertEquals(idle(open(folder, saved)), "")
  world:restore(saved)
  lu.assertTrue(world:find("g2"):paused "guard", "this world still has the old code")
end

function tests.test_an_edit_elsewhere_and_other_line_ends_keep_the_pause()
  local text = guard(FOR_G2:format "error 'oops'")
  local folder <close> = project(3, { ["guard.lua"] = text, ["other.lua"] = "mass = 1" })
  local world = open(folder)
  run(world, 2)
  local saved = world:save()
  world:add_mover { tuning = folder "other.lua", position = { 0, 0, 50 } }
  folder("other.lua", "mass = 2")
  files.reloaded(world, 1)
  lu.assertTrue(world:find("g2"):paused "guard")
  folder("guard.lua", (text:gsub("\n", "\r\n")))
  lu.assertTrue(open(folder, saved):find("g2"):paused "guard")
end

function tests.test_a_rollback_to_any_tick_gives_the_same_errors_and_bits()
  local folder <close> = project(8, { ["guard.lua"] = guard "assert(m:random() > 0.1)" })
  local world, saves, trace = open(folder), {}, {}
  local function step(tick)
    if tick % 5 == 0 then world:find("g" .. tick // 5):resume "guard" end
    return { #run(world, 1, "error"), world:hash() }
  end
  for tick = 1, 30 do
    saves[tick], trace[tick] = world:save(), step(tick)
  end
  lu.assertNotEquals(idle(world), "")
  for from = 30, 1, -1 do
    world:restore(saves[from])
    for tick = from, 30 do
      lu.assertEquals(step(tick), trace[tick])
    end
  end
end

function tests.test_a_game_that_0_1_0_saved_while_paused_goes_on_but_for_the_culprit()
  local world = lope.world()
  world:run_scene(system.root .. "/tests/kept/guards.lua")
  world:restore(system.read(system.root .. "/tests/kept/paused-0.1.0.snapshot"))
  lu.assertEquals(#run(world, 2, "error"), 1)
  for _, mover in ipairs(world:movers()) do
    lu.assertEquals(mover:paused "guard", mover.name == "guard 2")
  end
end

-- In the sandbox

-- A last mover with another behaviour prints, in the last tick, `total` of what the guards hold.
local function census(guards, code, total, options)
  local folder <close> = project(guards, { ["guard.lua"] = guard(code) })
  local scene = [[
    require "guards"(world)
    local function count()
      if world:stats().ticks ~= 29 then return end
      local paused, spins = 0, 0
      for _, mover in ipairs(world:movers()) do
        if mover.name and mover:paused "guard" then paused = paused + 1 end
        if mover.name then spins = spins + (mover:state("guard").spins or 0) end
      end
      print("total " .. %s)
    end
    local tuning = { behaviours = { { name = "count", update = count } } }
    world:add_mover { tuning = tuning, position = { 0, 0, -9 } }]]
  folder("guards.lua", system.read(folder "scene.lua"))
  folder("scene.lua", command.scene(scene:format(total)))
  local err = command.run("run scene.lua --seconds 0.5 " .. (options or ""), folder "").err
  return assert(tonumber(err:match "total (%d+)"), err), err
end

local RUNAWAYS = {
  "while true do end",
  "local function f() return 1 + f() end f()",
  "local t = {} while true do t[#t + 1] = ('x'):rep(300) end",
  "while true do s[#s + 1] = ('x'):rep(300) end",
}
local SMALL = "--budget 400000 --memory 40"

-- Four run away in the first tick, or in two if they allocate much. Then one in each tick.
function tests.test_a_runaway_that_a_crowd_shares_costs_one_budget_a_tick()
  for _, code in ipairs(RUNAWAYS) do
    local paused, err = census(2000, code, "paused", "--budget 3000000 --memory 64")
    lu.assertTrue(paused == 4 + 29 or paused == 4 + 28, code)
    lu.assertEquals({ count(err, "is paused"), count(err, "later movers wait") }, { 1, 1 })
  end
end

function tests.test_a_deep_recursion_goes_on_and_an_endless_one_ends_early()
  local dive = "local function f(n) s.spins = n return n < %s and f(n + 1) and n end f(1)"
  lu.assertEquals(census(1, dive:format "99000", "paused"), 0)
  lu.assertTrue(census(1, dive:format "1e9", "spins") < 130000)
end

local HEAVY = "for _ = 1, 300000 do end s.spins = (s.spins or 0) + 1"
local FOR_FIRST_20 = "if tonumber(m.name:sub(2)) <= 20 then %s end "

function tests.test_movers_within_the_budget_are_never_paused_for_runaways()
  for _, code in ipairs(RUNAWAYS) do
    local options = SMALL:gsub("40$", "4")
    -- The last runaway is found in tick 17, which leaves 13.
    local _, err = census(23, FOR_FIRST_20:format(code) .. HEAVY, "paused .. ' ' .. spins", options)
    lu.assertStrContains(err, "total 20 39\n")
  end
end

function tests.test_a_plain_error_after_much_work_holds_up_nobody()
  local code = "for _ = 1, 200000 do end "
    .. FOR_FIRST_20:format "error 'oops'"
    .. "s.spins = 1 + (s.spins or 0)"
  lu.assertEquals(census(23, code, "spins", SMALL), 3 * 30)
end

function tests.test_runaways_that_are_resumed_at_once_keep_nobody_waiting_for_ever()
  local resume = "for _, g in ipairs(m.world:movers()) do if g.name then g:resume 'guard' end end "
  local code = FOR_FIRST_20:gsub("<= 20", "> 1 and m.name ~= 'g12'"):format(RUNAWAYS[1])
    .. resume
    .. "if m.name == 'g12' then s.spins = (s.spins or 0) + 1 end"
  -- The ten runaways take 7 ticks.
  lu.assertEquals(census(12, code, "spins", SMALL), 30 - 7)
end

function tests.test_events_wait_in_order_and_across_a_rollback()
  local folder <close> = project(12, {
    ["guard.lua"] = [[
      return {
        update = function(m, _, _, s)
          s.sent = (s.sent or 0) + 1
          if s.sent <= 3 then m:send("note", s.sent) end
        end,
        on = { note = function(m, event, _, s)
          local function dive() return 1 + dive() end
          if m.name ~= "g12" then dive() end
          s.notes = (s.notes or "") .. event.data
          print("notes " .. s.notes)
        end },
      }]],
  })
  local err = command.run("run scene.lua --seconds 0.5", folder "").err
  lu.assertEquals({ count(err, "notes 1"), count(err, "notes 123") }, { 3, 1 }, err)
  local driver = [[
    local world = lope.world()
    world:run_scene "scene.lua"
    local saves, hashes = {}, {}
    for tick = 1, 14 do
      saves[tick] = world:save()
      world:step(1 / 60)
      hashes[tick] = world:hash()
    end
    for _, from in ipairs { 8, 4 } do
      world:restore(saves[from])
      for tick = from, 14 do
        world:step(1 / 60)
        assert(world:hash() == hashes[tick])
      end
      assert(world:find("g12"):state("guard").notes == "123")
    end
    print "all exact"]]
  folder("driver.lua", command.scene(driver))
  lu.assertStrContains(command.run("run driver.lua --seconds 0.1", folder "").err, "all exact")
end

function tests.test_a_few_movers_that_loop_leave_the_others_to_their_work()
  local code = "while m.name:find '0$' do end for _ = 1, 50000 do end"
  lu.assertEquals(census(100, code, "paused"), 10)
end

function tests.test_a_leak_pauses_the_mover_that_has_it_or_all_that_share_it()
  local leak = "for _ = 1, %d do s[#s + 1] = ('x'):rep(300) end"
  lu.assertEquals(census(100, FOR_G2:format(leak:format(2000)), "paused", "--memory 8"), 1)
  lu.assertEquals(census(100, leak:format(20), "paused", "--memory 8"), 100)
end

return tests
