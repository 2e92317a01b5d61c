-- mover:sequence, face a mover, and a gait on an order.

local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local snapshot = require "snapshot_reader"
local stage = require "stage"

local near, between = stage.near, stage.between
local tests = {}

local function error_toward(mover, other)
  return math.abs(mover.frame:yaw_to(other.position - mover.position))
end

local function names_of(events)
  local names = {}
  for _, event in ipairs(events) do
    local is_told = event.data ~= nil or event.name == "arrive" or event.name == "blocked"
    names[#names + 1] = is_told and event.name or nil
  end
  return table.concat(names, " ")
end

function tests.test_the_steps_come_in_turn_and_it_arrives_once_after_the_last()
  stage.everywhere(function(s)
    s:floor()
    local horse, other = s:mover "horse", s:mover(nil, { -9, 0, -4 })
    horse:sequence {
      { go_to = s:at { 3, 0, -8 }, facing = s:way { 1, 0, 0 } },
      { emit = "there", data = "" },
      { wait = 1.5 },
      { emit = "rested", data = { 1, two = { lope.vec(0, 2, 0) } } },
      { follow = { s:at { 8, 0, -8 }, s:at { 9, 0, 0 } }, smooth = true },
      { face = other },
      { emit = "done", data = other },
    }
    local steps = { horse.step }
    s:finish(horse, 40, function()
      if horse.step ~= steps[#steps] then table.insert(steps, horse.step) end
      lu.assertEquals(horse.order, horse.step and "sequence")
      if horse.step == 3 then near(stage.flat_distance(s:feet(horse), { 3, 0, -8 }), 0, 0.5) end
    end)
    lu.assertEquals({ steps, s:count "arrive", s:count "blocked" }, { { 1, 3, 5, 6 }, 1, 0 })
    lu.assertEquals(s.log.there[1].data, "")
    near(s.log.rested[1].time - s.log.there[1].time, 1.5, 1e-9)
    lu.assertEquals(s.log.rested[1].data, { 1, two = { lope.vec(0, 2, 0) } })
    lu.assertEquals({ s.log.done[1].data, s.log.done[1].time }, { other, s.log.arrive[1].time })
    near(stage.flat_distance(s:feet(horse), { 9, 0, 0 }), 0, 1.5)
    near(error_toward(horse, other), 0, 0.1)
  end, { 20, 60 })
end

function tests.test_a_step_that_does_not_stop_hands_on_its_speed_and_a_jump_is_steered()
  local s = stage.meadow()
  local runner, least = s:mover(), math.huge
  runner:sequence {
    { go_to = { 0, 0, -9 }, stop = false },
    { jump = true, height = 1 },
    { go_to = { 0, 0, -20 } },
  }
  local highest = 0
  s:finish(runner, 20, function()
    if math.abs(runner.position.z + 10) < 4 then least = math.min(least, runner.speed) end
    highest = math.max(highest, runner.position.y)
  end)
  near(least, runner:get "max_speed", 0.01)
  near(highest, 1, 0.03)
end

function tests.test_a_blocked_step_ends_it_and_says_which()
  local s = stage.meadow()
  s:box({ 0, 1, -3 }, { 40, 2, 1 })
  local walker, other = s:mover(), s:mover(nil, { 9, 0, 0 })
  walker:sequence { { wait = 0.1 }, { go_to = { 0, 0, -9 } }, { emit = "never" } }
  s:finish(walker, 20)
  walker:sequence { { wait = 0.1 }, { emit = "gone" }, { face = other }, { emit = "never" } }
  other:remove()
  s:run(1)
  local first, second = table.unpack(s.log.blocked)
  lu.assertEquals(
    { first.reason, first.step, second.reason, second.step },
    { "wall", 2, "goal_removed", 3 }
  )
  lu.assertEquals({ s:count "never", s:count "arrive", walker.order }, { 0, 0 })
end

function tests.test_another_order_replaces_it_but_a_detour_does_not()
  local endings = { go_to = "arrive", face = "arrive", stop = "", detour = "end arrive" }
  for order, expected in pairs(endings) do
    local world = files.world()
    local walker = world:add_mover {}
    walker:sequence { { go_to = { 0, 0, -4 } }, { emit = "end", data = 1 } }
    files.run(world, 9)
    walker[order](walker, order == "detour" and { { 2, 0, -2 } } or { 1, 0, 0 })
    lu.assertEquals(names_of(files.run(world, 400)), expected, order)
  end
end

function tests.test_given_in_every_tick_it_runs_once_and_a_loop_goes_round()
  local steps = { { go_to = { 0, 0, -2 } }, { emit = "far", data = {} }, { go_to = { 0, 0, 0 } } }
  local world = files.scripted { update = function(mover) mover:sequence(steps) end }
  lu.assertEquals(names_of(files.run(world, 600)), "far arrive")
  world = files.scripted { update = function(mover) mover:sequence(steps, { loop = true }) end }
  lu.assertStrMatches(names_of(files.run(world, 600)), "far far far[ far]*")
  world = files.scripted {
    start = function(mover) mover:sequence { { wait = 0.1 } } end,
    on = { arrive = function(mover) mover:sequence { { wait = 0.1 } } end },
  }
  lu.assertEquals(#files.run(world, 60, "arrive"), 10)
  world:movers()[1]:sequence({ { emit = "lap" }, { wait = 0 } }, { loop = true })
  lu.assertEquals(#files.run(world, 5, "lap"), 5)
end

function tests.test_one_waits_for_the_others_cue_whose_data_a_behaviour_gets()
  local world, second =
    files.scripted { on = { cue = function(_, event, _, state) state.line = event.data.line end } }
  local first = world:add_mover { position = { 5, 0, 0 } }
  first:sequence {
    { send = "noise", to = second },
    { wait = 2 },
    { send = "cue", to = second, data = { line = 3 } },
  }
  second:sequence { { wait = "cue" } }
  files.run(world, 121)
  world:restore(world:save(), { exact = true })
  lu.assertEquals({ first.order, second.order }, { nil, "sequence" })
  files.run(world, 1)
  lu.assertEquals({ second.order, second:state("test").line }, { nil, 3 })
end

local function play(extra)
  local world = files.world { level = "play" }
  if extra then world:add_mover { name = "extra", position = { 30, 0, 0 } } end
  local horse = world:add_mover { name = "horse", tuning = "horse" }
  local groom = world:add_mover { name = "groom", position = { 9, 0, 0 } }
  world:add_box { center = { 0, 1, -5 }, size = { 3, 2, 0.5 } }
  world:build_navigation { range = 25 }
  groom:follow({ { 9, 0, 3 }, { 12, 0, 0 } }, { loop = true })
  local curve =
    lope.path { from = { 0, 0, -9 }, facing = { 0, 0, -1 }, to = { 6, 0, -9 }, radius = 3 }
  local steps =
    { { go_to = { 0, 0, -9 }, gait = "trot" }, { follow = curve }, { wait = 0.5 }, { jump = true } }
  table.move({ { wait = 1 }, { face = groom }, { emit = "done", data = groom } }, 1, 3, 5, steps)
  return world, horse, steps
end

function tests.test_it_is_rolled_back_from_every_step_and_opens_in_another_build()
  local world, horse, steps = play()
  horse:sequence(steps)
  local saves, hashes = {}, {}
  while horse.order do
    saves[#saves + 1] = world:save()
    lu.assertEquals(files.run(world, 37, "blocked"), {})
    hashes[#hashes + 1] = world:hash()
  end
  lu.assertEquals(snapshot.world(saves[2]).movers[1].sequence.phase, "ordered")
  lu.assertEquals(snapshot.world(saves[2]).movers[1].order.gait, "trot")
  for index = #saves, 1, -1 do
    world:restore(saves[index], { exact = true })
    lu.assertEquals(world:save(), saves[index])
    files.run(world, 37)
    lu.assertEquals(world:hash(), hashes[index])
    world:restore(snapshot.from_another_build(saves[index]))
    lu.assertEquals(names_of(files.run(world, 37 * (#saves - index + 1) + 300)), "done arrive")
  end
end

function tests.test_after_a_patch_its_steps_name_the_same_movers()
  for _, ticks_before in ipairs { 0, 1 } do
    local function begin(world, horse, steps)
      files.run(world, ticks_before)
      horse:sequence(steps)
      return world, horse
    end
    local old = begin(play())
    files.run(old, 100)
    local new, horse = begin(play(true))
    new:restore(old:save())
    lu.assertTrue(horse.position.z < -1)
    lu.assertEquals(files.run(new, 2000, "done")[1].data, new:find "groom")
  end
end

function tests.test_a_client_is_corrected_into_the_servers_sequence_and_then_keeps_up()
  local ends = {}
  for index, role in ipairs { "authority", "predicted" } do
    local world = files.world()
    ends[index] = { world = world, mover = world:add_mover { tuning = "horse" }, packets = {} }
    ends[index].mover:set_role(role, index == 1 and { client = true } or nil)
  end
  for tick = 1, 600 do
    if tick == 30 then
      ends[1].mover:sequence {
        { go_to = { 0, 0, -3 }, gait = "walk" },
        { wait = 0.5 },
        { jump = true },
        { wait = 1 },
        { go_to = { 2, 0, -9 } },
      }
    end
    for index, own in ipairs(ends) do
      local packet = ends[3 - index].packets[tick - 4]
      if packet then own.mover:read_packet(packet) end
      files.run(own.world, 1)
      own.packets[tick] = own.mover:write_packet(index == 1 and "state" or "input")
    end
  end
  files.near(ends[2].mover.position, { 2, 0, -9 }, 0.3)
  lu.assertEquals(ends[2].mover.network.corrections, 1)
end

function tests.test_predict_knows_the_gait_and_the_later_steps()
  for seconds = 1, 12, 2 do
    local world = files.world()
    local horse = world:add_mover { tuning = "horse" }
    horse:sequence({
      { go_to = { 0, 0, -5 } },
      { wait = 1 },
      { follow = { { 3, 0, -12 }, { 9, 0, -30 } }, gait = "canter" },
    }, { gait = "walk" })
    local foreseen = horse:predict(seconds)
    files.run(world, 60 * seconds)
    files.near(horse.position, foreseen, 0.05)
  end
end

function tests.test_a_mistake_names_its_line_its_step_and_the_nearest_name()
  local world = files.world()
  local horse, p = world:add_mover { tuning = "horse" }, { 0, 0, -5 }
  horse:go_to(p)
  local function refused(step, text)
    local where = "test_sequences.lua:" .. debug.getinfo(1, "l").currentline + 1
    local function give() horse:sequence { { wait = 1 }, step } end
    files.refused(give, where .. ": mover:sequence: step 2: ", text)
  end
  refused({ goto_ = p, within = 1 }, "unknown step 'goto_'; did you mean 'go_to'?")
  refused({ go_to = p, witin = 1 }, "did you mean 'within'?")
  refused({ go_to = p, gait = "trott" }, "unknown gait 'trott'; did you mean 'trot'?")
  refused({ go_to = p, wait = 1 }, "make them two steps")
  refused({ wait = -1 }, "'wait'")
  refused({ face = { 0, 1, 0 } }, "along up")
  refused({ face = horse }, "the mover itself")
  refused({ follow = {} }, "empty")
  refused({ emit = "a", data = { print } }, "data[1]")
  refused({ emit = "a", data = { horse.world } }, "data[1] is of type")
  refused({}, "expected one of the keys")
  refused(7, "expected a table")
  files.refused(function() horse:sequence {} end, "empty")
  files.refused(function() horse:face(p, { gait = "galop" }) end, "did you mean 'gallop'?")
  lu.assertEquals(horse.order, "go_to")
end

function tests.test_every_body_turns_after_a_mover_that_moves_and_ends_facing_it()
  for _, preset in ipairs { "biped", "quadruped", "cart", "horse", "dog" } do
    for _, speed in ipairs { 0, 0.02, 0.5, 2 } do
      for _, hz in ipairs { 15, 60 } do
        local s = stage.meadow(hz)
        local watcher, other = s:mover(preset), s:mover({ max_speed = speed }, { 5, 0, 12 })
        other:move { -1, 0, 0 }
        watcher:face(other)
        s:finish(watcher, 30, function() other:move { -1, 0, 0 } end)
        local what = ("%s at %g m/s, %d Hz"):format(preset, speed, hz)
        lu.assertEquals(s:count "arrive", 1, what)
        between(
          error_toward(watcher, other),
          0,
          speed < 1 and 3 or watcher:get "aligned_angle" + 1,
          what
        )
      end
    end
  end
end

function tests.test_facing_a_mover_that_circles_too_fast_still_ends()
  local s = stage.meadow()
  local watcher, other = s:mover { turn_rate = 20 }, s:mover(nil, { 0, 0, 2 })
  watcher:face(other)
  s:finish(watcher, 120, function() other:teleport(watcher.position - watcher.frame.right * 2) end)
  lu.assertEquals(s.log.blocked[1].reason, "unreachable")
end

function tests.test_each_order_keeps_to_its_gait_and_the_next_is_free()
  local orders = { go_to = { 9, 0, -60 }, follow = { { 0, 0, -30 }, { 30, 0, -40 } } }
  for order, goal in pairs(orders) do
    for gait, speed in pairs { walk = 1.4, trot = 3.5, canter = 6, [false] = 11 } do
      local s, top, top_gait = stage.meadow(30), 0, nil
      local horse = s:mover "horse"
      horse[order](horse, goal, { gait = "walk" })
      horse[order](horse, goal, { gait = gait or nil })
      s:finish(horse, 60, function()
        if horse.speed > top then
          top, top_gait = horse.speed, horse.gait
        end
      end)
      between(top, gait and speed - 0.01 or 7, gait and speed + 1e-9 or math.huge, order)
      lu.assertEquals({ s:count "arrive", gait and top_gait }, { 1, gait })
    end
  end
  local s, top = stage.meadow(), 0
  local cart = s:mover(
    stage.cart { gaits = { { name = "creep", speed = 0.4 }, { name = "roll", speed = 9 } } }
  )
  cart:face({ 0, 0, 1 }, { gait = "creep" })
  s:finish(cart, 90, function() top = math.max(top, math.abs(cart.speed)) end)
  lu.assertEquals(s:count "arrive", 1)
  near(top, 0.4, 1e-9)
end

function tests.test_a_gait_outlasts_a_reload_that_reorders_or_removes_it()
  local folder <close> = files.folder()
  local function tune(gaits) return folder("a.lua", "max_speed = 9 gaits = {" .. gaits .. "}") end
  local world = files.world()
  local pony =
    world:add_mover { tuning = tune "{ name = 'walk', speed = 1 }, { name = 'trot', speed = 3 }" }
  local function speed_after(gaits)
    if gaits then files.reloaded(tune(gaits) and world, 1) end
    for _ = 1, 90 do
      pony:go_to({ 0, 0, -99 }, { gait = "trot" })
      files.run(world, 1)
    end
    return pony.speed
  end
  near(speed_after(), 3, 1e-9)
  near(speed_after "{ name = 'trot', speed = 2 }, { name = 'walk', speed = 5 }", 2, 1e-9)
  near(speed_after "{ name = 'walk', speed = 5 }", 3, 1e-9)
end

return tests
