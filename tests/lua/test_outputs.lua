-- No output of the `lope` command may replace a file that it reads.

local lu = require "luaunit"
local command = require "command"
local files = require "files"
local system = require "system"

local GLTF = [[{ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }],
  "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
    "min": [20, 0, 0], "max": [21, 0, 1] }],
  "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
  "buffers": [{ "uri": "rock%20data", "byteLength": 36 }] }]]

-- Scripts put these names together, so only the run itself can tell that they are inputs.
local TEXTS = {
  ["scene.lua"] = command.scene [[
    require("hel" .. "per")
    world:add_mesh { file = "flo" .. "or.obj" }
    world:add_mesh { file = "ro" .. "ck.gltf" }
    world:load_navigation { file = "floor.surface" }
    world:add_mover { tuning = "hor" .. "se.lua" }]],
  ["helper.lua"] = "return 1",
  ["floor.obj"] = files.floor(),
  ["rock.gltf"] = GLTF,
  ["rock data"] = ("<fff fff fff"):pack(20, 0, 0, 20, 0, 1, 21, 0, 0),
  ["floor.surface"] = files.world():build_navigation({ from = { 0, 0, 0 }, range = 2 }):save(),
  ["horse.lua"] = "base = 'ani' .. 'mal.lua' behaviours = { 'mi' .. 'nd.lua' }",
  ["animal.lua"] = "mass = 300",
  ["mind.lua"] = [[
    return { update = function(mover)
      if mover.world:stats().ticks == 20 then require("la" .. "te") end
    end }]],
  ["late.lua"] = "return 1",
}

local function refused(folder, words)
  local before = system.output("cksum * 2>&1 || true", folder "")
  local result = command.run(words, folder "")
  lu.assertEquals(result.status, 2, words .. "\n" .. result.err)
  lu.assertEquals(system.output("cksum * 2>&1 || true", folder ""), before, words)
  return result.err
end

local tests = {}

function tests.test_no_input_of_a_run_is_written_over_under_any_name()
  local folder <close> = files.folder(TEXTS)
  for name in pairs(TEXTS) do
    system.output({ "ln", "-sf", name, "soft" }, folder "")
    system.output({ "ln", "-f", name, "hard" }, folder "")
    for option, path in pairs { csv = "./" .. name, svg = "hard", record = "soft" } do
      local words = ("run scene.lua --seconds 0.5 --%s '%s'"):format(option, path)
      files.contains(refused(folder, words), name, "cannot be an output")
    end
    refused(folder, "run scene.lua --seconds 0.5 --record hard")
  end
end

function tests.test_nor_one_of_a_replay_or_a_reach_map()
  local folder <close> = files.folder(TEXTS)
  lu.assertEquals(command.run("run scene.lua --seconds 0.5 --record a.rec", folder "").status, 0)
  system.output("ln a.rec copy", folder "")
  for _, name in ipairs { "copy", "floor.obj", "animal.lua", "late.lua" } do
    refused(folder, "replay a.rec --csv " .. name)
  end
  for _, name in ipairs { "animal.lua", "mind.lua", "late.lua" } do
    refused(folder, "reach biped --compare horse.lua --range 2 --spacing 2 --svg " .. name)
  end
  refused(folder, "run scene.lua --seconds 0.5 --csv - >>late.lua")
end

function tests.test_nor_a_file_that_a_script_names_and_the_run_never_gets_to()
  local folder <close> = files.folder {
    ["scene.lua"] = command.scene "if world.time > 0 then require 'night' end",
    ["night.lua"] = "return 1",
  }
  refused(folder, "run scene.lua --csv night.lua")
end

function tests.test_nor_a_surface_that_it_never_gets_to()
  local folder <close> = files.folder {
    ["scene.lua"] = command.scene [[
      if world.time > 0 then world:load_navigation { file = "town" } end
      world:add_mover { name = "notes" }]],
    town = TEXTS["floor.surface"],
    other = TEXTS["floor.surface"],
    notes = "a file that a script only seems to name",
  }
  for _, option in ipairs { "--csv", "--svg", "--record" } do
    refused(folder, ("run scene.lua --seconds 0.1 %s town"):format(option))
  end
  refused(folder, "run scene.lua --watch --seconds 0.1 --csv other")
  lu.assertEquals(command.run("run scene.lua --seconds 0.1 --csv notes", folder "").status, 0)
end

function tests.test_a_recording_is_taken_back_from_the_place_of_a_missing_input()
  local folder <close> = files.folder(TEXTS)
  system.output("rm late.lua && ln -s a.rec late.lua", folder "")
  refused(folder, "run scene.lua --seconds 0.5 --record a.rec")
end

function tests.test_nor_one_that_is_first_named_after_a_reload()
  local wait = "until grep -qs playing log || ! kill -0 $!; do sleep 0.01; done"
  for _, option in ipairs { "--csv", "--record" } do
    local folder <close> = files.folder(TEXTS)
    folder("pony.lua", "mass = 100")
    refused(folder, "run scene.lua --watch --seconds 0.1 --csv pony.lua")
    local line = "{ ln pony.lua out; %s run scene.lua --watch --seconds 20 %s out >log & %s;"
      .. " echo \"base = 'pony.lua'\" >animal.lua; wait $!; }"
    local result = system.run(line:format(system.quote(command.path), option, wait), folder "")
    lu.assertEquals({ result.status, system.read(folder "out") }, { 2, "mass = 100" }, result.err)
    lu.assertStrContains(result.err, "pony.lua is an input")
  end
end

function tests.test_two_outputs_are_never_one_file()
  local folder <close> = files.folder { ["scene.lua"] = command.scene "", old = "old" }
  system.output("ln old hard && ln -s new soft && ln -s . here", folder "")
  for _, words in ipairs {
    "--csv new --svg ./new",
    "--csv new --record soft",
    "--svg here/new --record new",
    "--csv old --svg hard",
    "--csv - --svg /dev/stdout",
    "--csv - --record old >>old",
  } do
    lu.assertStrContains(refused(folder, "run scene.lua " .. words), "both name")
  end
end

function tests.test_any_other_file_is_replaced()
  local folder <close> = files.folder(TEXTS)
  system.output("cp horse.lua twin && ln -s new soft", folder "")
  local words = "run scene.lua --seconds 0.5 --csv twin --svg soft --record /dev/null"
  lu.assertEquals(command.run(words, folder "").status, 0)
  lu.assertEquals(#command.rows(system.read(folder "twin")), 30)
  lu.assertStrContains(system.read(folder "new"), "<svg")
end

return tests
