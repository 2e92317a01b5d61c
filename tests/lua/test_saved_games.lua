-- `lope run --save` and `--load`.

local command = require "command"
local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local system = require "system"

local WALK = [[
  world:add_plane()
  world:add_mover({ name = "ann", tuning = "body.lua" }):go_to { 0, 0, -40 }
]]

local function project(extra)
  return files.folder {
    ["scene.lua"] = command.scene(WALK .. (extra or "")),
    ["body.lua"] = 'max_speed = 2 behaviours = { "mind.lua" }',
    ["mind.lua"] = "return { update = function(mover) mover:look { mover:random(), 0, 1 } end }",
  }
end

local function run(folder, words, status)
  local result = command.run("run " .. words, folder "")
  lu.assertEquals(result.status, status or 0, words .. "\n" .. result.out .. result.err)
  return result
end

local function opened(folder, name)
  local world = lope.world()
  world:run_scene(folder "scene.lua")
  world:restore(system.read(folder(name)), { exact = true })
  return world
end

local function listing(folder) return system.output("cksum *", folder "") end

local tests = {}

function tests.test_a_run_in_two_halves_is_the_whole_run()
  local folder <close> = project()
  local whole = command.rows(run(folder, "scene.lua --seconds 2 --seed 4 --csv - --save whole").out)
  run(folder, "scene.lua --seconds 1 --seed 4 --save game")
  local second = run(folder, "scene.lua --seconds 1 --load game --save game --csv -")
  lu.assertEquals(command.rows(second.out), table.move(whole, 61, 120, 1, {}))
  lu.assertNotStrContains(second.err, "note:")
  lu.assertEquals(opened(folder, "game"):hash(), opened(folder, "whole"):hash())
end

function tests.test_a_save_to_standard_output_is_only_the_save()
  local folder <close> = project()
  local result = run(folder, "scene.lua --seconds 1 --save -")
  files.contains(result.err, "ann: still under way")
  folder("game", result.out)
  lu.assertAlmostEquals(opened(folder, "game").time, 1, 1e-9)
end

function tests.test_each_edit_gets_a_clean_line_and_the_game_goes_on()
  local folder <close> = project()
  run(folder, "scene.lua --seconds 10 --save game")
  local newcomer = [[world:add_mover { name = "b\27[2J%s\nob<", position = { 9, 0, 0 } }]]
  folder("scene.lua", command.scene(WALK .. newcomer))
  folder("body.lua", 'max_speed = 5 behaviours = { "mind.lua" }')
  local out = run(folder, "scene.lua --load game --csv csv --svg svg").out
  lu.assertStrMatches(out, ".*note: [^\n]*b\u{fffd}%[2J%%s ob<.*")
  lu.assertNotStrContains(out, "\27")
  -- She had gone 20 m of the 40, and does the rest at 5 m/s.
  lu.assertAlmostEquals(tonumber(out:match "ann: arrived after (%S+) s"), 10 + 20 / 5, 0.2)
  local first = command.rows(system.read(folder "csv"), "ann")[1]
  lu.assertAlmostEquals({ first.time, first.z }, { 10 + 1 / 60, -20 }, 0.1)
  local svg = system.read(folder "svg")
  for label, count in pairs { ["12 s"] = 1, ["0 s"] = 0 } do
    lu.assertEquals(command.query(svg, ("count(//*[text()='%s'])"):format(label)), count)
  end
end

function tests.test_a_save_that_cannot_be_loaded_ends_the_run_and_writes_nothing()
  local folder <close> = project()
  run(folder, "scene.lua --seconds 1 --save game")
  local good = system.read(folder "game")
  folder("cut", good:sub(1, -9))
  folder("empty", "")
  folder("other.lua", command.scene "world:add_plane()")
  local before = listing(folder)
  for _, case in ipairs {
    { "scene.lua", "cut" },
    { "scene.lua", "empty" },
    { "scene.lua", "nowhere" },
    { "other.lua", "game" },
  } do
    local words = ("%s --load %s --save %s --csv csv"):format(case[1], case[2], case[2])
    files.contains(run(folder, words, 1).err, "cannot load " .. case[2] .. ": ")
    lu.assertEquals(listing(folder), before)
  end
  system.output("mkfifo pipe", folder "")
  files.contains(run(folder, "scene.lua --load pipe", 1).err, "not a plain file")
end

function tests.test_a_run_that_fails_leaves_the_old_save()
  local folder <close> = project()
  run(folder, "scene.lua --seconds 1 --save game")
  local good = system.read(folder "game")
  for code, message in pairs { ["error 'oops'"] = "oops", ["state.f = print"] = "state.f" } do
    folder("mind.lua", ("return { update = function(_, _, _, state) %s end }"):format(code))
    for _, watch in ipairs { "", " --watch" } do
      local result = run(folder, "scene.lua --seconds 0.1 --load game --save game" .. watch, 1)
      files.contains(result.err, message, "written")
      lu.assertEquals(system.read(folder "game"), good)
    end
  end
  folder("mind.lua", "return { update = function() while true do end end }")
  local words = "run scene.lua --budget 0 --load game --save game"
  local killed = ("timeout -s KILL 0.5 %s %s"):format(system.quote(command.path), words)
  lu.assertEquals(system.run(killed, folder "").status, 128 + 9)
  lu.assertEquals(system.read(folder "game"), good)
  lu.assertEquals(system.list(folder ""), { "body.lua", "game", "mind.lua", "scene.lua" })
end

function tests.test_a_missed_goal_is_saved()
  local folder <close> = project "world:add_box { center = { 0, 1, -2 }, size = { 9, 2, 1 } }"
  run(folder, "scene.lua --save game", 1)
  lu.assertNil(opened(folder, "game"):find("ann").order)
end

function tests.test_only_a_save_may_replace_the_loaded_game_and_no_other_input()
  local folder <close> = project()
  run(folder, "scene.lua --seconds 1 --save game")
  system.output("ln -s game soft && ln game hard && ln -s body.lua tuning", folder "")
  local before = listing(folder)
  for words, message in pairs {
    ["--load game --csv game"] = "the game to load",
    ["--load soft --svg hard"] = "the game to load",
    ["--load game --save - >>game"] = "the game to load",
    ["--load game --record a.rec"] = "--record cannot go with --load",
    ["--save game --csv soft"] = "both name",
    ["--save tuning"] = "body.lua is an input",
    ["--load tuning --save tuning"] = "body.lua is an input",
    ["--save new.lua"] = "a name for a script",
  } do
    files.contains(run(folder, "scene.lua " .. words, 2).err, message)
    lu.assertEquals(listing(folder), before, words)
  end
  files.contains(run(folder, "scene.lua --save nowhere/game", 1).err, "cannot write nowhere/game")
  run(folder, "scene.lua --seconds 1 --load game --save soft")
  lu.assertAlmostEquals(opened(folder, "game").time, 2, 1e-9)
end

function tests.test_a_game_that_0_1_0_saved_loads()
  local kept = system.root .. "/tests/kept/0.1.0/"
  local words = { "run", kept .. "game/yard.lua", "--load", kept .. "saved/surfaces.snapshot" }
  local result = command.run(words)
  lu.assertEquals(result.status, 0, result.err)
  lu.assertStrMatches(result.out, ".*walker: arrived.*ends at %(%-?0.0%d, 0.00, %-[12].%d+%)\n")
end

return tests
