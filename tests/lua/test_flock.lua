-- The stock flock, and mover:sense_flock under it.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local between, near = stage.between, stage.near
local tests = {}

local function flock_of(s, preset, count, apart, params)
  local flock, side = {}, math.ceil(math.sqrt(count))
  for i = 1, count do
    local x, z = (i - 1) % side - (side - 1) / 2, (i - 1) // side - (side - 1) / 2
    local tuning = { base = preset, behaviours = { "flock" }, flock = params }
    flock[i] = s:mover(tuning, { x * apart, 0, z * apart }, { math.sin(i), 0, math.cos(i) })
  end
  return flock
end

-- The middle of the flock, and how far the farthest member is from that.
local function middle_of(flock)
  local middle, spread = lope.vec(), 0
  for _, member in ipairs(flock) do
    middle = middle + member.position / #flock
  end
  for _, member in ipairs(flock) do
    spread = math.max(spread, member:distance_to(middle))
  end
  return middle, spread
end

-- The radius of a disc that gives each member a square of its length and a metre, twice over.
local function room_for(flock)
  local size = math.max(flock[1]:get "length", 2 * flock[1]:get "radius") + 1
  return size * math.sqrt(2 * #flock / math.pi)
end

function tests.test_it_gathers_without_bumping_and_then_mostly_rests()
  for index, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    local s = stage.new(index % 2 == 0 and 30 or 60, stage.PLACES[index % 3 + 1])
    s:floor()
    local flock = flock_of(s, preset, 12, 9)
    s:run(30)
    local start, resting, ticks = middle_of(flock), 0, 0
    s:run(60, function()
      between(select(2, middle_of(flock)), 0, room_for(flock), preset .. "'s spread")
      for _, member in ipairs(flock) do
        between(member.speed, 0, 1.5, preset .. "'s speed")
        resting, ticks = resting + (member.speed == 0 and 1 or 0), ticks + 1
      end
    end)
    between(resting / ticks, 0.5, 0.97, preset .. "'s share of rest")
    between((middle_of(flock) - start):length(), 0, 6, preset .. "'s drift")
    lu.assertEquals(s:count "bump", 0, preset)
  end
end

function tests.test_it_shies_from_a_stranger_and_keeps_together()
  for _, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    local s = stage.meadow()
    local flock = flock_of(s, preset, 12, 3.5)
    local wolf = s:mover({ max_speed = 1.5 }, { 0, 0, 25 })
    s:run(8)
    s:run(40, function()
      local middle, spread = middle_of(flock)
      wolf:move((middle - wolf.position):unit())
      between(spread, 0, 1.5 * room_for(flock), preset .. "'s spread")
      for _, member in ipairs(flock) do
        between(member:distance_to(wolf), 2, math.huge, preset .. "'s distance")
      end
    end)
    between(middle_of(flock):length(), 30, 70, preset .. "'s flight")
    between(s:count "bump", 0, 0, preset .. "'s bumps")
  end
end

-- Counts the times that a mover's yaw rate turns back by more than 10 degrees a second.
local function count_reversals(mover)
  local count, sense, extreme = 0, 1, 0
  return function()
    local change = (mover.steering.yaw_rate - extreme) * sense
    if change < -10 then
      count, sense = count + 1, -sense
    end
    if change > 0 or change < -10 then extreme = mover.steering.yaw_rate end
    return count
  end
end

-- It thinks ten times a second, so a turn in pulses would reverse twenty times.
function tests.test_it_turns_smoothly_while_it_is_driven_round_a_bend()
  for index, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    local s = stage.meadow(({ 60, 144, 60, 30 })[index])
    local flock, counters = flock_of(s, preset, 9, 3.5), {}
    local wolf = s:mover({ max_speed = 3 }, { 0, 0, 12 })
    local function drive()
      local behind = lope.vec(0, 0, 6):rotate({ 0, 1, 0 }, 10 * s.world.time)
      wolf:go_to(middle_of(flock) + behind)
      for _, count in ipairs(counters) do
        count()
      end
    end
    s:run(8, drive)
    for i, member in ipairs(flock) do
      counters[i] = count_reversals(member)
    end
    s:run(20, drive)
    between(middle_of(flock):length(), 20, math.huge, preset .. "'s flight")
    for _, count in ipairs(counters) do
      between(count() / 20, 0, 2, preset .. "'s reversals in a second")
    end
  end
end

function tests.test_a_member_on_the_move_has_no_goal()
  local s = stage.meadow()
  local sheep = flock_of(s, "dog", 1, 1)[1]
  s:mover({}, { 0, 0, 2 })
  s:run(1)
  between(sheep.speed, 0.5, 4)
  lu.assertEquals({ sheep.steering.goal, sheep.steering.goal_distance }, { nil, math.huge })
end

function tests.test_with_a_threat_named_it_minds_nobody_else()
  local s = stage.meadow()
  local flock = flock_of(s, "biped", 4, 2, { threat = "wolf", graze = 1e6 })
  s:mover({}, { 0, 0, 3 })
  s:run(5)
  between(middle_of(flock):length(), 0, 0.01)
  local wolf = s.world:add_mover { name = "wolf", position = { 3, 0, 0 } }
  s:run(5)
  between(middle_of(flock).x, -8, -3)
  wolf:remove()
  s:run(5)
  lu.assertEquals(flock[1].speed, 0)
end

function tests.test_it_can_be_herded_through_a_gate()
  for _, case in ipairs { { "biped", 3 }, { "dog", 2.5 }, { "quadruped", 5 } } do
    for _, gate in ipairs { 0, 9 } do
      local s = stage.meadow(30)
      for side = -1, 1, 2 do
        s:box({ gate + side * (30 + case[2] / 2), 0.6, -20 }, { 60, 1.2, 0.2 })
      end
      local flock, dog = flock_of(s, case[1], 10, 3), s:mover({ max_speed = 3 }, { 0, 0, 15 })
      local herded = s:run(120, function()
        -- The dog keeps behind whichever is farthest from the gate.
        local last, mouth = nil, lope.vec(gate, 0, -21)
        for _, member in ipairs(flock) do
          local is_last = not last or member:distance_to(mouth) > last:distance_to(mouth)
          if member.position.z > -20.5 and is_last then last = member end
        end
        if not last then return true end
        local spot = last.position + (last.position - mouth):unit() * 4.5
        dog:go_to { spot.x, 0, math.max(spot.z, -19) }
      end)
      lu.assertTrue(herded, ("%s, with the gate at %d"):format(case[1], gate))
    end
  end
end

function tests.test_it_is_not_driven_off_a_ledge()
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 16, 1, 16 })
  local flock, wolf = flock_of(s, "dog", 6, 2), s:mover({ max_speed = 2 }, { 0, 0, 7 })
  s:run(40, function() wolf:go_to(flock[1]) end)
  for _, member in ipairs(flock) do
    near(member.position.y, 0, 0.01)
  end
end

function tests.test_it_flees_round_a_planet_and_through_the_air()
  for _, mode in ipairs { "walk", "fly" } do
    local s, flock = stage.new(), {}
    s.world:add_sphere { radius = 25 }
    s.world:add_gravity { kind = "sphere", radius = 25 }
    local height = mode == "fly" and 30 or 25
    for i = 1, 8 do
      local up = lope.vec(i % 3 * 0.1, 1, i // 3 * 0.1):unit()
      flock[i] = s.world:add_mover { position = up * height, tuning = { behaviours = { "flock" } } }
      flock[i]:set_mode(mode)
    end
    local wolf = s:mover({ max_speed = 1.5 }, lope.vec(0, 1, -0.3):unit() * height)
    wolf:set_mode(mode)
    s:run(40, function() wolf:go_to(flock[1]) end)
    local middle, spread = middle_of(flock)
    between(spread, 0, 1.5 * room_for(flock), mode)
    between((middle - { 0, height, 0 }):length(), 20, 70, mode)
  end
end

function tests.test_the_rules_add_up_as_written()
  local s = stage.meadow()
  local sheep, mate = s:mover {}, s:mover({}, { 1.1, 0, 0 }) -- a gap of 0.4 m
  s:step()
  local urge, speed, alarm, x, _, z = sheep:sense_flock { separation = 1, cohesion = 0 }
  lu.assertAlmostEquals({ urge, speed, alarm, x, z }, { 0.5, 2, 0, -1, 0 }, 1e-6)
  mate:teleport { 0, 0, 20 }
  urge, _, _, x, _, z = sheep:sense_flock { cohesion = 0.3 }
  lu.assertAlmostEquals({ urge, x, z }, { 0.3, 0, 1 }, 1e-6)
  lu.assertEquals(sheep:sense_flock { range = 19 }, 0)
  urge, _, alarm, _, _, z = sheep:sense_flock { threat = mate, fear = 39.3 }
  lu.assertAlmostEquals({ urge, alarm, z }, { 0.75, 0.5, -1 }, 1e-6)
end

function tests.test_a_steady_tick_makes_no_garbage_and_rolls_back()
  local s = stage.meadow()
  flock_of(s, "dog", 20, 2)
  s:mover({ max_speed = 1 }, { 0, 0, 9 }):go_to { 0, 0, -900 }
  s:run(4)
  local bytes = s.world:save()
  collectgarbage "stop"
  local before = collectgarbage "count"
  for _ = 1, 600 do
    s.world:step(s.dt)
  end
  local grown = collectgarbage "count" - before
  collectgarbage "restart"
  lu.assertEquals(grown, 0)
  local hash = s.world:hash()
  s.world:restore(bytes, { exact = true })
  s:run(10)
  lu.assertEquals(s.world:hash(), hash)
end

function tests.test_misspelt_params_and_rules_are_named()
  local s = stage.meadow()
  lu.assertErrorMsgContains("did you mean 'threat'", flock_of, s, "dog", 1, 1, { thret = "wolf" })
  local sheep = s:mover {}
  local message = select(2, pcall(function() sheep:sense_flock { cohesoin = 1 } end))
  lu.assertStrMatches(message, ".*test_flock.lua:%d+: .*did you mean 'cohesion'.*")
end

return tests
