-- Level meshes that are saved again, and worlds that notice saves by themselves.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"
local system = require "system"

local run, contains, floor, wait_for = files.run, files.contains, files.floor, files.wait_for
local tests = {}

local function level(options)
  local folder = files.folder { ["level.obj"] = floor(), ["horse.lua"] = "mass = 1" }
  local world = lope.world(options)
  local mesh = world:add_mesh { file = folder "level.obj" }
  local mover = world:add_mover { tuning = folder "horse.lua" }
  run(world, 5)
  return folder, world, mover, mesh
end

local function height_at(world, x)
  local hit = world:raycast({ x, 99, 0.5 }, { x, -99, 0.5 })
  return hit and math.floor(hit.position.y + 0.5)
end

function tests.test_every_solid_of_a_file_changes_and_keeps_its_place_and_scale()
  local folder <close>, world, _, mesh = level()
  local twin = world:add_mesh { file = folder "level.obj", position = { 100, 1, 0 }, scale = 2 }
  for x = 1, 20 do -- enough for the solids to be put in a tree, by their old bounds
    world:add_sphere { center = { x, 0, 500 }, radius = 1 }
  end
  files.reloaded(world, 0)
  folder("level.obj", floor(-3, 20) .. "f 1 2 3\n")
  files.reloaded(world, 1)
  lu.assertEquals({ height_at(world, 15), height_at(world, 135) }, { -3, -5 })
  lu.assertEquals(
    { mesh.triangle_count, twin.triangle_count, world:stats().triangles },
    { 3, 3, 6 }
  )
  local event = world:events()[1]
  lu.assertEquals({ event.file, event.message }, { folder "level.obj", "triangle_count 2 -> 3" })
end

function tests.test_a_mover_ends_on_ground_that_has_moved()
  for _, height in ipairs { -2, 0.2, 1.2, 7 } do
    local folder <close>, world, mover, mesh = level()
    folder("level.obj", floor(height))
    files.reloaded(world, 1)
    run(world, 60)
    files.near(mover.position, lope.vec(0, height, 0), 0.02)
    lu.assertEquals(mover.ground, mesh)
  end
end

function tests.test_a_mover_in_a_jump_ends_on_ground_that_has_risen()
  local folder <close>, world, mover = level()
  mover:jump()
  run(world, 5)
  lu.assertFalse(mover.grounded)
  folder("level.obj", floor(7))
  files.reloaded(world, 1)
  run(world, 120)
  files.near(mover.position, lope.vec(0, 7, 0), 0.02)
end

function tests.test_a_mover_that_jumps_under_a_mesh_stays_under_it()
  local folder <close>, world, mover = level()
  world:add_plane { point = { 0, -9, 0 } }
  mover:teleport { 0, -8, 0 }
  run(world, 2)
  folder("level.obj", floor(1))
  files.reloaded(world, 1)
  run(world, 60)
  files.near(mover.position, lope.vec(0, -9, 0), 0.02)
end

function tests.test_a_new_roof_does_not_lift_a_mover()
  local folder <close>, world, mover = level()
  folder("level.obj", floor() .. floor(3):gsub("f .*", "f 5 6 7 8"))
  files.reloaded(world, 1)
  run(world, 5)
  files.near(mover.position, lope.vec(0, 0, 0), 0.02)
end

function tests.test_a_bad_mesh_leaves_the_last_good_one()
  local folder <close>, world = level()
  world:add_mesh { file = folder "level.obj", scale = 1e3, position = { 0, -50, 0 } }
  for text, message in pairs {
    [""] = "level.obj:1: ",
    [floor(1) .. "f 1 2 9"] = "level.obj:6: ",
    [floor(1, 1e7)] = "level.obj:1: a vertex", -- too far out for the second solid alone
  } do
    folder("level.obj", text)
    files.refusal(world, message)
    lu.assertEquals(height_at(world, 0), 0)
  end
  os.remove(folder "level.obj")
  files.refusal(world, "level.obj")
  folder("level.obj", floor(1))
  files.reloaded(world, 1)
end

function tests.test_a_removed_mesh_is_no_longer_read()
  local folder <close>, world, _, mesh = level()
  mesh:remove()
  folder("level.obj", "nonsense")
  files.reloaded(world, 0)
end

function tests.test_watch_notices_every_way_of_saving()
  local folder <close>, world, mover = level { watch = true }
  for mass, save in ipairs {
    function() end,
    function(text) folder("horse.lua", text) end,
    function(text) folder("horse.lua", text) end, -- in the same second, at the same size
    function(text) os.rename(folder("new", text), folder "horse.lua") end,
    function(text)
      os.remove(folder "horse.lua")
      contains(wait_for(world, "error").message, "horse.lua")
      folder("horse.lua", text)
    end,
    function(text) -- an older file, with its time kept
      system.output { "touch", "-d", "2001-01-01", folder("new", text) }
      system.output { "cp", "-p", folder "new", folder "horse.lua" }
    end,
  } do
    save("mass = " .. mass)
    if mass > 1 then lu.assertEquals(wait_for(world, "reload").changed, { "mass" }) end
    lu.assertEquals(mover:get "mass", mass)
  end
  folder("horse.lua", "mas = 3")
  contains(wait_for(world, "error").message, "horse.lua:1: ")
  folder("level.obj", floor(-1))
  lu.assertEquals(wait_for(world, "reload").file, folder "level.obj")
end

function tests.test_watch_finds_any_one_of_many_files()
  local folder <close>, world = level { watch = true }
  for index = 1, 200 do
    local position = { index, 0, 0 }
    world:add_mover { tuning = folder(index .. ".lua", "mass = 1"), position = position }
  end
  for _, index in ipairs { 1, 77, 200 } do
    lu.assertEquals(folder(index .. ".lua", "mass = 2"), wait_for(world, "reload").file)
  end
end

return tests
