-- The game in examples/sheepdog, played from outside as the window would.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"
local system = require "system"

local FOLDER = system.root .. "/examples/sheepdog/"
local stick = dofile(FOLDER .. "handler.lua").work_the_dog
local tests = {}

local function start(seed, hz)
  local s = stage.new(hz)
  s.world = lope.world { seed = seed }
  math.randomseed(seed)
  s.world:run_scene(FOLDER .. "trial.lua")
  s:step()
  return s, s.world:find "dog", s.world:state "judge"
end

local function sheep_of(s, number) return s.world:movers()[number + 1] end

function tests.test_a_stick_wins_it()
  for seed = 1, 6 do
    local s, dog, judge = start(seed, seed % 2 == 0 and 30 or 60)
    local gates, passed = { lope.vec(-8, 0, -4), lope.vec(8, 0, 10) }, {}
    s:run(181, function()
      dog:move(stick(s.world))
      for number = 1, 5 do
        local gate = gates[passed[number] or 1]
        local way = gate and sheep_of(s, number).position - gate
        if way and math.abs(way.x) < 3 and math.abs(way.z) < 0.1 then
          passed[number] = (passed[number] or 1) + 1
        end
      end
      return judge.result
    end)
    lu.assertStrContains(judge.result, "Penned", false, "seed " .. seed)
    lu.assertEquals(passed, { 3, 3, 3, 3, 3 })
    s:run(20) -- the door holds them
    for number = 1, 5 do
      stage.near(sheep_of(s, number).position.x, -8, 3)
      stage.near(sheep_of(s, number).position.z, 26, 3.2)
    end
  end
end

function tests.test_it_is_lost_by_standing_still()
  local s, _, judge = start(1, 20)
  s:run(181)
  lu.assertEquals({ judge.result, judge.gate }, { "Out of time", 1 })
end

function tests.test_a_bark_carries_farther_and_a_crouch_less_far()
  local function alarm(distance, act)
    local s, dog = start(1)
    dog:teleport(sheep_of(s, 5).position + { distance, 0, 0 })
    s:run(0.3, function() act(dog) end)
    return sheep_of(s, 5):state("flock").alarm
  end
  local function nothing() end
  lu.assertEquals(alarm(11, nothing), 0)
  lu.assertTrue(alarm(11, function(dog) dog:set_input("bark", 1) end) > 0.1)
  lu.assertTrue(alarm(6, nothing) > 0.1)
  lu.assertEquals(alarm(6, function(dog) dog:crouch(true) end), 0)
end

function tests.test_it_has_under_150_lines()
  local lines = 0
  for _, file in ipairs(system.list(FOLDER)) do
    lines = lines + select(2, system.read(FOLDER .. file):gsub("\n", ""))
  end
  stage.between(lines, 1, 149)
end

return tests
