-- Movers over and under each other.

local geometry = require "geometry"
local lope = require "lope"
local lu = require "luaunit"
local planet = require "planet"
local stage = require "stage"

local near, between, everywhere, person = stage.near, stage.between, stage.everywhere, stage.person
local tests = {}

local AHEAD = { 0, 0, -1 }

local function gap(a, b) return geometry.gap(geometry.body(a), geometry.body_as_box(b), 0.1) end

-- Steps, and sees that no two overlap.
local function run_apart(s, movers, seconds, each)
  s:run(seconds, function()
    if each then each() end
    for index, mover in ipairs(movers) do
      for other = 1, index - 1 do
        between(gap(mover, movers[other]), -0.01, math.huge, "the gap")
      end
    end
  end)
end

function tests.test_one_that_is_dropped_on_another_stands_on_it_or_slides_off()
  for _, below in ipairs { person(), stage.horse(), stage.cart() } do
    for _, above in ipairs { person(), stage.horse() } do
      for _, aside in ipairs { 0, 0.3, 0.7 } do
        everywhere(function(s)
          s:floor()
          local low, high = s:mover(below), s:mover(above, { aside, 5, 0.1 })
          run_apart(s, { low, high }, 2)
          lu.assertTrue(high.grounded)
          near(s:feet(low):length(), 0, 0.01)
          if high.ground then near(s:feet(high).y, 0, 0.001) end
          if not high.ground then between(gap(low, high), -0.01, 0.02) end
        end, { 30 })
      end
    end
  end
end

function tests.test_it_lands_at_the_speed_of_its_fall_and_can_jump_and_walk_off()
  everywhere(function(s)
    s:floor()
    local low, high = s:mover(person()), s:mover(person(), { 0, 21.8, 0 })
    run_apart(s, { low, high }, 2.5)
    lu.assertEquals({ s:count "land", s.log.land[1].solid, high.mode }, { 1, nil, "walk" })
    near(s.log.land[1].speed, 20, 0.05)
    near(s:feet(high).y, 1.8, 0.005)
    high:jump()
    s:run(0.5)
    near(s:feet(high).y, 1.8 + 1.25, 0.01)
    high:go_to(s:at { 5, 0, 0 })
    s:finish(high, 5)
    lu.assertEquals(s:count "arrive", 1)
  end, { 20, 60, 240 })
end

function tests.test_it_falls_when_the_one_under_it_walks_away_or_is_removed()
  for _, leave in ipairs { "go_to", "remove" } do
    local s = stage.meadow()
    local low, high = s:mover(person()), s:mover(person(), { 0, 2, 0 })
    s:run(3)
    low[leave](low, leave == "go_to" and { 9, 0, 0 } or nil)
    s:run(1.2)
    near(high.position.y, 0, 0.001)
  end
end

function tests.test_the_lower_stays_crouched_and_takes_the_upper_along_in_a_jump()
  everywhere(function(s)
    s:floor()
    local low = s:mover(person())
    low:crouch(true)
    local high = s:mover(person(), { 0, 1.9, 0 })
    run_apart(s, { low, high }, 0.2)
    low:crouch(false)
    run_apart(s, { low, high }, 2)
    lu.assertTrue(low.crouched)
    low:jump()
    local top = 0
    run_apart(s, { low, high }, 1.5, function() top = math.max(top, s:feet(low).y) end)
    near(top, 1.25 / 4, 0.05) -- two equal masses share its momentum
    near(s:feet(high).y, 1.1, 0.02)
    high:teleport(s:at { 5, 0, 0 })
    s:run(0.1)
    lu.assertFalse(low.crouched)
  end)
end

function tests.test_a_pile_of_three_rides_a_fast_platform_and_stands_on_a_planet()
  local s = stage.new()
  local deck, pile = s:box({ 0, -0.5, 0 }, { 9, 1, 9 }), {}
  for index = 1, 3 do
    pile[index] = s:mover(person(), { 0, 2 * (index - 1), 0 })
  end
  s:run(1)
  local speed = 0
  s:run(4, function()
    speed = math.min(speed + 0.1, 8)
    deck:move_to(deck.position + { speed * s.dt, speed * s.dt / 5, 0 })
  end)
  for index, mover in ipairs(pile) do
    local place = deck.position + { 0, 0.5 + 1.8 * (index - 1), 0 }
    between(mover.position:distance(place), 0, 0.4, "how far it has slipped") -- under its radius
    lu.assertTrue(mover.grounded)
  end

  s = stage.new()
  planet.add(s, 10)
  local low, high = s:mover(person(), { 10, 0, 0 }), s:mover(person(), { 14, 0, 0 })
  run_apart(s, { low, high }, 3)
  near(high.position.x, 11.8, 0.02)
end

function tests.test_it_walks_off_a_ledge_onto_a_head_and_not_into_it()
  for _, height in ipairs { 1.2, 1.7, 1.9, 2.4 } do
    local s = stage.meadow()
    s:box({ 0, height / 2, 3 }, { 6, height, 6 })
    local low, high = s:mover(person(), { 0, 0, -0.45 }), s:mover(person(), { 0.05, height, 2 })
    run_apart(s, { low, high }, 3, function() high:move { 0, 0, -0.3 } end)
  end
end

function tests.test_flyers_block_each_other_from_above_and_below()
  local s = stage.new()
  local low, high = s:mover(person()), s:mover(person(), { 0, 6, 0 })
  low:set_mode "fly"
  high:set_mode "fly"
  run_apart(s, { low, high }, 2, function()
    low:move { 0, 1, 0 }
    high:move { 0, -1, 0 }
  end)
  near(high.position.y - low.position.y, 1.8, 0.02)
end

function tests.test_a_large_body_is_blocked_by_any_number_of_small_ones()
  local s = stage.meadow()
  local cart = s:mover(stage.cart { acceleration = 20 })
  local reed = person { radius = 0.02, height = 1.4 }
  for z = -0.8, 0.81, 0.05 do
    s:mover(reed, { 0.723, 0, z })
    s:mover(reed, { -0.723, 0, z })
  end
  local ahead = s:mover(reed, { 0, 0, -1.7 })
  run_apart(s, { cart, ahead }, 1, function() cart:move { 0, 0, -1 } end)
  near(ahead.position.z, -1.7, 0.005)
end

function tests.test_it_is_carried_and_turned_by_the_platform_of_the_one_below()
  everywhere(function(s)
    local deck = s:box({ 0, -0.5, 0 }, { 9, 1, 9 })
    local low, high = s:mover(person(), { 2, 0, 0 }), s:mover(person(), { 2, 1.9, 0 })
    s:run(0.5)
    local start = s.world.time
    run_apart(s, { low, high }, 6, function()
      local time = s.world.time + s.dt - start
      local forward = s:way(AHEAD):rotate(s:way { 0, 1, 0 }, 15 * time)
      local frame = lope.frame { up = s:way { 0, 1, 0 }, forward = forward }
      deck:move_to(s:at { time * time, 8 * time - 0.5, 0 }, frame)
    end)
    near(s:plain(high.position - low.position):distance { 0, 1.8, 0 }, 0, 0.02)
    near(high.frame:yaw_to(low.frame.forward), 0, 0.01)
  end, { 20, 60 })
end

function tests.test_a_heavy_flyer_lifts_a_light_rider_until_a_ceiling_holds_that()
  local s = stage.meadow()
  s:box({ 0, 11, 0 }, { 20, 2, 20 })
  local flyer = s:mover(stage.horse())
  local bird =
    s:mover(person { mass = 1, radius = 0.1, height = 0.4, crouch_height = 0.2 }, { 0, 1.7, 0 })
  s:run(0.5)
  flyer:set_mode "fly"
  s:push(flyer, { 0, 1, 0 }, 1)
  near(flyer.position.y, 4.5, 0.3) -- it reaches 6 m/s at 12 m/s^2
  near(bird.position.y - flyer.position.y, 1.6, 0.02)
  s:push(flyer, { 0, 1, 0 }, 3)
  near(bird.position.y, 9.6, 0.02)
  near(flyer.position.y, 8, 0.02)
end

function tests.test_bodies_that_a_solid_has_pinned_still_block_each_other()
  local s = stage.meadow()
  local slab = s:box({ 0, 2.5, 0 }, { 40, 1, 40 })
  local still, walker = s:mover(person()), s:mover(person(), { -3, 0, 0 })
  s:step()
  slab:move_to { 0, 2.25, 0 }
  s:step()
  lu.assertEquals(s:count "crush", 2)
  run_apart(s, { still, walker }, 2, function() walker:move { 1, 0, 0 } end)
  near(walker.position.x, -0.8, 0.01)
end

function tests.test_a_solid_that_pushes_one_into_others_pushes_the_whole_row()
  for _, speed in ipairs { 1, 10 } do
    everywhere(function(s)
      s:floor()
      local ram, row = s:box({ -2, 1.1, 0 }, { 2, 2, 9 }), {}
      for index, x in ipairs { 3, 1, 0, 2 } do -- so that age is no guide to their order
        row[index] = s:mover(person(), { x, 0, 0 })
      end
      local x = -2
      run_apart(s, row, 6 / speed, function()
        x = x + speed * s.dt
        ram:move_to(s:at { x, 1.1, 0 })
      end)
      near(s:feet(row[3]).x, 5.405, 0.01)
      between(s:feet(row[1]):distance { 5.405, 0, 0 }, 0.8, 2.41)
      lu.assertEquals(s:count "crush", 0)
    end, { 20, 60 })
  end
end

return tests
