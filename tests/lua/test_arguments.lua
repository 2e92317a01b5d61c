-- What a mistake in a call says.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local refused = files.refused
local tests = {}

local function scene()
  local world = files.world()
  return world, world:add_mover { name = "horse", tuning = "quadruped" }
end

function tests.test_a_message_starts_with_the_callers_file_and_line()
  local world, mover = scene()
  local here = debug.getinfo(1, "Sl")
  local mistakes = {
    function() mover:go_to "home" end,
    function() mover:set { max_sped = 1 } end,
    function() world:add_mover { tuning = { radius = -1 } } end,
    function() return mover.positon end,
  }
  for index, mistake in ipairs(mistakes) do
    local where = ("%s:%d: "):format(here.source:sub(2), here.currentline + 1 + index)
    lu.assertEquals(refused(mistake):sub(1, #where), where)
  end
end

function tests.test_it_names_the_argument_what_was_expected_and_what_came()
  local world, mover = scene()
  refused(function() mover:go_to(5) end, "mover:go_to", "a vector", "'goal'", "the number 5")
  refused(function() mover:move { 1, 2 } end, "'direction'", "3 numbers", "a list of 2")
  refused(function() mover:move { x = 1, z = 2 } end, "y of the vector 'direction'", "nil")
  refused(function() mover:go_to({ 1, 0, 0 }, { stop = 1 }) end, "a boolean", "'stop'")
  refused(function() mover:go_to({ 1, 0, 0 }, true) end, "a table", "'options'")
  refused(function() mover:follow { 1, 2, 3 } end, "'points[1]'", "a vector")
  refused(function() world:find(7) end, "a string", "'name'")
  refused(function() world:add_box { size = { 1, 1, 1 }, frame = mover } end, "'frame'", "a mover")
  refused(function() lope.world { threads = 0 } end, "'threads'", "1 or more")
  refused(function() lope.world { seed = 1.5 } end, "'seed'", "a whole number")
end

function tests.test_a_misspelt_key_or_member_gets_the_nearest()
  local world, mover = scene()
  refused(function() world:add_mover { postion = { 0, 0, 0 } } end, "did you mean 'position'")
  refused(function() mover:go_to({ 1, 0, 0 }, { withn = 1 }) end, "did you mean 'within'")
  refused(function() mover:go_to({ 1, 0, 0 }, { loop = true }) end, "'loop'")
  refused(function() mover.steering:pivot { rat = 1 } end, "did you mean 'rate'")
  refused(function() return mover.steering.goal_distanse end, "did you mean 'goal_distance'")
  refused(function() mover:goto_ { 1, 0, 0 } end, "did you mean 'go_to'")
  refused(function() mover:get "turnrate" end, "did you mean 'turn_rate'")
  refused(
    function() world:add_sphere { { 0, 0, 0 }, 1 } end,
    "named keys (center, radius, dynamic, name, material, layers)"
  )
  refused(function() return mover[1] end, "the number 1")
end

function tests.test_a_dot_for_a_colon()
  local world, mover = scene()
  refused(function() world.step(1 / 60) end, "world:step", "':', not '.'")
  refused(function() mover.stop() end, "mover:stop", "':', not '.'")
  refused(function() mover.steering.limit_speed(2) end, "':', not '.'")
  refused(function() mover.stop(io.stdout) end, "expected a mover")
end

function tests.test_assigning_says_what_to_do_instead()
  local _, mover = scene()
  refused(function() mover.position = { 1, 0, 0 } end, "mover:teleport")
  refused(function() mover.max_speed = 3 end, "mover:set")
  refused(function() mover.steering.speed = 3 end, "limit_speed")
  refused(function() mover.input.sprint = 1 end, "set_input")
end

local function numeric_doors(world, mover, bad)
  local steering, frame, v = lope.steering(), lope.frame(), { 0, bad, 0 }
  local field, camera = world:add_gravity { kind = "sphere", range = 0 }, world:add_camera()
  return {
    function() world:set_gravity(v) end,
    function() world:add_gravity { kind = "sphere", range = bad } end,
    function() world:add_gravity { kind = "uniform", direction = v } end,
    function() field:set { strength = bad } end,
    function() field:move_to(v) end,
    function() world:add_camera { lag = bad } end,
    function() camera:set { distance = bad } end,
    function() camera:orbit(0, bad) end,
    function() camera:input(bad, 0) end,
    function() camera:input(0, bad) end,
    function() camera:follow({ 0, 0, 0 }, v) end,
    function() mover:set_gravity(v) end,
    function() world:step(bad) end,
    function() world:advance(bad) end,
    function() world:gravity_at(v) end,
    function() world:raycast({ 0, 0, 0 }, v) end,
    function() world:movers_near({ 0, 0, 0 }, bad) end,
    function() world:add_sphere { radius = bad } end,
    function() world:add_plane { normal = v } end,
    function() world:add_capsule { from = v, to = { 1, 0, 0 }, radius = 1 } end,
    function() world:add_height_field { heights = { { 0, 0 }, { 0, bad } } } end,
    function() world:add_height_field { heights = { 0, 0, 0, 0 }, columns = 2, spacing = bad } end,
    function() world:add_volume { size = { 1, 1, 1 }, flow = v } end,
    function() world:raycast({ 9, 1, 9 }, { 9, -1, 9 }).solid:move_to(v) end,
    function() world:add_mover { position = v } end,
    function() world:add_mover { tuning = { max_speed = bad } } end,
    function() lope.world { gravity = v } end,
    function() lope.world { tick_rate = bad } end,
    function() mover:move(v) end,
    function() mover:look(v) end,
    function() mover:face(v) end,
    function() mover:go_to(v) end,
    function() mover:go_to({ 1, 0, 0 }, { within = bad }) end,
    function() mover:follow { { 1, 0, 0 }, v } end,
    function() mover:jump { height = bad } end,
    function() mover:add_impulse(v) end,
    function() mover:add_force(v) end,
    function() mover:root_motion(v) end,
    function() mover:root_motion({ 0, 0, -1 }, bad) end,
    function() mover:scale { gravity = bad } end,
    function() mover:constrain(v) end,
    function() mover:place(v) end,
    function() mover:spine(bad) end,
    function() mover:predict(bad) end,
    function() mover:teleport(v) end,
    function() mover:set_velocity(v) end,
    function() mover:set_input("sprint", bad) end,
    function() mover:set { max_speed = bad } end,
    function() mover.steering:limit_speed(bad) end,
    function() mover.steering:set_turn_rate(bad) end,
    function() mover.steering:pivot { rate = bad } end,
    function() steering:move(frame, { 1, 0, 0 }, bad) end,
    function() steering:seek(frame, v, { 1, 0, 0 }, 0.1) end,
  }
end

function tests.test_nan_infinity_and_strings_are_refused_at_every_door()
  local world, mover = scene()
  for shown, bad in pairs { NaN = 0 / 0, infinity = -math.huge, ['the string "1"'] = "1" } do
    for _, door in ipairs(numeric_doors(world, mover, bad)) do
      refused(door, shown)
    end
  end
  lu.assertEquals({ world.time, world:stats().solids, #world:movers() }, { 0, 1, 1 })
  files.run(world, 10)
  files.near(mover.position, { 0, 0, 0 }, 0.02)
end

-- In C, -1 stands for "as tuned" and a zero facing for "any".
function tests.test_the_cores_markers_cannot_be_passed_by_accident()
  local world, mover = scene()
  refused(function() mover:go_to({ 1, 0, 0 }, { within = -1 }) end, "'within'", "0 or more")
  refused(function() mover.steering:pivot { rate = -1 } end, "'rate'")
  refused(function() mover:jump { height = -1 } end, "'height'", "0 or more")
  refused(function() mover:constrain { 0, 0, 0 } end, "normal", "zero")
  refused(function() world:add_mover { facing = { 0, 0, 0 } } end, "facing", "zero")
  refused(function() world:add_mover { name = "a\0b" } end, "zero byte")
end

function tests.test_handles_of_another_world_are_refused()
  local world, mover = scene()
  local _, stranger = scene()
  local chase = { behaviours = { "chase" }, chase = { target = stranger } }
  refused(function() mover:go_to(stranger) end, "another world")
  refused(function() mover:distance_to(stranger) end, "another world")
  refused(function() mover:send("see", stranger) end, "another world")
  local pool = stranger.world:add_volume { size = { 1, 1, 1 } }
  refused(function() mover:send("see", pool) end, "another world")
  refused(function() world:add_mover { tuning = chase } end, "chase.target", "another world")
end

function tests.test_a_height_field_names_the_row_or_the_number_that_is_wrong()
  local world = lope.world()
  local SQUARE = { { 0, 0 }, { 0, 0 } }
  for expected, options in pairs {
    ["2 numbers for 'heights[2]', got 3"] = { heights = { { 0, 0 }, { 0, 0, 0 } } },
    ["3 numbers for 'heights[1]', got 2"] = { heights = SQUARE, columns = 3 },
    ["'heights[2][1]', got the boolean"] = { heights = { { 0, 0 }, { true, 0 } } },
    ["'heights[2]', got the number 1"] = { heights = { { 0, 0 }, 1 } },
    ["'heights[3]', got a table"] = { heights = { 0, 0, {}, 0 }, columns = 2 },
    ["or else 'columns'"] = { heights = { 0, 0, 0, 0 } },
    ["5 numbers, which do not fill rows of 2"] = { heights = { 0, 0, 0, 0, 0 }, columns = 2 },
    ["2 or more for 'columns'"] = { heights = { 0, 0 }, columns = -2 },
    ["an empty list"] = { heights = {} },
    ["at least 2"] = { heights = { {}, {} } },
    ["'spacing', got a list of 3"] = { heights = SQUARE, spacing = { 1, 1, 1 } },
    ["'spacing.z', got nil"] = { heights = SQUARE, spacing = { x = 1, y = 1 } },
    ["a boolean for 'dynamic'"] = { heights = SQUARE, dynamic = 1 },
  } do
    refused(function() world:add_height_field(options) end, "world:add_height_field", expected)
  end
  lu.assertEquals(world:stats().solids, 0)
end

function tests.test_a_refused_scale_scales_nothing()
  local world = lope.world { gravity = { 0, -10, 0 } }
  local mover = world:add_mover()
  local many = {}
  for index = 1, 9 do
    many[lope.settings()[index].name] = 1
  end
  refused(function() mover:scale { gravity = 2, max_sped = 2 } end, "did you mean 'max_speed'")
  refused(function() mover:scale { gravity = 2, 3 } end, "names of settings", "the number 1")
  refused(function() mover:scale(2) end, "a table such as")
  refused(function() mover:scale(many) end, "at most 8")
  world:step(0.1)
  files.near(mover.velocity, { 0, -1, 0 }, 1e-6)
end

function tests.test_a_change_says_what_it_needs()
  local _, mover = scene()
  refused(function() mover:crouch() end, "a boolean", "'crouch'")
  refused(function() mover:jump { in_ari = true } end, "did you mean 'in_air'")
  refused(function() mover:place { 0, 1, 0 } end, "mover:place", "'external'")
  refused(function() mover.mode = "fly" end, "mover:set_mode")
end

function tests.test_a_list_of_three_numbers_may_have_no_other_keys()
  local _, mover = scene()
  refused(function() mover:go_to { 1, 0, 3, stop = false } end, "key 'stop'", "'goal'")
  refused(function() mover:go_to { 1, 0, 3, [9] = 1 } end, "the number 9", "'goal'")
  refused(function() mover:follow { { 1, 0, 0 }, { 2, 0, 0, w = 1 } } end, "'w'", "'points[2]'")
  lu.assertNil(mover.order)
  local _, holder = files.scripted { params = { home = lope.vec(), way = { 1, 2, 3, w = 1 } } }
  refused(function() holder:set { test = { home = { 1, 2, 3, w = 1 } } } end, "test.home", "'w'")
  refused(function() holder:go_to(holder:get("test").way) end, "'w'")
end

function tests.test_an_object_of_the_users_may_be_a_vector()
  files.near(lope.vec { x = 1, y = 2, z = 3, name = "gate" }, { 1, 2, 3 })
  files.near(lope.vec(setmetatable({ 1, 2, 3, name = "gate" }, {})), { 1, 2, 3 })
  files.near(lope.vec { [3] = 3, [2] = 2, [1] = 1 }, { 1, 2, 3 })
end

function tests.test_a_field_takes_only_the_keys_of_its_kind()
  local world, origin = lope.world(), { 0, 0, 0 }
  for _, case in ipairs {
    { {}, "'kind'", "got nil" },
    { { kind = "spere" }, "did you mean 'sphere'" },
    { { kind = "sphere", strenght = 1 }, "did you mean 'strength'" },
    { { kind = "sphere", size = { 1, 1, 1 } }, "'size' is not a key of a sphere field" },
    { { kind = "line", from = origin, to = origin, center = origin }, "'center' is not a key" },
    { { kind = "line", from = origin }, "'to'" },
    { { kind = "box" }, "'size'" },
    { { kind = "uniform" }, "'direction'" },
    { { kind = "uniform", direction = { 0, 1, 0 }, size = origin }, "size" },
    { { kind = "sphere", range = -1 }, "'range'", "0 or more" },
  } do
    refused(function() world:add_gravity(case[1]) end, "world:add_gravity", table.unpack(case, 2))
  end
  lu.assertEquals(world:fields(), {})
end

function tests.test_mistakes_with_a_camera()
  local world, mover = scene()
  local camera, stranger = world:add_camera { target = mover }, select(2, scene())
  refused(function() world:add_camera { distanse = 3 } end, "did you mean 'distance'")
  refused(function() world:add_camera { distance = -1 } end, "world:add_camera: distance is -1")
  refused(function() world:add_camera { target = "horse" } end, "a mover for 'target'")
  refused(function() world:add_camera { tuning = 5 } end, "a file or a table for 'tuning'")
  refused(function() camera:set_target(stranger) end, "another world")
  refused(function() camera:get "hieght" end, "did you mean 'height'")
  refused(function() camera:unset "hieght" end, "did you mean 'height'")
  refused(function() camera:set { distance = 9, lagg = 1 } end, "did you mean 'lag'")
  refused(function() camera:set { distance = 9, min_pitch = 85 } end, "max_pitch")
  refused(function() camera.frame:turn(5) end, "read-only", "camera:orbit")
  lu.assertEquals({ camera:get "distance", #world:cameras() }, { 4, 1 })
end

return tests
