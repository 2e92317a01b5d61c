-- Events and messages.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local run, scripted = files.run, files.scripted
local tests = {}

local function samples(world, mover)
  return {
    true,
    false,
    7,
    0.5,
    "text",
    "zero\0byte",
    lope.vec(1, 2, 3),
    mover,
    world:add_sphere { center = { 50, 0, 0 }, radius = 1 },
    { nested = {} },
    print,
    lope.frame(),
  }
end

local function check_same(got, sent)
  lu.assertEquals(#got, #sent)
  for index, value in ipairs(sent) do
    lu.assertTrue(got[index] == value, tostring(value))
    lu.assertEquals(math.type(got[index]), math.type(value))
  end
end

function tests.test_any_value_may_be_sent_and_comes_in_the_next_tick()
  local got = {}
  local world, mover =
    scripted { on = { gift = function(_, event) got[#got + 1] = event.data end } }
  local sent = samples(world, mover)
  for _, value in ipairs(sent) do
    mover:send("gift", value)
  end
  lu.assertEquals(got, {})
  lu.assertEquals(run(world, 2, "gift"), {})
  check_same(got, sent)
end

function tests.test_any_value_may_be_emitted()
  local sent, got = nil, {}
  local world, mover = scripted {
    start = function(mover)
      for _, value in ipairs(sent) do
        mover:emit("news", value)
      end
    end,
  }
  sent = samples(world, mover)
  for index, event in ipairs(run(world, 2, "news")) do
    lu.assertIs(event.mover, mover)
    got[index] = event.data
  end
  check_same(got, sent)
end

function tests.test_a_message_sent_from_a_handler_waits_a_tick()
  local count = 0
  local function again(mover)
    count = count + 1
    mover:send "ping"
  end
  local world, mover = scripted { on = { ping = again } }
  mover:send "ping"
  run(world, 3)
  lu.assertEquals(count, 3)
end

function tests.test_data_is_let_go_once_it_is_delivered_or_refused()
  local world, mover = scripted {}
  local watched = setmetatable({}, { __mode = "k" })
  local function gift()
    local data = {}
    watched[data] = true
    return data
  end
  mover:send("gift", gift())
  mover:emit("gift", gift())
  files.refused(function() mover:send("", gift()) end, "name")
  files.refused(function() mover:send("gift", 0 / 0) end, "'data'", "NaN")
  run(world, 2)
  collectgarbage()
  lu.assertNil(next(watched))
end

function tests.test_the_host_and_the_behaviour_both_hear_of_an_arrival()
  local heard
  local world, mover = scripted { on = { arrive = function(_, event) heard = event end } }
  mover:go_to { 0, 0, -2 }
  local events = run(world, 120, "arrive")
  lu.assertEquals(events, { { name = "arrive", mover = mover, time = heard.time } })
  lu.assertEquals(events[1], heard)
end

function tests.test_a_landing_has_the_speed_of_the_fall()
  local world = lope.world { gravity = { 0, -10, 0 } }
  local floor = world:add_plane()
  world:add_mover { position = { 0, 5, 0 } }
  local events = {}
  for _, event in ipairs(run(world, 90)) do
    events[event.name] = event
  end
  lu.assertAlmostEquals(events.land.speed, 10, 0.2)
  lu.assertIs(events.land.solid, floor)
  lu.assertEquals({ events.mode.from, events.mode.to }, { "fall", "walk" })
end

function tests.test_a_wall_gives_a_hit_and_then_a_reason()
  local world = files.world()
  local wall = world:add_box { center = { 0, 0, -5 }, size = { 50, 9, 2 } }
  world:add_mover():go_to { 0, 0, -5 }
  local hit = run(world, 45, "hit")[1]
  lu.assertIs(hit.solid, wall)
  files.near(hit.normal, { 0, 0, 1 }, 1e-4)
  lu.assertIsString(run(world, 600, "blocked")[1].reason)
end

function tests.test_a_pivot_gives_its_angle()
  local world = files.world()
  local mover =
    world:add_mover { tuning = { base = "quadruped", behaviours = { "turn_in_place" } } }
  mover:go_to { -10, 0, 10 }
  lu.assertAlmostEquals(run(world, 10, "pivot_start")[1].angle, 135, 0.01)
end

function tests.test_events_that_nobody_reads_make_no_garbage()
  local world, mover = scripted { on = { other = print } }
  local function tick()
    mover:send("unheard", 1)
    mover:emit("unread", 1)
    world:step(files.TICK)
  end
  lu.assertEquals(files.garbage(tick), 0)
end

function tests.test_a_push_has_its_solid_position_and_impulse()
  local world = lope.world { gravity = { 0, -10, 0 } }
  local raft = world:add_box { center = { 0, -1, 0 }, size = { 9, 2, 9 }, dynamic = true }
  world:add_mover { position = { 1, 0, 2 }, tuning = { mass = 60 } }
  local push = files.run(world, 5, "push")[2]
  lu.assertIs(push.solid, raft)
  files.near(push.position, { 1, 0, 2 }, 0.02)
  files.near(push.impulse, { 0, -60 * 10 * files.TICK, 0 }, 1e-6)
end

function tests.test_enter_and_exit_give_the_volume_itself()
  local world = files.world()
  local gate = world:add_volume { center = { 0, 1, -3 }, size = { 2, 2, 1 } }
  world:add_mover():go_to { 0, 0, -6 }
  local seen = {}
  for _, event in ipairs(files.run(world, 120)) do
    if event.volume == gate then seen[#seen + 1] = event.name end
  end
  lu.assertEquals(seen, { "enter", "exit" })
end

return tests
