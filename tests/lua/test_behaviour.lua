-- Behaviours: their callbacks, states, environment and errors.

local lu = require "luaunit"
local files = require "files"

local run, scripted, refused = files.run, files.scripted, files.refused
local tests = {}

local function from_file(text, others)
  local folder <close> = files.folder(others)
  local world = files.world()
  return world, world:add_mover { tuning = { behaviours = { folder("test.lua", text) } } }
end

local function error_of(body)
  local head = "return { params = { n = 1, list = { { 1 } } }, update = function(_, _, params)\n"
  local events = run(from_file(head .. body .. "\nend }"), 1, "error")
  lu.assertEquals(#events, 1, body)
  return files.contains(events[1].message, "test.lua:2:")
end

-- A callback that notes its call in `log`, and returns `result`.
local function noting(log, text, result)
  return function()
    log[#log + 1] = text
    return result
  end
end

function tests.test_callbacks_get_the_mover_its_params_and_its_state()
  local calls = {}
  local function note(...) calls[#calls + 1] = { ... } end
  local world, mover = scripted({ params = { a = 1 }, start = note, update = note }, { a = 5 })
  local state, params = mover:state "test", mover:get "test"
  lu.assertEquals({ calls, state, params.a }, { {}, {}, 5 })
  world:step(0.01)
  world:step(0.02)
  lu.assertEquals(calls[1], { mover, params, state })
  lu.assertEquals({ #calls, calls[3] }, { 3, { mover, 0.02, params, state } })
  lu.assertIs(calls[3][4], state)
end

function tests.test_they_run_in_order_and_each_mover_has_its_own_state()
  local log, world = {}, files.world()
  local function named(name)
    local function update(mover, _, _, state)
      state.count = (state.count or 0) + 1
      log[#log + 1] = mover.name .. name .. state.count
    end
    return { name = name, update = update }
  end
  local tuning = { behaviours = { named "z", named "a" } }
  world:add_mover { name = "1", tuning = tuning }
  world:step(files.TICK)
  world:add_mover { name = "2", tuning = tuning }
  world:step(files.TICK)
  lu.assertEquals(log, { "1z1", "1a1", "1z2", "1a2", "2z1", "2a1" })
end

function tests.test_a_lever_acts_in_its_own_tick_only()
  local slow = true
  local world, mover = scripted {
    update = function(mover)
      if slow then mover.steering:limit_speed(1) end
    end,
  }
  mover:go_to { 0, 0, -100 }
  run(world, 60)
  lu.assertAlmostEquals(mover.speed, 1, 1e-6)
  slow = false
  run(world, 60)
  lu.assertAlmostEquals(mover.speed, 6, 1e-6)
end

function tests.test_start_comes_before_a_message_in_the_first_tick()
  local log = {}
  local on = { hello = noting(log, "hello") }
  local world, mover =
    scripted { start = noting(log, "start"), update = noting(log, "update"), on = on }
  mover:send "hello"
  run(world, 2)
  lu.assertEquals(log, { "start", "hello", "update", "update" })
end

function tests.test_a_mover_added_by_a_behaviour_starts_in_the_next_tick()
  local log = {}
  local child = { behaviours = { { name = "child", update = noting(log, "child") } } }
  local world = scripted { start = function(mover) mover.world:add_mover { tuning = child } end }
  run(world, 3)
  lu.assertEquals(log, { "child", "child" })
end

local function grazer(log)
  return {
    initial = "graze",
    update = noting(log, "update", true),
    on = { scare = noting(log, "scared") },
    states = {
      graze = {
        enter = noting(log, "enter graze"),
        update = noting(log, "graze", "graze"),
        exit = noting(log, "exit graze"),
        on = { scare = noting(log, "startled", "run") },
      },
      run = { enter = noting(log, "enter run"), update = noting(log, "run", "rest") },
      rest = {},
    },
  }
end

function tests.test_states()
  local log = {}
  local world, mover = scripted(grazer(log))
  lu.assertEquals(select(2, mover:state "test"), "graze")
  run(world, 1)
  lu.assertEquals(table.concat(log, ", "), "enter graze, graze, update")
  mover:send "scare"
  run(world, 2)
  local after = "startled, exit graze, enter run, scared, run, update, update"
  lu.assertEquals(table.concat(log, ", ", 4), after)
  lu.assertEquals(select(2, mover:state "test"), "rest")
end

function tests.test_a_state_that_does_not_exist_or_a_ring_of_them_is_an_error()
  local function failure(states)
    local world = scripted { initial = "a", states = states }
    return run(world, 2, "error")
  end
  local events = failure { a = { update = noting({}, "", "gallp") }, gallop = {} }
  files.contains(events[1].message, "'gallp'", "did you mean 'gallop'")
  events = failure { a = { enter = noting({}, "", "b") }, b = { enter = noting({}, "", "a") } }
  files.contains(events[1].message, "for ever")
end

function tests.test_the_table_is_checked_when_it_is_loaded()
  local mistakes = {
    ["updat = function() end"] = "unknown key 'updat' in a behaviour; did you mean 'update'?",
    ["when = 5"] = "expected a string for 'when'",
    ["when = 'aligned'"] = "'when' needs an 'update'",
    ["update = print, when = 'alinged'"] = "did you mean 'aligned'?",
    ["update = print, when = 'speed'"] = "'speed' is not a fact that is true or false",
    ["update = print, when = 'aligned > 1'"] = "'aligned' is not a fact that is a number",
    ["update = print, when = 'speed > top', params = { top = 'x' }"] = "'top' is not a number",
    ["update = print, when = 'speed >= 1'"] = "cannot read 'speed >= 1' in 'when'",
    ["update = print, when = 'aligned and arrived'"] = "joined by 'or'",
    ["update = print, when = ('aligned or '):rep(4) .. 'arrived'"] = "at most 4 tests",
    ["when = 'aligned', states = { a = {} }, initial = 'a'"] = "cannot be used with 'states'",
    ["update = 5"] = "expected a function for 'update'",
    ["on = { arrive = true }"] = "'on.arrive'",
    ["states = { graze = { entr = print } }, initial = 'graze'"] = "did you mean 'enter'?",
    ["states = { graze = {} }, initial = 'grase'"] = "did you mean 'graze'?",
    ["states = { graze = {} }"] = "need 'initial'",
    ["start = print"] = "'start' is set twice",
    ["function() end"] = "no name",
  }
  for line, message in pairs(mistakes) do
    local text = "return {\nstart = function() local t = { a = 1 } end,\n" .. line .. "\n}"
    refused(function() from_file(text) end, "test.lua:3: ", message)
  end
  refused(function() from_file "local M = {}\nfunction M.updat() end\nreturn M" end, "test.lua:2: ")
  refused(function() from_file "local M = {}" end, "test.lua:1: ", "return")
end

function tests.test_params_and_globals_are_read_only()
  local writes = {
    "params.n = 2",
    "params.new = 2",
    "params.list[1][1] = 2",
    "table.insert(params.list, 1)",
    "rawset(params, 'n', 2)",
    "count = 1",
    "_G.count = 1",
    "print = nil",
    "math.pi = 3",
    "lope.vec = nil",
    "require('lope').vec = nil",
  }
  for _, write in ipairs(writes) do
    files.contains(error_of(write), "read-only", "'state'")
  end
  error_of "setmetatable(params, nil)"
  error_of "getmetatable('').__index.rep = nil"
  error_of "select(2, pairs(params)).n = 2"
end

function tests.test_read_only_params_still_work_as_tables()
  local world, mover = from_file [[
    return {
      params = { points = { { 0, 0, -1 }, { x = 2, y = 0, z = -1 } }, how = { stop = true } },
      start = function(mover, params, state)
        state.length, state.first, state.seen = #params.points, next(params.how), 0
        for _ in ipairs(params.points) do state.seen = state.seen + 1 end
        for _ in pairs(params.points[2]) do state.seen = state.seen + 10 end
        mover:follow(params.points, params.how)
      end,
    }]]
  lu.assertEquals(#run(world, 200, "arrive"), 1)
  lu.assertEquals(mover:state "test", { length = 2, first = "stop", seen = 32 })
  files.near(mover.position, { 2, 0, -1 }, 0.26)
end

function tests.test_it_cannot_reach_the_system_even_in_a_hosts_interpreter()
  local world, mover = from_file [[
    return { start = function(_, _, state)
      state.reached = os or io or debug or package or load or dofile or loadfile or string.dump
      state.length = lope.vec(3, 4, 0):length()
    end }]]
  run(world, 1)
  lu.assertEquals(mover:state "test", { length = 5 })
  refused(function() from_file "require 'os'" end, "test.lua:1: ", "os.lua")
end

function tests.test_it_may_require_files_beside_it()
  local text = "local m = require 'lib.maths'\nreturn { params = { n = m.twice(require 'n') } }"
  local _, mover = from_file(text, {
    ["lib/maths.lua"] = "local k = require 'n'\nreturn { twice = function(x) return k * x end }",
    ["lib/n.lua"] = "return 2",
    ["n.lua"] = "return 21",
  })
  lu.assertEquals(mover:get("test").n, 42)
  local ring = { ["a.lua"] = "require 'b'", ["b.lua"] = "\nrequire 'a'" }
  refused(function() from_file("require 'a'", ring) end, "b.lua:2: ", "requires itself")
end

function tests.test_an_error_is_reported_once_for_each_mover_and_all_else_goes_on()
  local folder <close> = files.folder {
    ["bad.lua"] = [[
      local function deep(state) state.calls = (state.calls or 0) + 1 return state.none.x end
      return { update = function(_, _, _, state) local _ = deep(state) end }]],
    ["good.lua"] = "return { update = function(_, _, _, s) s.ticks = (s.ticks or 0) + 1 end }",
    ["horse.lua"] = "behaviours = { 'bad.lua', 'good.lua' }",
  }
  local world, calls = files.world(), 0
  for index = 1, 5 do
    world
      :add_mover({ tuning = folder "horse.lua", position = { index * 3, 0, 0 } })
      :go_to { 0, 0, -99 }
  end
  local errors = run(world, 30, "error")
  lu.assertEquals(#errors, 5)
  lu.assertIs(errors[1].mover, world:movers()[1])
  files.contains(
    errors[1].message,
    "bad.lua:1:",
    "stack traceback",
    "bad.lua:2:",
    "'bad' is paused"
  )
  for _, mover in ipairs(world:movers()) do
    calls = calls + (mover:state("bad").calls or 0)
    lu.assertEquals(mover:state("good").ticks, 30)
    lu.assertTrue(mover.speed > 5)
  end
  lu.assertEquals(calls, 5)
end

function tests.test_no_kind_of_error_escapes_the_step()
  local function recurse() return 1 + recurse() end
  local function nest()
    run(scripted { update = nest }, 1)
    error "nested"
  end
  local failures = {
    function() error() end,
    function() error(setmetatable({}, { __tostring = error })) end,
    function() coroutine.yield() end,
    recurse,
    nest,
  }
  for _, fail in ipairs(failures) do
    lu.assertEquals(#run(scripted { update = fail }, 2, "error"), 1)
    local world, mover = scripted { on = { go = fail } }
    mover:send "go"
    lu.assertEquals(#run(world, 2, "error"), 1)
  end
end

function tests.test_a_world_may_be_stepped_from_a_coroutine()
  local log = {}
  local world = coroutine.wrap(scripted) { update = noting(log, "tick") }
  collectgarbage() -- of the coroutine that made the world
  local game = coroutine.wrap(function()
    while true do
      coroutine.yield(run(world, 1, "error"))
    end
  end)
  lu.assertEquals({ game(), game(), log }, { {}, {}, { "tick", "tick" } })
end

function tests.test_when_runs_update_in_just_the_ticks_in_which_it_holds()
  local abs = math.abs
  local conditions = {
    ["would_orbit"] = function(s) return s.would_orbit end,
    ["not aligned"] = function(s) return not s.aligned end,
    ["heading_error > angle"] = function(s) return abs(s.heading_error) > 30 end,
    ["speed<2.5 or arrived"] = function(s) return abs(s.speed) < 2.5 or s.arrived end,
    ["needed_turn_rate > turn_rate"] = function(s) return s.needed_turn_rate > s.turn_rate end,
  }
  for text, holds in pairs(conditions) do
    local expected, got, held, world = {}, {}, 0, files.world()
    local function watch(mover, dt)
      held = holds(mover.steering) and held + dt or 0
      expected[#expected + 1], got[#got + 1] = held, 0
    end
    local function note(_, _, _, _, seconds) got[#got] = seconds end
    local gated = { name = "gated", params = { angle = 30 }, when = text, update = note }
    local behaviours = { { name = "watch", update = watch }, gated }
    world:add_plane()
    local mover = world:add_mover { tuning = { base = "quadruped", behaviours = behaviours } }
    for _, offset in ipairs { { 0, 0, -90 }, { 3, 0, 0 }, { -3, 0, 0 } } do
      mover:go_to(mover.position + offset, { stop = false })
      run(world, 60)
    end
    lu.assertEquals(got, expected, text)
    lu.assertTrue(math.max(table.unpack(got)) > 0 and math.min(table.unpack(got)) == 0, text)
  end
end

function tests.test_when_follows_its_params_and_goes_into_a_snapshot()
  local world, mover = scripted {
    params = { below = 1 },
    when = "speed < below",
    update = function(_, _, _, state, seconds) state.seconds = seconds end,
  }
  world:step(0.125)
  local saved = world:save()
  mover:set { test = { below = 0 } }
  world:step(0.125)
  lu.assertEquals(mover:state("test").seconds, 0.125)
  world:restore(saved)
  world:step(0.125)
  lu.assertEquals(mover:state("test").seconds, 0.25)
end

function tests.test_facts_levers_and_settings_make_no_garbage()
  local options, total = { within = 5 }, 0
  local world, mover = scripted {
    params = { n = 1 },
    update = function(mover, _, params)
      local steering = mover.steering
      total = steering.heading_error + mover.speed + mover:get "max_speed" + mover:get("test").n
      total = total + params.n + mover.input.sprint + mover.input.look.x + #mover.order
      steering:limit_speed(3)
      steering:set_turn_rate(100)
      steering:pivot(options)
      steering:cancel_pivot()
    end,
  }
  mover:go_to { 500, 0, 0 }
  lu.assertEquals(files.garbage(function() world:step(files.TICK) end), 0)
  lu.assertEquals({ total > 0, run(world, 1, "error"), mover.speed }, { true, {}, 3 })
end

return tests
