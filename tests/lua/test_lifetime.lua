-- Removal, closing and collection, in every order.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local run, scripted, refused = files.run, files.scripted, files.refused
local tests = {}

local function uses(mover)
  local steering, frame, input = mover.steering, mover.frame, mover.input
  return {
    function() return mover.position end,
    function() return mover.steering end,
    function() return steering.speed end,
    function() return frame.up end,
    function() return input.move end,
    function() steering:limit_speed(1) end,
    function() mover:go_to { 1, 0, 0 } end,
    function() mover:get "mass" end,
    function() mover:set { mass = 1 } end,
    function() mover:send "hello" end,
    function() mover:remove() end,
  }
end

function tests.test_a_removed_mover_says_so()
  local world = files.world()
  local mover = world:add_mover { name = "horse" }
  local all = uses(mover)
  mover:remove()
  local heir = world:add_mover()
  for _, use in ipairs(all) do
    refused(use, "'horse' was removed")
  end
  refused(function() heir:go_to(mover) end, "removed")
  lu.assertEquals({ mover.valid, mover.name, heir.valid }, { false, "horse", true })
  lu.assertEquals(tostring(mover), "mover(horse, removed)")
  lu.assertNil(world:find "horse")
end

function tests.test_a_removed_solid_says_so()
  local world = lope.world()
  local ball = world:add_sphere { radius = 1 }
  ball:remove()
  refused(function() ball:remove() end, "removed")
  refused(function() return ball.triangle_count end, "removed")
  lu.assertFalse(ball.valid)
  lu.assertNil(world:raycast({ 0, 5, 0 }, { 0, 0, 0 }))
end

function tests.test_a_closed_world_says_so()
  local world = lope.world()
  local mover, floor = world:add_mover { name = "horse" }, world:add_plane()
  local all = uses(mover)
  world:close()
  world:close()
  for _, use in ipairs(all) do
    refused(use, "world is closed")
  end
  refused(function() world:step(0.1) end, "closed")
  refused(function() return world.time end, "closed")
  refused(function() floor:remove() end, "closed")
  lu.assertEquals(
    { world.valid, mover.valid, floor.valid, mover.name },
    { false, false, false, "horse" }
  )
end

function tests.test_a_world_may_be_a_variable_to_be_closed()
  local mover
  do
    local world <close> = lope.world()
    mover = world:add_mover()
  end
  lu.assertFalse(mover.valid)
end

function tests.test_a_path_outlives_its_world()
  local world = lope.world()
  local mover = world:add_mover()
  mover:follow { { 0, 0, -3 } }
  local path = mover.path
  world:close()
  lu.assertAlmostEquals(path.length, 3, 1e-9)
end

function tests.test_a_mover_may_remove_itself_in_any_callback()
  local function remove(mover) mover:remove() end
  local function never() error "it ran on a removed mover" end
  local leave = { update = function() return "b" end, exit = remove }
  local behaviours = {
    { start = remove, update = never },
    { update = remove },
    { on = { go = remove }, update = never },
    { initial = "a", states = { a = { enter = remove, update = never } } },
    { initial = "a", states = { a = leave, b = { enter = never } }, update = never },
  }
  for _, behaviour in ipairs(behaviours) do
    behaviour.name = "quit"
    local world = files.world()
    local mover =
      world:add_mover { tuning = { behaviours = { behaviour, { name = "b", update = never } } } }
    mover:send "go"
    lu.assertEquals({ run(world, 3, "error"), mover.valid }, { {}, false })
  end
end

function tests.test_removing_others_skips_nobody_else()
  local world, log = files.world(), {}
  local function update(mover)
    log[#log + 1] = mover.name
    for _, name in ipairs(mover.name == "b" and { "a", "c" } or {}) do
      if world:find(name) then world:find(name):remove() end
    end
  end
  for name in ("abcd"):gmatch "." do
    world:add_mover { name = name, tuning = { behaviours = { { name = "x", update = update } } } }
  end
  run(world, 2)
  lu.assertEquals(table.concat(log), "abdbd")
end

function tests.test_an_event_still_names_a_mover_that_is_gone()
  local world, mover = scripted { on = { arrive = function(mover) mover:remove() end } }
  mover:go_to { 0, 0, -1 }
  lu.assertIs(run(world, 120, "arrive")[1].mover, mover)
  lu.assertFalse(mover.valid)
end

function tests.test_a_callback_cannot_step_close_or_reload_its_world()
  for _, method in ipairs { "step", "advance", "close", "reload" } do
    local world = scripted { update = function(mover) mover.world[method](mover.world, 0.1) end }
    files.contains(run(world, 3, "error")[1].message, "world:" .. method, "callback")
    lu.assertAlmostEquals(world.time, 3 * files.TICK, 1e-12)
  end
end

function tests.test_an_argument_may_close_the_world_while_it_is_read()
  for _, method in ipairs { "go_to", "move", "teleport", "face", "distance_to", "move_away" } do
    local world = lope.world()
    local mover = world:add_mover()
    local trap = setmetatable({}, { __index = function() return world:close() or 1 end })
    refused(function() mover[method](mover, trap) end, "closed")
  end
end

function tests.test_a_dropped_world_is_collected_with_all_that_is_in_it()
  local watched = setmetatable({}, { __mode = "k" })
  local function play()
    local world, mover
    world, mover = scripted { update = function(_, _, _, state) state.world = world end }
    mover:send("hold", { world, mover })
    mover:emit("hold", { world, mover })
    run(world, 1)
    watched[world], watched[mover] = true, true
  end
  play()
  collectgarbage()
  collectgarbage()
  lu.assertNil(next(watched))
end

function tests.test_a_view_keeps_its_mover_and_world_alive()
  local steering = files.world():add_mover().steering
  collectgarbage()
  lu.assertEquals(steering.goal_distance, math.huge)
end

function tests.test_a_removed_mover_lets_go_of_its_state()
  local world, mover = scripted {}
  local watched = setmetatable({ (mover:state "test") }, { __mode = "v" })
  mover:remove()
  run(world, 1)
  collectgarbage()
  lu.assertEquals(#watched, 0)
end

-- Finalizers run newest first, so one that is older than an object meets it already collected.
function tests.test_a_finalizer_may_use_objects_before_or_after_they_are_collected()
  local results = {}
  local function finalize(held)
    results[#results + 1] = {
      (pcall(held.world.step, held.world, 0.1)),
      (pcall(held.mover.stop, held.mover)),
      (pcall(held.path.at, held.path, 0)),
      (pcall(held.steering.limit_speed, held.steering, 1)),
    }
    held.world:close()
  end
  local function abandon(older)
    local held = older and setmetatable({}, { __gc = finalize }) or {}
    held.world, held.mover = scripted { update = function() end }
    held.path, held.steering = lope.path { points = { { 0, 0, 0 } } }, lope.steering()
    setmetatable(held, { __gc = finalize })
  end
  for _, older in ipairs { true, false } do
    abandon(older)
    collectgarbage()
  end
  lu.assertEquals(results, { { false, false, false, false }, { true, true, true, true } })
end

local function flicker_volumes(world, count)
  for _ = 1, count do
    world:add_volume({ center = { 99, 0, 0 }, size = { 1, 1, 1 } }):remove()
  end
end

function tests.test_a_removed_volume_that_nobody_holds_still_has_its_name_on_exit()
  local world = files.world()
  local notes = setmetatable({}, { __mode = "k" })
  world:add_mover()
  notes[world:add_volume { size = { 4, 4, 4 }, name = "fog" }] = "noted"
  files.run(world, 2)
  world:volumes()[1]:remove()
  flicker_volumes(world, 20)
  collectgarbage()
  world:step(files.TICK)
  flicker_volumes(world, 20)
  collectgarbage()
  local event = world:events()[1]
  lu.assertEquals(
    { event.name, event.volume.name, notes[event.volume] },
    { "exit", "fog", "noted" }
  )
end

function tests.test_removed_volumes_do_not_pile_up()
  local world = files.world()
  local function kilobytes_after(ticks)
    for _ = 1, ticks do
      flicker_volumes(world, 5)
      world:step(files.TICK)
    end
    collectgarbage()
    return collectgarbage "count"
  end
  local before = kilobytes_after(100)
  lu.assertTrue(kilobytes_after(2000) - before < 100) -- 10,000 volumes would take 1,000
end

function tests.test_fields_and_cameras_stay_the_same_value_until_they_are_removed()
  local world, notes = lope.world(), setmetatable({}, { __mode = "k" })
  notes[world:add_gravity { kind = "sphere" }], notes[world:add_camera()] = "field", "camera"
  collectgarbage()
  local field, camera = world:fields()[1], world:cameras()[1]
  local frame = camera.frame
  lu.assertEquals({ notes[field], notes[camera] }, { "field", "camera" })
  field:remove()
  camera:remove()
  lu.assertEquals(
    { field.valid, camera.valid, tostring(frame) },
    { false, false, "frame(removed)" }
  )
  files.refused(function() return field.kind end, "the field was removed")
  files.refused(function() return frame.up end, "the camera was removed")
end

function tests.test_a_field_or_camera_may_go_while_its_arguments_are_read()
  for _, close in ipairs { false, true } do
    local world = lope.world()
    local field, camera = world:add_gravity { kind = "sphere" }, world:add_camera()
    local function fatal(thing)
      local function read() return thing.valid and thing:remove() or 0 end
      return setmetatable(
        {},
        { __index = close and function() return world:close() or 0 end or read }
      )
    end
    local reason = close and "world is closed" or "was removed"
    files.refused(function() camera:follow(fatal(camera)) end, reason)
    files.refused(function() field:set { center = fatal(field) } end, reason)
  end
end

function tests.test_fields_and_cameras_may_be_params_and_state_in_their_own_world()
  local world, mover = files.scripted {
    params = { field = false, camera = false },
    start = function(_, params, state)
      state.field, state.camera = params.field, params.camera
    end,
  }
  local field, camera = world:add_gravity { kind = "sphere" }, world:add_camera()
  mover:set { test = { field = field, camera = camera } }
  files.run(world, 1)
  lu.assertIs(mover:state("test").field, field)
  lu.assertIs(mover:state("test").camera, camera)
  local other = lope.world()
  for _, stranger in ipairs { other:add_gravity { kind = "sphere" }, other:add_camera() } do
    files.refused(function() mover:set { test = { field = stranger } } end, "another world")
  end
end

return tests
