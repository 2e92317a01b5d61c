-- Modes that behaviours define, and what behaviours do in the built-in ones.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local refused, run, scripted = files.refused, files.run, files.scripted
local tests = {}

local UP = lope.vec(0, 2, 0)

local function rise() return UP end

local function climber(climb, more)
  local behaviour = more or {}
  behaviour.modes = { climb = climb }
  local world, mover = scripted(behaviour)
  mover:teleport { 0, 5, 0 }
  mover:set_mode "climb"
  return world, mover
end

function tests.test_a_mode_gives_the_velocity_and_the_facing_and_has_no_gravity()
  local world, mover = climber(function(_, dt, params, state)
    state.time = state.time + dt
    return { params.speed, 0, 0 }, { 0, 0, 1 }
  end, { params = { speed = 3 }, start = function(_, _, state) state.time = 0 end })
  lu.assertEquals(run(world, 60, "error"), {})
  files.near(mover.position, { 3, 5, 0 }, 1e-4)
  files.near(mover.frame.forward, { 0, 0, 1 }, 1e-6)
  lu.assertAlmostEquals(mover:state("test").time, 1, 1e-9)
  lu.assertEquals(mover.mode, "climb")
end

function tests.test_a_mode_that_returns_nothing_stays_where_it_is()
  local world, mover = climber(function() end)
  run(world, 30)
  files.near(mover.position, { 0, 5, 0 }, 1e-6)
end

function tests.test_a_mode_runs_once_and_after_every_update_of_the_tick()
  local world, calls = files.world(), {}
  local function note(name)
    return function() calls[#calls + 1] = name end
  end
  local first = { name = "first", update = note "first", modes = { climb = note "climb" } }
  local second = { name = "second", update = note "second", modes = { hang = note "hang" } }
  local mover = world:add_mover { tuning = { behaviours = { first, second } } }
  local other = { name = "other", update = function() mover:set_mode "climb" end }
  world:add_mover { tuning = { behaviours = { other } } }
  run(world, 1)
  lu.assertEquals(calls, { "first", "second", "climb" })
end

function tests.test_a_mode_may_hand_over_to_another_without_losing_a_tick()
  local world, mover = scripted {
    modes = { grab = function(self) self:set_mode "climb" end, climb = rise },
  }
  mover:teleport { 0, 5, 0 }
  mover:set_mode "grab"
  run(world, 1)
  files.near(mover.position, { 0, 5 + 2 / 60, 0 }, 1e-5)
end

function tests.test_a_mode_may_end_itself()
  for _, result in ipairs { false, UP } do
    local world, mover = climber(function(self)
      self:set_mode "walk"
      return result or nil
    end)
    lu.assertEquals(run(world, 120, "error"), {})
    lu.assertEquals({ mover.mode, mover.grounded }, { "walk", true })
  end
end

function tests.test_modes_that_hand_over_in_a_ring_are_an_error()
  local world, mover = scripted {
    modes = {
      here = function(self) self:set_mode "there" end,
      there = function(self) self:set_mode "here" end,
    },
  }
  mover:set_mode "here"
  files.contains(run(world, 1, "error")[1].message, "round for ever")
  lu.assertEquals(mover.mode, "walk")
end

function tests.test_a_mode_may_remove_its_mover()
  local world, mover = climber(function(self)
    self:remove()
    return UP
  end)
  lu.assertEquals({ run(world, 2, "error"), mover.valid }, { {}, false })
end

function tests.test_a_bad_result_is_the_behaviours_error()
  for expected, results in pairs {
    ["'velocity', got the string \"walk\""] = { "walk" },
    ["'velocity', got nil"] = { nil, UP },
    ["got NaN"] = { { 0, 0 / 0, 0 } },
    ["'facing', got the number 90"] = { UP, 90 },
    ["zero"] = { UP, { 0, 0, 0 } },
  } do
    local line = debug.getinfo(1, "l").currentline + 1
    local world, mover = climber(function() return results[1], results[2] end)
    local errors = run(world, 1, "error")
    lu.assertEquals({ #errors, mover.mode }, { 1, "fall" })
    files.contains(errors[1].message, ("modes.lua:%d: "):format(line), "'climb'", expected)
    files.contains(errors[1].message, "'test' is paused")
  end
end

function tests.test_only_the_climber_whose_behaviour_is_paused_comes_down()
  local world = files.world()
  local function slip(_, event) error(event.name) end
  local tuning = { behaviours = { { name = "a", modes = { climb = rise }, on = { slip = slip } } } }
  for x = 1, 2 do
    world:add_mover({ tuning = tuning, position = { 5 * x, 3, 0 } }):set_mode "climb"
  end
  run(world, 10)
  world:movers()[2]:send "slip"
  lu.assertEquals(#run(world, 120, "land"), 1)
  lu.assertEquals({ world:movers()[1].mode, world:movers()[2].mode }, { "climb", "walk" })
end

function tests.test_a_reload_changes_a_mode_or_takes_it_away()
  local function climbing(speed)
    return ("return { modes = { climb = function() return { 0, %d, 0 } end } }"):format(speed)
  end
  for file, text in pairs { ["a.lua"] = "return {}", ["t.lua"] = "behaviours = {}" } do
    local folder <close> = files.folder { ["a.lua"] = climbing(1) }
    local world = files.world()
    local tuning = folder("t.lua", 'behaviours = { "a.lua" }')
    local mover = world:add_mover { tuning = tuning, position = { 0, 1, 0 } }
    mover:set_mode "climb"
    run(world, 60)
    folder("a.lua", climbing(2))
    world:reload()
    run(world, 60)
    files.near(mover.position, { 0, 4, 0 }, 1e-4)
    folder(file, text)
    world:reload()
    lu.assertEquals(#run(world, 120, "land"), 1)
    refused(function() mover:set_mode "climb" end, "unknown mode 'climb'")
  end
end

function tests.test_set_mode_takes_only_the_modes_that_this_mover_has()
  local world, mover = climber(rise)
  refused(function() mover:set_mode "climp" end, "mover:set_mode", "did you mean 'climb'")
  refused(function() mover:set_mode "swin" end, "did you mean 'swim'")
  refused(function() mover:set_mode(3) end, "a string", "'mode'")
  refused(function() world:add_mover():set_mode "climb" end, "unknown mode 'climb'", "behaviours")
  lu.assertEquals(mover.mode, "climb")
end

function tests.test_modes_are_checked_when_they_are_loaded()
  refused(function() scripted { modes = { fly = rise } } end, "'fly' is a built-in mode")
  refused(function() scripted { modes = { climb = 2 } } end, "a function", "modes.climb")
  refused(function() scripted { modes = { rise } } end, "a value with no name")
  refused(function() scripted { modes = { [""] = rise } } end, "empty")
  local a, b = { name = "a", modes = { climb = rise } }, { name = "b", modes = { climb = rise } }
  refused(
    function() files.world():add_mover { tuning = { behaviours = { a, b } } } end,
    "'a' and 'b' both have the mode 'climb'"
  )
end

function tests.test_a_mode_that_returns_a_kept_vector_makes_no_garbage()
  local world, mover = climber(rise)
  run(world, 2)
  lu.assertEquals(files.garbage(function() world:step(files.TICK) end), 0)
  lu.assertTrue(mover.position.y > 8)
end

local function diarist()
  local calls = {}
  local world, mover = scripted {
    start = function() calls[#calls + 1] = "start" end,
    update = function() calls[#calls + 1] = "update" end,
    on = {
      poke = function() calls[#calls + 1] = "poke" end,
      wake = function(self) self:set_mode "walk" end,
    },
  }
  return world, mover, calls
end

function tests.test_in_mode_none_only_messages_reach_a_behaviour()
  local world, mover, calls = diarist()
  run(world, 1)
  mover:set_mode "none"
  mover:send "poke"
  run(world, 5)
  lu.assertEquals(calls, { "start", "update", "poke" })
  mover:send "wake"
  run(world, 1)
  lu.assertEquals(calls, { "start", "update", "poke", "update" })
end

function tests.test_in_mode_none_a_behaviour_starts_only_for_a_handler()
  local world, mover, calls = diarist()
  mover:set_mode "none"
  mover:send "unheard"
  run(world, 5)
  lu.assertEquals(calls, {})
  mover:send "poke"
  run(world, 5)
  lu.assertEquals(calls, { "start", "poke" })
end

function tests.test_in_mode_external_behaviours_run()
  local world, mover, calls = diarist()
  mover:set_mode "external"
  run(world, 2)
  lu.assertEquals(calls, { "start", "update", "update" })
end

return tests
