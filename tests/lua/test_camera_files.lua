-- A camera's tuning file: reading it, overriding it and reloading it.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local refused = files.refused
local reloaded, refusal = files.reloaded, files.refusal
local tests = {}

local function studio(texts, options)
  local folder, world = files.folder(texts), lope.world(options)
  return folder, world, world:add_camera { tuning = folder "camera.lua" }
end

function tests.test_a_camera_starts_with_the_listed_defaults()
  local camera, defaults = lope.world():add_camera(), {}
  for _, setting in ipairs(lope.camera_settings()) do
    lu.assertEquals(camera:get(setting.name), setting.default)
    defaults[setting.name] = setting.default
  end
  lu.assertEquals({ defaults.distance, defaults.height, defaults.pitch }, { 4, 1.5, -15 })
end

function tests.test_a_file_lies_over_its_base_and_under_the_call()
  local folder <close>, world, camera = studio {
    ["camera.lua"] = "base = 'far/base.lua' pitch = 0 height = 2",
    ["far/base.lua"] = "return { distance = 9, height = 5 }",
  }
  files.near(camera.position, { 0, 2, 9 })
  files.near(world:add_camera({ tuning = folder "camera.lua", height = 3 }).position, { 0, 3, 9 })
  local tuning = { base = folder "camera.lua", distance = 1 }
  files.near(world:add_camera({ tuning = tuning }).position, { 0, 2, 1 })
end

function tests.test_a_mistake_names_its_line()
  local folder <close>, world = files.folder(), lope.world()
  for line, message in pairs {
    ["distanse = 3"] = "unknown camera setting 'distanse'; did you mean 'distance'?",
    ["bas = 'other.lua'"] = "unknown camera setting 'bas'; did you mean 'base'?",
    ["behaviours = {}"] = "unknown camera setting 'behaviours'",
    ["distance = '3'"] = "expected a number for 'distance'",
    ["distance = 0 / 0"] = "expected a finite number for 'distance'",
    ["distance = 3,5"] = "'distance' is written 3,5 with a decimal comma",
    ["pitch = 120"] = "pitch is 120, but must be from -90 to 90 degrees",
    ["max_pitch = -85"] = "min_pitch is -80, but must not be above the max_pitch",
    ["lag = 2"] = "'lag' is set twice",
    ["base = 'biped'"] = "unknown preset 'biped'; a camera has none",
    ["base = 'camera.lua'"] = "base goes round in a cycle",
  } do
    local file = folder("camera.lua", "lag = 1\n" .. line)
    refused(function() world:add_camera { tuning = file } end, "camera.lua:2: " .. message)
  end
  lu.assertEquals(world:cameras(), {})
end

function tests.test_both_pitch_limits_may_pass_the_others_default()
  local camera = lope.world():add_camera { tuning = { min_pitch = 85, max_pitch = 89 } }
  lu.assertEquals(camera.pitch, 85)
end

function tests.test_a_reload_says_what_changed_and_leaves_the_overrides()
  local folder <close>, world, camera =
    studio { ["camera.lua"] = "distance = 1 lag = 1 height = 7" }
  local other = world:add_camera { tuning = folder "camera.lua", distance = 8 }
  camera:set { lag = 5 }
  folder("camera.lua", "distance = 2 lag = 2")
  reloaded(world, 1)
  lu.assertEquals(world:events()[1].changed, { "distance", "height", "lag" })
  lu.assertEquals({ camera:get "distance", camera:get "lag", camera:get "height" }, { 2, 5, 1.5 })
  lu.assertEquals({ other:get "distance", other:get "lag" }, { 8, 2 })
  other:unset "distance"
  lu.assertEquals(other:get "distance", 2)
  folder("camera.lua", "distance = 3")
  reloaded(world, 1)
  lu.assertEquals(other:get "distance", 3)
end

function tests.test_only_a_new_pitch_tilts_the_camera()
  local folder <close>, world, camera =
    studio { ["camera.lua"] = "base = 'base.lua'", ["base.lua"] = "pitch = -20" }
  camera:orbit(90, 30)
  folder("base.lua", "pitch = -20 distance = 6")
  reloaded(world, 1)
  lu.assertEquals({ camera.pitch, camera:get "distance" }, { 10, 6 })
  folder("base.lua", "pitch = -40")
  reloaded(world, 1)
  lu.assertEquals(camera.pitch, -40)
  files.near(camera.frame.forward, { -1, 0, 0 })
end

function tests.test_a_bad_file_leaves_the_last_good_version_whole()
  local folder <close>, world, camera = studio { ["camera.lua"] = "distance = 1" }
  folder("camera.lua", "distance = 2\nlag = -1")
  refusal(world, "camera.lua:2: lag is -1")
  local later = world:add_camera { tuning = folder "camera.lua" }
  lu.assertEquals({ camera:get "distance", later:get "distance" }, { 1, 1 })
  folder("camera.lua", "distance = 3")
  reloaded(world, 1)
  lu.assertEquals({ camera:get "distance", later:get "distance" }, { 3, 3 })
end

function tests.test_a_clash_with_one_cameras_override_is_refused_for_all()
  local folder <close>, world, camera = studio { ["camera.lua"] = "distance = 1" }
  local other = world:add_camera { tuning = folder "camera.lua", max_pitch = 0 }
  folder("camera.lua", "distance = 2\nmin_pitch = 10")
  refusal(world, "camera.lua:2: min_pitch is 10", "with what was set on " .. tostring(other))
  lu.assertEquals(camera:get "distance", 1)
end

function tests.test_an_unset_that_would_cross_the_limits_is_refused()
  local camera = lope.world():add_camera { min_pitch = 85, max_pitch = 89 }
  refused(function() camera:unset "max_pitch" end, "camera:unset: min_pitch is 85")
  lu.assertEquals(camera:get "max_pitch", 89)
end

function tests.test_the_file_of_a_removed_camera_is_let_go()
  local folder <close>, world, camera = studio { ["camera.lua"] = "distance = 1" }
  camera:remove()
  folder("camera.lua", "distance = 2")
  reloaded(world, 0)
  lu.assertEquals(world:add_camera({ tuning = folder "camera.lua" }):get "distance", 2)
end

function tests.test_watch_takes_it_in_a_step()
  local folder <close>, world, camera = studio({ ["camera.lua"] = "lag = 1" }, { watch = true })
  folder("camera.lua", "lag = 2")
  lu.assertEquals(files.run(world, 1, "reload")[1].changed, { "lag" })
  lu.assertEquals(camera:get "lag", 2)
end

return tests
