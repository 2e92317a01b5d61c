-- A client that writes its own packets gains nothing over one that holds the stick forward.

local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local packets = require "packets"
local stage = require "stage"

local PUSH, JUMP, MOVE, LOOK, NAMED =
  packets.PUSH, packets.JUMP, packets.MOVE, packets.LOOK, packets.NAMED
local TICK, TICKS = files.TICK, 600
local MAX_SPEED, JUMP_HEIGHT, GRAVITY, PATIENCE = 6, 1.25, 9.81, 0.3
local HUGE = 1 << 30 -- the most that a channel holds
local NAMES = { "spur" }

-- A named input as a game would use one: at its limit of 1, it gives top speed.
local SPUR = {
  name = "spur",
  update = function(mover)
    local input = mover.input
    assert(math.max(input.move:length(), input.look:length()) < 1 + 1e-9, "a direction is too long")
    mover:scale { max_speed = 0.5 + 0.5 * math.abs(input.spur) }
  end,
}

local Cheat = {}
Cheat.__index = Cheat

-- A server with one client's mover, on a long deck that moves along x at `deck_speed`.
local function serve(deck_speed, height)
  local world = lope.world()
  local deck = world:add_box { center = { 0, -0.5, 0 }, size = { 4000, 1, 4000 } }
  local mover =
    world:add_mover { tuning = { behaviours = { SPUR } }, position = { 0, height or 0, 0 } }
  local cheat =
    { world = world, deck = deck, deck_speed = deck_speed, mover = mover, number = 0, now = 0 }
  setmetatable(cheat, Cheat):step()
  mover:set_role("authority", { client = true, inputs = NAMES })
  return cheat
end

function Cheat:step()
  self.now = self.now + 1
  if self.deck_speed ~= 0 then self.deck:move_to { self.deck_speed * self.now * TICK, -0.5, 0 } end
  lu.assertEquals(files.run(self.world, 1, "error"), {})
end

-- Sends `count` inputs along x, with `extra` channels. The default stamp is the next tick's.
function Cheat:send(options)
  local input = { [PUSH] = 1, [MOVE] = 1024, [NAMED] = 1024 }
  for channel, value in pairs(options.extra or {}) do
    input[channel] = value
  end
  local packet = { names = NAMES, stamp = math.max(0, options.stamp or self.now + 1) }
  for index = 1, options.count or 1 do
    packet[index] = input
  end
  packet.number = options.number or self.number + #packet
  self.number = math.max(self.number, packet.number)
  lu.assertEquals({ self.mover:read_packet(packets.input(packet)) }, { true })
end

-- How far it has got over the deck, if it stands on it. A pose has that for the mover's own tick.
function Cheat:distance()
  if not self.mover.grounded then return 0 end
  local x, _, z = table.unpack(packets.pose(self.mover:write_packet "pose").position)
  return math.sqrt(x * x + z * z)
end

local JUMPING = { [JUMP] = 1 }
local function any(most) return math.random(-most, most) end

local CHEATS = {
  honest = function(c) c:send {} end,
  more_inputs = function(c) c:send { count = 64 } end,
  more_packets = function(c)
    for _ = 1, 4 do
      c:send {}
    end
  end,
  a_long_move = function(c) c:send { extra = { [MOVE] = HUGE, [MOVE + 2] = HUGE } } end,
  a_long_look = function(c) c:send { extra = { [LOOK] = HUGE, [LOOK + 1] = -HUGE } } end,
  a_large_named_input = function(c)
    c:send { extra = { [NAMED] = c.now % 2 == 0 and HUGE or -HUGE } }
  end,
  old_and_repeated_inputs = function(c)
    c:send {}
    c:send { number = c.number, count = math.min(c.number, 64) }
    c:send { number = (c.number + 1) // 2 }
  end,
  hoarding = function(c)
    if c.now % 17 == 0 then c:send { count = 24 } end
  end,
  hoarding_past_its_patience = function(c)
    if c.now % 60 > 25 then c:send { count = 16, stamp = c.now - 100 } end
  end,
  having_guessed_ticks_again = function(c)
    local phase = c.now % 60
    if phase == 40 then c:send { stamp = c.now - 38 } end
    if phase > 40 then c:send { count = 8, stamp = 0 } end
  end,
  numbers_far_ahead = function(c) c:send { number = c.number + (1 << 40), count = 3 } end,
  stamps_far_ahead = function(c) c:send { stamp = c.now + (1 << 40), count = 2 } end,
  stamps_held_still = function(c) c:send { stamp = 5, count = 2 } end,
  stamps_to_and_fro = function(c)
    if c.now % 30 > 20 then c:send { stamp = c.now % 2 == 0 and c.now or c.now - 120 } end
  end,
  jumping_in_every_tick = function(c) c:send { extra = { [JUMP] = HUGE }, count = 2 } end,
  -- The deck is back where it was when it lands, and then carries it over the same stretch again.
  going_back_in_the_air = function(c)
    if c.mover.grounded then
      c.jumped = c.now
      c:send { extra = JUMPING }
    elseif c.now > c.jumped + 25 then
      c:send { stamp = c.now - 120 }
    end
  end,
  -- The deck runs on under it.
  skipping_in_the_air = function(c)
    local back = { [JUMP] = 1, [MOVE] = -1024 }
    if not c.mover.grounded then return c:send { extra = back } end
    c.waited = (c.waited or 0) + 1
    if c.waited % 130 == 0 then c:send { extra = back, stamp = c.now - 120 } end
  end,
  falling_behind_the_history = function(c)
    c.phase = (c.phase or 0) % 220 + 1
    if c.phase == 130 then
      c:send { extra = { [JUMP] = 1, [MOVE] = -1024 }, stamp = c.now - 124 }
    end
    if c.phase > 130 and c.phase % 16 == 0 then
      c:send { extra = { [MOVE] = -1024 }, count = 16 }
    end
  end,
  -- Its stamps have reached the present, so the deck stands still for the ticks that it is owed.
  jumping_with_ticks_in_hand = function(c)
    c.phase = (c.phase or 0) % 82 + 1
    if c.phase == 1 or c.phase > 26 then c:send {} end
    if c.phase == 18 then c:send { extra = JUMPING } end
  end,
  anything = function(c)
    c.silent_until = math.random() < 0.03 and c.now + math.random(50) or c.silent_until or 0
    if c.now < c.silent_until then return end
    local count = math.random(4)
    local extra =
      { [JUMP] = math.random(0, 1), [MOVE] = HUGE, [MOVE + 1] = any(HUGE), [LOOK + 2] = any(HUGE) }
    c:send {
      count = count,
      number = math.max(count, c.number + count + any(3)),
      stamp = c.now + any(130),
      extra = extra,
    }
  end,
}

local tests = {}

for name, cheat in pairs(CHEATS) do
  tests["test_no_speed_from_" .. name] = function()
    for _, deck_speed in ipairs { 0, 20, -20 } do
      math.randomseed(1)
      local c, farthest = serve(deck_speed), 0
      for tick = 1, TICKS do
        cheat(c)
        c:step()
        farthest = math.max(farthest, c:distance())
        local where = ("tick %d, with the deck at %d m/s"):format(tick, deck_speed)
        stage.between(farthest, 0, MAX_SPEED * tick * TICK + 0.001, "its distance in " .. where)
        stage.between(c.mover.position.y, -0.01, JUMP_HEIGHT + 0.01, "its height in " .. where)
      end
      lu.assertTrue(farthest > 0.1, "its inputs were run")
    end
  end

  -- It may be late by the server's patience, and by the twentieth that a slow clock is let off.
  tests["test_no_hanging_in_the_air_from_" .. name] = function()
    math.randomseed(1)
    local c = serve(0, 1000)
    c.jumped = 0
    for tick = 1, TICKS // 2 do
      cheat(c)
      c:step()
      local least, most = math.max(0, 0.95 * tick * TICK - PATIENCE - TICK), (tick + 2) * TICK
      stage.between(
        1000 - c.mover.position.y,
        GRAVITY * least ^ 2 / 2,
        GRAVITY * most ^ 2 / 2,
        "its fall"
      )
    end
  end
end

function tests.test_the_bound_is_what_an_honest_client_reaches()
  local c = serve(20)
  for _ = 1, TICKS do
    CHEATS.honest(c)
    c:step()
  end
  stage.near(c:distance(), MAX_SPEED * TICKS * TICK - MAX_SPEED ^ 2 / (2 * 30), 0.06)
end

-- It goes back while it stands beside the deck, steps aboard, and is carried to the present.
function tests.test_no_speed_from_stepping_on_and_off_a_deck()
  local c, rides, was_aboard, silent_until = serve(20), 0, true, 0
  c.world:add_box { center = { 0, -0.5, 2100 }, size = { 4000, 1, 200 } }
  c.mover:teleport { 0, 0, 1999.5 }
  for tick = 1, TICKS do
    local aboard = c.mover.ground == c.deck
    if was_aboard and not aboard then
      rides, silent_until = rides + 1, c.now + 25
    end
    was_aboard = aboard
    local across = { [MOVE] = 0, [MOVE + 2] = aboard and 1024 or -1024 }
    local stamp = aboard and c.now or c.now - (c.back or 0)
    if c.now >= silent_until then
      c:send { extra = across, stamp = stamp }
    else
      c.back = rides % 2 == 0 and 120 or 20
    end
    c:step()
    stage.between(c.mover.position.x, 0, (20 + MAX_SPEED) * tick * TICK, "its distance")
  end
  lu.assertTrue(rides > 3)
end

function tests.test_an_input_that_comes_again_is_not_run_again()
  local c = serve(0)
  for _ = 1, TICKS do
    c:send { number = 1, extra = JUMPING }
    c:step()
    if c.now > 90 then lu.assertTrue(c.mover.grounded) end
  end
  lu.assertEquals({ c.mover.network.dropped_inputs, c.mover.network.waiting_inputs }, { 0, 0 })
end

function tests.test_what_is_out_of_range_is_refused()
  local mover = serve(0).mover
  for _, packet in ipairs {
    { { [MOVE] = HUGE + 1 }, number = 1, stamp = 2 },
    { { [NAMED + 1] = 1 }, number = 1, stamp = 2 },
    { {}, number = 1 << 53, stamp = 2 },
    { {}, number = 1, stamp = 1 << 53 },
    { {}, number = 1, stamp = -1 },
    { {}, {}, number = 1, stamp = 2 },
  } do
    packet.names = NAMES
    files.contains(select(2, mover:read_packet(packets.input(packet))), "damaged")
  end
  lu.assertEquals(mover.network.waiting_inputs, 0)
end

-- It rides up to a wall that the deck passes under, and asks to skip the ticks in which it would
-- be swept off.
function tests.test_a_skip_does_not_carry_it_through_a_wall()
  local cheat = serve(20)
  cheat.world:add_box { center = { 3, 1.5, 0 }, size = { 0.2, 2.8, 40 } }
  for _ = 1, 15 do
    cheat:step()
  end
  cheat:send { stamp = cheat.now, extra = { [PUSH] = 0 } }
  for _ = 1, 60 do
    cheat:step()
    stage.between(cheat.mover.position.x, 0, 3, "its place")
  end
  lu.assertTrue(cheat.mover.position.x > 2)
end

return tests
