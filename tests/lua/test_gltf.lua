-- glTF and GLB levels as files. test_gltf_geometry.lua has the rest.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"
local system = require "system"

local near, refused = files.near, files.refused
local tests = { setUp = require("gltf").need_reader }

local function drop(world, x, z) return world:raycast({ x, 50, z }, { x, -50, z }) end

-- A square from 0 to 1 in x and z, then its six indices.
local function square(y, last)
  return ("<" .. ("f"):rep(12) .. ("H"):rep(6)):pack(
    0,
    y,
    0,
    1,
    y,
    0,
    1,
    y,
    1,
    0,
    y,
    1,
    0,
    1,
    2,
    0,
    2,
    last or 3
  )
end

local TEMPLATE = [[{ "asset": { "version": "$version" }, $extra "scene": 0,
  "scenes": [ { "nodes": $roots } ], "nodes": [ $nodes ],
  "meshes": [ { "name": "tile", "primitives": [ $primitive ] } ],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "count": $count, "type": "VEC3" },
    { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" } ],
  "bufferViews": [
    { "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 12 } ],
  "buffers": [ { $uri "byteLength": 60 } ] }]]

local USUAL = {
  version = "2.0",
  extra = "",
  roots = "[0]",
  nodes = '{ "mesh": 0 }',
  primitive = '{ "attributes": { "POSITION": 0 }, "indices": 1 }',
  count = "4",
  uri = '"uri": "tile.bin",',
}

local function gltf(parts)
  return (TEMPLATE:gsub("%$(%a+)", function(key) return parts[key] or USUAL[key] end))
end

local function glb(bytes)
  local json = gltf { uri = "" }
  json = json .. (" "):rep(-#json % 4)
  local chunks = ("<I4c4"):pack(#json, "JSON") .. json .. ("<I4c4"):pack(#bytes, "BIN") .. bytes
  return ("<c4I4I4"):pack("glTF", 2, 12 + #chunks) .. chunks
end

local function load(parts, bytes)
  local folder <close> =
    files.folder { ["a.gltf"] = gltf(parts), ["tile.bin"] = bytes or square(0) }
  local world = lope.world()
  return world, world:add_mesh { file = folder "a.gltf" }
end

function tests.test_the_samples_have_their_triangles_and_their_size()
  local halves = { ["BoxTextured.glb"] = 0.5, ["AnimatedMorphCube.gltf"] = 1 }
  local rows = files.rows(system.data "gltf/expected.csv")
  lu.assertEquals(#rows, 2)
  for _, row in ipairs(rows) do
    local world = lope.world()
    local mesh = world:add_mesh { file = system.data("gltf/" .. row.file) }
    lu.assertEquals(mesh.triangle_count, tonumber(row.triangles))
    near(drop(world, 0.1, 0.2).position, { 0.1, halves[row.file], 0.2 }, 1e-4)
  end
end

-- The child is scaled to 4 by 1 and moved 1 along x; its parent turns x to -z, and lifts it.
function tests.test_nodes_scale_turn_and_move_within_their_parents()
  local world, mesh = load {
    roots = "[0, 2]",
    nodes = [[{ "children": [1], "translation": [10, 2, 0],
        "rotation": [0, 0.70710678, 0, 0.70710678] },
      { "mesh": 0, "scale": [4, 1, 1], "translation": [1, 0, 0] },
      { "mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 3, 0, 1] },
      { "mesh": 0, "name": "in no scene" }]],
  }
  lu.assertEquals(mesh.triangle_count, 4)
  near(drop(world, 10.5, -4.9).position, { 10.5, 2, -4.9 }, 1e-5)
  near(drop(world, -6.9, 0.5).position, { -6.9, 3, 0.5 }, 1e-5)
  local gaps = { { 10.5, -0.9 }, { 10.5, -5.1 }, { 9.9, -3 }, { -4.9, 0.5 }, { 0.5, 0.5 } }
  for _, gap in ipairs(gaps) do
    lu.assertNil(drop(world, gap[1], gap[2]))
  end
end

function tests.test_fans_count_and_lines_do_not()
  local _, mesh = load {
    primitive = [[{ "attributes": { "POSITION": 0 }, "mode": 6 },
      { "attributes": { "POSITION": 0 }, "mode": 1 },
      { "attributes": { "POSITION": 0 }, "mode": 0 }]],
  }
  lu.assertEquals(mesh.triangle_count, 2)
end

function tests.test_a_glb_and_escaped_names_and_a_missing_texture()
  local folder <close> = files.folder {
    ["Tile.GLB"] = glb(square(1)),
    ["b.gltf"] = gltf {
      uri = '"uri": "my%20caf%C3%A9.bin",',
      extra = '"images": [{ "uri": "no.png" }],',
    },
    ["my café.bin"] = square(2),
  }
  local world = lope.world()
  world:add_mesh { file = folder "Tile.GLB", scale = 3 }
  near(drop(world, 2.5, 2.5).position, { 2.5, 3, 2.5 }, 1e-5)
  world:add_mesh { file = folder "b.gltf", position = { 9, 0, 0 } }
  near(drop(world, 9.5, 0.5).position, { 9.5, 2, 0.5 }, 1e-5)
end

function tests.test_a_buffer_that_is_saved_alone_is_reloaded()
  local folder <close> = files.folder { ["a.gltf"] = gltf {}, ["tile.bin"] = square(0) }
  local world = files.world { watch = true }
  world:add_mesh { file = folder "a.gltf", position = { 0, 5, 0 } }
  files.reloaded(world, 0)
  system.write(folder "tile.bin", square(1))
  files.reloaded(world, 1)
  near(drop(world, 0.5, 0.5).position, { 0.5, 6, 0.5 }, 1e-5)
  os.remove(folder "tile.bin")
  files.refusal(world, "a.gltf:1: cannot read", "tile.bin")
  files.run(world, 1)
  system.write(folder "tile.bin", square(2))
  files.wait_for(world, "reload")
  near(drop(world, 0.5, 0.5).position, { 0.5, 7, 0.5 }, 1e-5)
end

function tests.test_faults_name_the_file_and_the_cause()
  local cases = {
    { { uri = '"uri": "gone.bin",' }, "gone.bin" },
    { { extra = "," }, "not valid glTF 2.0: JSON parse error" },
    { { version = "1.0" }, "version" },
    { { count = "400000" }, "not valid glTF" },
    { { nodes = '{ "children": [0] }' }, "not valid glTF" },
    { { nodes = '{ "mesh": 7 }' }, "not valid glTF" },
    { { nodes = "{}" }, "no triangles" },
    {
      { nodes = '{ "mesh": 0, "scale": [1e20, 1, 1] }' },
      "'tile' has a vertex that is not finite",
    },
    { {}, "'tile' has a vertex that is not finite", square(0 / 0) },
    { {}, "not valid glTF", square(0):sub(1, 30) },
    { {}, "names vertex 9, but has only 4", square(0, 9) },
    { { uri = '"uri": "data:application/gltf-buffer;base64,A!",' }, "not base64" },
    { { uri = '"uri": "tile.bin%00.png",' }, "no file's name" },
    { { uri = "" }, "buffers[0].uri is missing" },
    { { extra = '"extras": ' .. ("["):rep(1e5) .. ("]"):rep(1e5) .. "," }, "nested more than" },
    { { extra = '"extras": [' .. ("0,"):rep(1e7) .. "0]," }, "more than 10000000 values" },
  }
  for _, case in ipairs(cases) do
    refused(function() load(case[1], case[3]) end, "a.gltf:1: ", case[2])
  end
end

function tests.test_a_fault_in_the_json_has_its_line()
  refused(function() load { nodes = "{ mesh: 0 }" } end, "a.gltf:2: ", "JSON parse error")
end

function tests.test_an_embedded_buffer_in_a_file_as_any_editor_saves_it()
  local data = "AAAAAAAAAEAAAAAAAACAPwAAAEAAAAAAAACAPwAAAEAAAIA/AAAAAAAAAEAAAIA\\/AAABAAIAAAACAAMA"
  local text = gltf {
    uri = '"uri": "data:application/octet-stream;base64,' .. data .. '",',
    nodes = '{ "mesh": 0, "name": "caf\xe9 \\" ' .. ("["):rep(2000) .. '" }',
  }
  local plain = text:gsub("\xe9", "e")
  for _, saved in ipairs { text, "\u{feff}" .. plain, "\xff\xfe" .. plain:gsub(".", "%0\0") } do
    local folder <close> = files.folder { ["a.gltf"] = saved }
    local world = lope.world()
    world:add_mesh { file = folder "a.gltf" }
    near(drop(world, 0.9, 0.9).position, { 0.9, 2, 0.9 }, 1e-5)
  end
end

-- A snapshot knows its level by the bits of the vertices. Lope 0.1.0 wrote this one.
function tests.test_a_game_that_an_earlier_release_saved_on_a_level_still_opens()
  local world = load {
    roots = "[0, 2]",
    nodes = [[{ "children": [1], "translation": [0.1, 2.3, -7.7], "scale": [1.1, 1.1, 1.1],
        "rotation": [0.1, 0.2, 0, 0.97467943] },
      { "mesh": 0, "scale": [4.2, 1, -0.3], "rotation": [0, 0.29552021, 0, 0.95533649] },
      { "mesh": 0, "matrix": [0.3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.7, 0, -5.1, 3, 0, 1] }]],
    primitive = [[{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 5 },
      { "attributes": { "POSITION": 0 }, "mode": 6 }]],
  }
  world:restore(system.read(system.root .. "/tests/kept/format-1-gltf.snapshot"))
  lu.assertAlmostEquals(world.time, 0.05, 1e-9)
end

-- It ignored morph weights and skins, so its digest of such a level is of another shape.
function tests.test_such_a_game_opens_on_a_level_that_is_now_deformed_but_on_no_other()
  local saved = system.read(system.root .. "/tests/kept/format-1-gltf.snapshot")
  local morphed =
    '{ "attributes": { "POSITION": 0 }, "indices": 1, "targets": [{ "POSITION": 0 }] }'
  local plain = load { primitive = morphed }
  refused(function() plain:restore(saved) end, "another scene")
  local world = load { nodes = '{ "mesh": 0, "weights": [0.5] }', primitive = morphed }
  files.contains(world:restore(saved)[1], "a.gltf", "was reshaped")
  lu.assertAlmostEquals(world.time, 0.05, 1e-9)
end

function tests.test_a_glb_that_is_cut_short_is_refused()
  local whole, world = glb(square(0)), lope.world()
  local folder <close> = files.folder {}
  for size = 0, #whole - 1, 13 do
    local file = system.write(folder(size .. ".glb"), whole:sub(1, size))
    refused(function() world:add_mesh { file = file } end, ".glb:1: ")
  end
end

function tests.test_the_command_checks_one_and_keeps_its_buffers_within_the_roots()
  local outer <close> = files.folder { ["tile.bin"] = square(0), ["a.glb"] = glb(square(0)) }
  outer("game/b.gltf", gltf { uri = '"uri": "../tile.bin",' })
  local command = system.build .. "/src/cli/lope"
  lu.assertStrContains(system.output({ command, "check", "a.glb" }, outer "."), "mesh")
  local result = system.run({ command, "check", "b.gltf" }, outer "game")
  lu.assertStrContains(result.out .. result.err, "outside the roots")
end

return tests
