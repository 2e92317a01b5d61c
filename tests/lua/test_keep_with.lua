-- The order keep_with. Each place is worked out here, from the leader's frame or its positions.

local lope = require "lope"
local lu = require "luaunit"
local motion = require "motion"
local stage = require "stage"

local between, near = stage.between, stage.near
local PRESETS = { "biped", "quadruped", "cart", "horse", "dog" }
local tests = {}

local function place_of(leader, offset) return leader.position + leader.frame:to_world(offset) end

local function off_place(follower, leader, offset)
  return follower:distance_to(place_of(leader, offset))
end

local function walker(s, preset, speed, position)
  return s:mover({ base = preset, max_speed = speed or 1.5 }, position)
end

local function follower_of(s, leader, preset, offset, trail, position)
  local follower = s:mover({ base = preset }, position or offset)
  follower:keep_with(leader, { offset = offset, trail = trail })
  return follower
end

-- A stick that swings from side to side, by up to `rate` degrees a second.
local function weave(s, leader, rate)
  local way, time = leader.frame.forward, 0
  return function()
    time = time + s.dt
    way = way:rotate(leader.frame.up, rate * math.sin(time / 2) * s.dt)
    leader:move(way)
  end
end

-- Fails unless the follower comes within 0.4 m in `catching` seconds, and then holds its place.
local function holds(s, follower, leader, offset, lead, catching, what)
  local caught = s:run(catching, function()
    lead()
    return off_place(follower, leader, offset) < 0.3 and leader.speed > 1
  end)
  lu.assertTrue(caught, what)
  s:run(1, lead)
  s:run(12, function()
    lead()
    between(off_place(follower, leader, offset), 0, 0.4, what .. ": the distance")
    near(follower.speed, leader.speed, 0.4, what .. ": the speed")
  end)
end

local function stays_still(s, follower)
  local position, forward = follower.position, follower.frame.forward
  s:run(5)
  lu.assertEquals({ follower.position, follower.frame.forward }, { position, forward })
end

function tests.test_every_preset_holds_its_place_by_every_other_and_stops_with_it()
  local offsets = { { 2, 0, 0 }, { -2, 0, 0.5 }, { 0, 0, 4 }, { 0, 0, -4 } }
  local rates, count = { 20, 30, 60, 144, 60 }, 0
  for _, leads in ipairs(PRESETS) do
    for _, follows in ipairs(PRESETS) do
      for _, offset in ipairs(offsets) do
        count = count + 1
        local s = stage.new(rates[count % 5 + 1], stage.PLACES[count % 3 + 1])
        s:floor()
        local leader = walker(s, leads)
        local follower = follower_of(s, leader, follows, offset, false, { 6, 0, 7 })
        local what = ("%s by %s at %s"):format(follows, leads, table.concat(offset, " "))
        holds(s, follower, leader, offset, weave(s, leader, 10), 10, what)
        s:run(4)
        between(off_place(follower, leader, offset), 0, 0.4, what .. ": at rest, the distance")
        stays_still(s, follower)
        lu.assertEquals({ follower.order, s:count "bump", s:count "arrive" }, { "keep_with", 0, 0 })
      end
    end
  end
end

function tests.test_a_dog_stays_at_heel_through_brisk_turns_and_at_a_run()
  for _, speed in ipairs { 1.4, 4 } do
    for _, offset in ipairs { { 0.8, 0, 0 }, { -0.8, 0, 0.3 } } do
      local s = stage.meadow()
      local master = walker(s, "biped", speed)
      local dog = follower_of(s, master, "dog", offset, false, { 3, 0, 3 })
      holds(s, dog, master, offset, weave(s, master, 25), 8, "the dog")
    end
  end
end

-- The bounds are those that docs/turning.md gives for a right angle.
function tests.test_a_dog_at_heel_starts_its_swing_before_a_corner()
  for _, leads in ipairs { "biped", "horse" } do
    for _, offset in ipairs { { 0.8, 0, 0 }, { -0.8, 0, 0 }, { 0, 0, 2 } } do
      for _, rate in ipairs { 30, 60 } do
        local s = stage.meadow(rate)
        local leader = walker(s, leads, 1.4)
        local dog = follower_of(s, leader, "dog", offset)
        leader:follow { { 0, 0, -10 }, { 10, 0, -10 }, { 10, 0, -30 } }
        s:run(3)
        s:run(18, function()
          between(off_place(dog, leader, offset), 0, offset[3] == 0 and 0.4 or 0.7, leads)
          near(dog.speed, leader.speed, offset[3] == 0 and 1.9 or 1.4, leads)
        end)
      end
    end
  end
end

function tests.test_both_figures_hold_up_to_the_turn_rates_in_the_manual()
  for _, case in ipairs { { { 0.8, 0, 0 }, 28 }, { { 2, 0, 0 }, 11 }, { { 0, 0, 2 }, 32 } } do
    for side = -1, 1, 2 do
      local s = stage.meadow()
      local leader, way = walker(s, "biped", 1.4), lope.vec(0, 0, -1)
      local dog = follower_of(s, leader, "dog", case[1])
      local function circle()
        way = way:rotate({ 0, 1, 0 }, side * case[2] * s.dt)
        leader:move(way)
      end
      s:run(8, circle)
      s:run(12, function()
        circle()
        between(off_place(dog, leader, case[1]), 0, 0.4)
        near(dog.speed, leader.speed, 0.4)
      end)
    end
  end
end

function tests.test_an_animal_keeps_within_its_grip_and_its_jerk()
  for _, preset in ipairs { "horse", "dog" } do
    local s = stage.meadow()
    local leader = walker(s, "biped", 4)
    local follower = follower_of(s, leader, preset, { 3, 0, 1 }, false, { -9, 0, -14 })
    follower:set { solid = false } -- a bump may pass the limits
    leader:follow { { 0, 0, -30 }, { 20, 0, -30 }, { 20, 0, -10 }, { -5, 0, -25 } }
    s:run(0.2)
    local watch, record = motion.watch(follower, s.dt)
    s:step()
    watch()
    record.jerk = 0
    s:finish(leader, 60, watch)
    between(record.sideways, 1, follower:get "grip" * 1.01)
    between(record.jerk, 1, follower:get "jerk" * 1.01)
  end
end

local function distance_to_line(point, a, b)
  local along = math.max(0, math.min(1, (point - a):dot(b - a) / (b - a):dot(b - a)))
  return (point - (a + (b - a) * along)):length()
end

function tests.test_a_caravan_goes_where_its_leader_went_and_does_not_surge()
  for _, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    for _, chained in ipairs { true, false } do
      local s = stage.meadow()
      local file = { [0] = walker(s, preset, 2) }
      for i = 1, 6 do
        local behind = { 0, 0, chained and 4 or 4 * i }
        file[i] =
          follower_of(s, file[chained and i - 1 or 0], preset, behind, true, { 0, 0, 4 * i })
      end
      -- A straight, half a circle of 4 m to the right, and a straight back.
      local centre, points = lope.vec(4, 0, -16), {}
      for degrees = 0, 180, 10 do
        table.insert(points, centre + lope.vec(-4, 0, 0):rotate({ 0, 1, 0 }, -degrees))
      end
      table.insert(points, lope.vec(8, 0, 30))
      file[0]:follow(points)
      local track = { lope.vec(0, 0, 30) }
      s:run(7)
      s:run(25, function()
        if file[0]:distance_to(track[#track]) < 0.5 then return end
        table.insert(track, file[0].position)
        for i = 1, 6 do
          local off = math.huge
          for k = 2, #track do
            off = math.min(off, distance_to_line(file[i].position, track[k - 1], track[k]))
          end
          between(off, 0, 0.4, preset .. " off the track")
          near(file[i].speed, file[0].speed, 0.4, preset .. "'s speed")
          near(file[i]:distance_to(file[i - 1]), 4, 0.4, preset .. "'s gap")
        end
      end)
      lu.assertEquals(s:count "bump", 0)
    end
  end
end

local function wall_with_door(s, width)
  s:box({ 0, -0.5, -15 }, { 40, 1, 70 })
  for side = -1, 1, 2 do
    s:box({ side * (10 + width / 2), 1.5, -15 }, { 20, 3, 0.6 })
  end
end

function tests.test_it_falls_in_behind_at_a_door_and_takes_its_place_again()
  local doors = { biped = 1.1, dog = 1, quadruped = 1.4, horse = 1.4, cart = 2.4 }
  for _, preset in ipairs(PRESETS) do
    for case = 0, 7 do
      local s = stage.new(case % 2 == 0 and 60 or 30, stage.PLACES[case % 3 + 1])
      wall_with_door(s, doors[preset])
      local offsets = { { 1.8, 0, 0 }, { -1.8, 0, -1 }, { 2.5, 0, 2 }, { -1.5, 0, 0 } }
      local offset = offsets[case // 2 + 1]
      local leader = walker(s, "biped")
      local follower = follower_of(s, leader, preset, offset)
      if case % 2 == 1 then s.world:build_navigation() end
      leader:go_to(s:at { 0, 0, -40 })
      local what, lead = ("%s in case %d"):format(preset, case), nil
      local time = s:finish(leader, 40, function()
        if not lead and s:feet(follower).z < -15 then lead = -15 - s:feet(leader).z end
      end)
      near(time, 40 / 1.5, 0.2, what .. ": the leader's time")
      between(lead or -1, 0.7, 8, what .. ": the lead at the door")
      between(off_place(follower, leader, offset), 0, 0.4, what)
      lu.assertEquals(s:count "bump", 0, what)
    end
  end
end

function tests.test_it_eases_off_before_a_door_and_does_not_stop()
  for _, preset in ipairs { "biped", "dog", "horse" } do
    for _, rate in ipairs { 30, 60 } do
      local s = stage.new(rate)
      wall_with_door(s, 1.2)
      local leader = walker(s, "biped", 1.4)
      local follower = follower_of(s, leader, preset, { -1.5, 0, 0 })
      s:push(leader, { 0, 0, -1 }, 3)
      s:push(leader, { 0, 0, -1 }, 20, function() between(follower.speed, 1.4 / 3, 9, preset) end)
      between(off_place(follower, leader, { -1.5, 0, 0 }), 0, 0.4, preset)
      lu.assertEquals(s:count "bump" + s:count "hit", 0, preset)
    end
  end
end

function tests.test_two_flankers_both_get_through_a_door()
  local s = stage.new()
  wall_with_door(s, 1.1)
  local leader, offsets, dogs = walker(s, "biped"), { { 1, 0, 0 }, { -1, 0, 0 } }, {}
  for i, offset in ipairs(offsets) do
    dogs[i] = follower_of(s, leader, "dog", offset)
  end
  s.world:build_navigation()
  leader:go_to { 0, 0, -35 }
  near(s:finish(leader, 40), 35 / 1.5, 0.2)
  for i, offset in ipairs(offsets) do
    between(off_place(dogs[i], leader, offset), 0, 0.4)
  end
end

function tests.test_it_takes_a_route_to_a_leader_that_is_put_beyond_a_wall()
  for _, preset in ipairs { "biped", "dog", "horse" } do
    local s = stage.new()
    wall_with_door(s, 2)
    local leader = walker(s, "biped", 1.5, { 10, 0, -10 })
    local follower = follower_of(s, leader, preset, { 2, 0, 0 }, false, { 12, 0, -10 })
    s.world:build_navigation()
    s:run(1)
    leader:teleport({ 10, 0, -20 }, { 1, 0, 0 })
    s:run(20)
    between(off_place(follower, leader, { 2, 0, 0 }), 0, 0.4, preset)
    stays_still(s, follower)
  end
end

function tests.test_it_waits_for_a_leader_that_it_cannot_reach()
  local s = stage.new()
  s:box({ 0, -0.5, 0 }, { 40, 1, 40 })
  s:box({ 0, 1.5, -10 }, { 6, 3, 6 })
  local leader = walker(s, "biped", 1.5, { 0, 3, -10 })
  local dog = follower_of(s, leader, "dog", { 1, 0, 0 }, false, { 0, 0, 10 })
  s.world:build_navigation()
  s:run(20)
  between(stage.flat_distance(dog.position, leader.position), 3, 5)
  stays_still(s, dog)
  leader:teleport { 10, 0, 10 }
  s:run(15)
  between(off_place(dog, leader, { 1, 0, 0 }), 0, 0.4)
end

function tests.test_it_does_not_hold_up_a_leader_that_turns_back_at_it()
  for _, preset in ipairs(PRESETS) do
    for _, trail in ipairs { false, true } do
      local s = stage.meadow()
      local leader = walker(s, "biped")
      local follower = follower_of(s, leader, preset, { 0, 0, 3 }, trail)
      s:push(leader, { 0, 0, -1 }, 6)
      local start = leader.position
      s:push(leader, { 0, 0, 1 }, 24)
      between(leader.position.z - start.z, 1.5 * 24 - 1.5, 1.5 * 24, preset .. ": the leader's way")
      between(off_place(follower, leader, { 0, 0, 3 }), 0, 0.4, preset)
    end
  end
end

-- The seconds that a leader takes to go through some points, by an order or by a stick.
local function leading_time(s, points, by_stick, preset, offset)
  local leader, next = walker(s, "biped"), 1
  if preset then follower_of(s, leader, preset, offset) end
  if not by_stick then
    leader:follow(points)
    return s:finish(leader, 90)
  end
  s:run(90, function()
    if leader:distance_to(points[next]) < 0.2 then next = next + 1 end
    if not points[next] then return true end
    leader:move((lope.vec(points[next]) - leader.position):unit())
  end)
  return s.world.time
end

function tests.test_it_gets_out_of_the_way_of_a_leader_that_takes_corners_toward_it()
  local corners = { { 0, 0, -12 }, { 12, 0, -12 }, { 12, 0, 0 }, { -4, 0, -8 }, { 6, 0, -20 } }
  for _, by_stick in ipairs { false, true } do
    local alone = leading_time(stage.meadow(), corners, by_stick)
    for _, preset in ipairs(PRESETS) do
      for _, offset in ipairs { { 1.5, 0, 0 }, { 1, 0, 0 }, { -1.5, 0, -1 }, { 0, 0, -3 } } do
        -- A path's corners are seen in time, but a stick's are not.
        local time = leading_time(stage.meadow(), corners, by_stick, preset, offset)
        near(time, alone, (by_stick and 0.03 or 0.003) * alone, preset)
      end
    end
  end
end

function tests.test_one_that_goes_ahead_is_not_caught_between_its_leader_and_a_wall()
  local function yard()
    local s = stage.meadow(30)
    s:box({ 0, 1, -15.5 }, { 80, 2, 1 })
    return s
  end
  for _, turn in ipairs { { 0, 0, -12.5 }, { 0, 0, -14.2 }, { 12, 0, -14 } } do
    local points = { turn, { turn[1] + 12, 0, turn[3] } }
    for _, by_stick in ipairs { false, true } do
      local alone = leading_time(yard(), points, by_stick)
      for _, preset in ipairs(PRESETS) do
        local time = leading_time(yard(), points, by_stick, preset, { 0, 0, -3 })
        near(time, alone, 0.03 * alone, preset)
      end
    end
  end
end

function tests.test_it_backs_out_of_a_corridor_before_its_leader()
  for _, preset in ipairs { "biped", "dog", "horse" } do
    local s = stage.meadow()
    for side = -1, 1, 2 do
      s:box({ side * 1, 1, -15 }, { 1, 2, 20 })
    end
    local leader = walker(s, "biped", 1)
    follower_of(s, leader, preset, { 0, 0, 3 })
    s:push(leader, { 0, 0, -1 }, 15)
    s:push(leader, { 0, 0, 1 }, 17)
    between(leader.position.z, 0, 2.1, preset)
  end
end

function tests.test_it_goes_round_a_leader_that_pivots_and_faces_the_same_way()
  for _, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    for _, leads in ipairs { "biped", "horse" } do
      local s = stage.meadow()
      local leader = walker(s, leads)
      local follower = follower_of(s, leader, preset, { 2.8, 0, 0 })
      s:run(1)
      leader:face { 0, 0, 1 }
      s:run(14)
      between(off_place(follower, leader, { 2.8, 0, 0 }), 0, 0.4, preset .. " by " .. leads)
      near(follower.frame:yaw_to(leader.frame.forward), 0, 20, preset .. " by " .. leads)
      stays_still(s, follower)
    end
  end
end

function tests.test_it_backs_with_a_leader_that_backs()
  for _, preset in ipairs(PRESETS) do
    for _, case in ipairs { { { 2, 0, 0 } }, { { 0, 0, 4 } }, { { 0, 0, 4 }, true } } do
      local s = stage.meadow()
      local leader = s:mover { base = "horse", max_speed = 1.5, reverse_speed = 0.8 }
      local follower = follower_of(s, leader, preset, case[1], case[2])
      s:push(leader, { 0, 0, -1 }, 5)
      s:run(12, function()
        leader:back { 0, 0, 1 }
        between(off_place(follower, leader, case[1]), 0, 0.4, preset)
      end)
      near(follower.steering.speed, -0.8, 0.05, preset)
    end
  end
end

function tests.test_it_is_blocked_when_its_leader_is_removed()
  local s = stage.meadow()
  local leader = walker(s, "biped")
  local dog = follower_of(s, leader, "dog", { 1, 0, 0 })
  s:push(leader, { 0, 0, -1 }, 3)
  leader:remove()
  s:run(2)
  lu.assertEquals({ s.log.blocked[1].reason, dog.order, dog.speed }, { "goal_removed", nil, 0 })
  lu.assertErrorMsgContains("removed", dog.keep_with, dog, leader)
end

function tests.test_it_keeps_its_place_on_a_deck_that_moves_and_turns()
  for _, case in ipairs { { { 2, 0, 0 } }, { { 0, 0, 3 }, true } } do
    for _, preset in ipairs { "biped", "horse", "dog" } do
      local s = stage.new()
      local deck = s:box({ 0, -0.5, 0 }, { 60, 1, 60 })
      local leader = walker(s, "biped")
      local follower = follower_of(s, leader, preset, case[1], case[2])
      local function sail()
        local time = s.world.time
        local forward = lope.vec(0, 0, -1):rotate({ 0, 1, 0 }, 8 * time)
        deck:move_to({ 3 * time, -0.5, 0 }, lope.frame { forward = forward })
      end
      s:run(14, function()
        sail()
        leader:move(deck.frame.forward)
        if s.world.time > 4 then between(off_place(follower, leader, case[1]), 0, 0.4, preset) end
      end)
      s:run(3, sail)
      s:run(10, function()
        sail()
        lu.assertEquals(follower.steering.speed, 0)
      end)
      between(off_place(follower, leader, case[1]), 0, 0.4, preset)
    end
  end
end

function tests.test_it_keeps_with_a_leader_that_the_game_places_with_no_velocity()
  for _, trail in ipairs { false, true } do
    local s = stage.meadow()
    local leader = walker(s, "biped")
    local dog = follower_of(s, leader, "dog", { 1, 0, 1 }, trail)
    leader:set_mode "external"
    for _ = 1, 450 do
      leader:place { 0, 0, -1.5 * s.world.time }
      s.world:advance(1 / 30)
      if s.world.time > 5 then
        between(off_place(dog, leader, { 1, 0, 1 }), 0, 0.4)
        near(dog.speed, 1.5, 0.4)
      end
    end
  end
end

function tests.test_it_goes_round_a_planet()
  for _, trail in ipairs { false, true } do
    local s = stage.new()
    s.world:add_sphere { radius = 20 }
    s.world:add_gravity { kind = "sphere", radius = 20 }
    local leader, offset = walker(s, "biped", 3, { 0, 20, 0 }), { 1, 0, 1.5 }
    local dog = follower_of(s, leader, "dog", offset, trail, { 1, 20, 1.5 })
    s:run(45, function()
      leader:move(leader.frame.forward)
      if s.world.time > 5 then between(off_place(dog, leader, offset), 0, 0.4) end
    end)
  end
end

-- Metres along the belt of a cube of 12 m that lies across x, from the start of its top face.
local function round_cube(point)
  local y, z = point.y, point.z
  if y >= math.abs(z) then return 6 - z end
  if -y >= math.abs(z) then return 30 + z end
  return z < 0 and 18 - y or 42 + y
end

function tests.test_its_place_follows_the_surface_round_the_edges_of_a_cube()
  for _, offset in ipairs { { -0.8, 0, 0 }, { 0, 0, 2 }, { 1, 0, 3 }, { 1.5, 0, -2 } } do
    for _, trail in ipairs { false, true } do
      local world <close> = lope.world { gravity = { 0, 0, 0 } }
      world:add_gravity { kind = "solid", solid = world:add_box { size = { 12, 12, 12 } } }
      local leader =
        world:add_mover { position = { 0, 6, 0 }, tuning = { cling = true, max_speed = 2 } }
      local dog = world:add_mover {
        position = { offset[1], 6, offset[3] },
        tuning = { base = "dog", cling = true },
      }
      dog:keep_with(leader, { offset = offset, trail = trail })
      -- The leader's feet rest on each edge for a quarter turn of its round foot.
      local most = offset[3] == 0 and 0.4 or leader:get "radius" * math.pi / 2
      for tick = 1, 1800 do
        leader:move(leader.frame.forward)
        world:step(1 / 60)
        local behind = (round_cube(leader.position) - round_cube(dog.position) + 24) % 48 - 24
        local off = lope.vec(dog.position.x - offset[1], 0, behind - offset[3]):length()
        if tick > 300 then
          between(off, 0, most, table.concat(offset, " "))
          near(dog.speed, leader.speed, 0.6, table.concat(offset, " "))
        end
      end
    end
  end
end

function tests.test_it_stays_abreast_on_stairs_and_slopes()
  local s = stage.new()
  local profile = { { 10, 0 }, { -8, 0 }, { -14, 3.5 }, { -18, 3.5 } }
  for step = 1, 10 do
    table.insert(profile, { -17.7 - 0.3 * step, 3.5 + 0.18 * step })
    table.insert(profile, { -18 - 0.3 * step, 3.5 + 0.18 * step })
  end
  table.insert(profile, { -25, 5.3 })
  table.insert(profile, { -33, 0 })
  table.insert(profile, { -60, 0 })
  s:profile(profile)
  local leader = walker(s, "biped")
  local dog = follower_of(s, leader, "dog", { 1, 0, 0 })
  s:push(leader, { 0, 0, -1 }, 30, function()
    if s.world.time < 3 then return end
    between(stage.flat_distance(dog.position, place_of(leader, { 1, 0, 0 })), 0, 0.4)
  end)
end

function tests.test_a_wingman_and_a_fish_hold_their_places_in_three_dimensions()
  for _, mode in ipairs { "fly", "swim" } do
    for _, preset in ipairs { "biped", "quadruped" } do
      local s = stage.new()
      if mode == "swim" then s.world:add_volume { size = { 400, 400, 400 }, water = true } end
      local leader, offset = s:mover { max_speed = 2, swim_speed = 1.5 }, { 2, 1.5, 1 }
      local follower = follower_of(s, leader, preset, offset, false, { 5, -3, 4 })
      if mode == "fly" then leader:set_mode "fly" end
      if mode == "fly" then follower:set_mode "fly" end
      s:run(40, function()
        local time = s.world.time
        leader:move(lope.vec(math.sin(time / 8), 0.5 * math.sin(time / 3), -1):unit())
        if time > 15 then between(off_place(follower, leader, offset), 0, 0.4, mode .. preset) end
      end)
    end
  end
end

function tests.test_it_dodges_one_that_stands_in_its_lane()
  for _, preset in ipairs { "biped", "dog", "horse" } do
    local s = stage.meadow()
    local leader = walker(s, "biped")
    local follower = follower_of(s, leader, preset, { 2.5, 0, 0 })
    s:mover({}, { 2.5, 0, -10 })
    s:push(leader, { 0, 0, -1 }, 16)
    between(off_place(follower, leader, { 2.5, 0, 0 }), 0, 0.4, preset)
    lu.assertEquals(s:count "bump", 0, preset)
  end
end

function tests.test_an_offset_inside_the_leader_or_none_is_just_outside_it()
  for offset, way in pairs { [{ 0.1, 0, 0 }] = { 0.95, 0, 0 }, [{ 0, 0, 0 }] = { 0, 0, 2.8 } } do
    local s = stage.meadow()
    local leader = walker(s, "horse")
    local follower = follower_of(s, leader, "horse", offset, false, { 3, 0, 4 })
    s:push(leader, { 0, 0, -1 }, 15)
    between(off_place(follower, leader, way), 0, 0.05)
    lu.assertEquals(s:count "bump", 0)
  end
end

-- A leader and a chain of three at a door. `order` lists them in the order that they are added.
local function procession(order)
  local s, file = stage.new(), {}
  s.world = lope.world { level = "door" }
  wall_with_door(s, 1.4)
  for _, i in ipairs(order) do
    file[i] = s:mover({ base = i % 2 == 1 and "biped" or "dog" }, { 0, 0, 3 * i })
  end
  file[1]:set { max_speed = 2 }
  s.world:build_navigation()
  file[1]:go_to { 3, 0, -30 }
  local function give()
    for i = 2, 4 do
      file[i]:keep_with(file[i - 1], { offset = { i == 2 and 1 or 0, 0, 2 }, trail = i == 3 })
    end
  end
  give()
  return s, file, give
end

function tests.test_neither_the_order_of_movers_nor_repeating_the_order_changes_anything()
  local s, file = procession { 1, 2, 3, 4 }
  local other, other_file, give = procession { 4, 3, 2, 1 }
  s:run(20)
  other:run(20, give)
  for i = 1, 4 do
    lu.assertEquals(other_file[i].position, file[i].position)
  end
end

function tests.test_a_snapshot_goes_on_exactly_and_survives_a_patch()
  local s, file = procession { 1, 2, 3, 4 }
  for _ = 1, 8 do
    s:run(0.7)
    local bytes = s.world:save()
    s:run(1)
    local hash = s.world:hash()
    s.world:restore(bytes, { exact = true })
    s:run(1)
    lu.assertEquals(s.world:hash(), hash)
  end
  local patched, again = procession { 1, 2, 3, 4 }
  patched:box({ 15, 1, 10 }, { 1, 2, 1 })
  lu.assertNotEquals(patched.world:restore(s.world:save()), {})
  s:run(15)
  patched:run(15)
  for i = 2, 4 do
    lu.assertEquals(again[i].order, "keep_with")
    between(again[i]:distance_to(file[i].position), 0, 0.4)
  end
end

function tests.test_it_takes_a_gait_and_can_be_a_step_of_a_sequence()
  local s = stage.meadow()
  local leader, dog = walker(s, "biped", 2), s:mover({ base = "dog" }, { 1, 0, 0 })
  dog:keep_with(leader, { offset = { 1, 0, 0 }, gait = "walk" })
  s:push(leader, { 0, 0, -1 }, 3)
  near(dog.speed, 1.1, 1e-9)
  dog:sequence { { keep_with = leader, offset = { -1, 0, 0 }, seconds = 10 }, { emit = "stay" } }
  s:push(leader, { 0, 0, -1 }, 5)
  s.world:restore(s.world:save(), { exact = true })
  s:push(leader, { 0, 0, -1 }, 4.9)
  lu.assertEquals(dog.current_order, "keep_with")
  between(off_place(dog, leader, { -1, 0, 0 }), 0, 0.1)
  s:push(leader, { 0, 0, -1 }, 2)
  near(s.log.stay[1].time, 13, 2 * s.dt)
  lu.assertEquals({ dog.order, dog.speed, s:count "arrive" }, { nil, 0, 1 })
end

function tests.test_bad_options_are_named()
  local s = stage.meadow()
  local leader, dog = walker(s, "biped"), walker(s, "dog", 1, { 3, 0, 0 })
  lu.assertErrorMsgContains("did you mean 'offset'", dog.keep_with, dog, leader, { ofset = {} })
  lu.assertErrorMsgContains("a mover", dog.keep_with, dog, { 1, 2, 3 })
  lu.assertErrorMsgContains("itself", dog.keep_with, dog, dog)
  lu.assertErrorMsgContains("1000", dog.keep_with, dog, leader, { offset = { 0, 0, 2000 } })
  lu.assertNil(dog.order)
end

return tests
