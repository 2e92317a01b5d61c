-- Meshes, from lists and from files.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local system = require "system"

local near, refused = files.near, files.refused
local tests = {}

local CORNERS = { { -1, 0, -1 }, { 1, 0, -1 }, { 1, 0, 1 }, { -1, 0, 1 } }
local HALVES = { { 1, 2, 3 }, { 1, 3, 4 } }

local function drop(world, x, z) return world:raycast({ x, 50, z }, { x, -50, z }) end

function tests.test_a_mesh_from_lists_is_solid_from_both_sides()
  local world = lope.world()
  local mesh = world:add_mesh { vertices = CORNERS, triangles = HALVES }
  lu.assertEquals(mesh.triangle_count, 2)
  lu.assertIs(drop(world, 0.5, -0.2).solid, mesh)
  near(world:raycast({ 0.5, -1, 0 }, { 0.5, 1, 0 }).normal, { 0, -1, 0 }, 1e-6)
  lu.assertNil(drop(world, 1.5, 0))
end

function tests.test_scale_then_frame_then_position()
  local world = lope.world()
  world:add_mesh {
    vertices = CORNERS,
    triangles = HALVES,
    scale = { 5, 1, 1 },
    frame = lope.frame { forward = { 1, 0, 0 } },
    position = { 10, 2, 0 },
  }
  near(drop(world, 10, 4.5).position, { 10, 2, 4.5 }, 1e-5)
  lu.assertNil(drop(world, 14.5, 0))
  world:add_mesh { vertices = CORNERS, triangles = HALVES, scale = 20 }
  near(drop(world, 14.5, 0).position, { 14.5, 0, 0 }, 1e-5)
end

-- A fan from the first corner would cover the notch.
function tests.test_a_concave_face_is_filled_and_not_fanned()
  local folder <close> = files.folder {
    ["l.obj"] = "v 4 0 0\nv 4 0 1\nv 1 0 1\nv 1 0 4\nv 0 0 4\nv 0 0 0\nf 1 2 3 4 5 6\n",
  }
  local world = lope.world()
  lu.assertEquals(world:add_mesh({ file = folder "l.obj" }).triangle_count, 4)
  lu.assertNotNil(drop(world, 3, 0.5))
  lu.assertNotNil(drop(world, 0.5, 3))
  lu.assertNil(drop(world, 1.6, 1.6))
end

function tests.test_files_from_other_programs()
  local rows = files.rows(system.data "obj/expected.csv")
  lu.assertTrue(#rows > 10)
  for _, row in ipairs(rows) do
    local mesh = lope.world():add_mesh { file = system.data("obj/" .. row.file) }
    lu.assertEquals(mesh.triangle_count, row.triangles, row.file)
  end
end

function tests.test_a_refused_mesh_adds_nothing()
  local folder <close> = files.folder { ["bad.obj"] = "v 0 0 0\nv 1 0 0\nf 1 2 7\n" }
  local world = lope.world()
  local function add(options)
    return function() world:add_mesh(options) end
  end
  refused(add { file = folder "bad.obj" }, "bad.obj:3:")
  refused(add { file = folder "none.obj" }, "test_mesh.lua:", "none.obj")
  refused(add { file = folder "" }, "not a plain file")
  refused(add { vertices = CORNERS, triangles = { { 0, 1, 2 } } }, "triangles[1]", "from 1 to 4")
  refused(add { vertices = CORNERS, triangles = { { 1, 2, 3 }, { 1, 2, 5 } } }, "triangles[2]")
  refused(add { vertices = CORNERS, triangles = { { 1, 2, 2.5 } } }, "2.5")
  refused(add { vertices = CORNERS, triangles = { 1, 2, 3 } }, "triangles[1]", "3 indices")
  refused(add { vertices = { { 0, 0, 0 / 0 } }, triangles = HALVES }, "vertices[1]", "NaN")
  refused(add { vertices = CORNERS }, "'triangles'")
  refused(add { vertices = CORNERS, file = folder "bad.obj" }, "both")
  lu.assertEquals(world:stats().solids, 0)
end

return tests
