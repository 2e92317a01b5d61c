-- Prediction over a bad network.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"
local stage = require "stage"
local wire = require "wire"

local tests = {}

local function heading(mover, angle)
  local up = mover.frame.up
  local north = up:cross { 0.6, 0.05, 0.8 }:unit()
  return north:rotate(up, angle)
end

-- Round in circles, with a halt, a jump and a crouch now and then.
local function roam(mover, time)
  local tick = math.floor(time * 60 + 0.5)
  if tick % 200 < 170 then mover:move(heading(mover, 140 * time) * 0.8) end
  if tick % 110 == 50 then mover:jump() end
  mover:crouch(tick % 300 > 260)
end

local function to_and_fro(mover, time)
  mover:move(heading(mover, time % 4 < 2 and 10 or 180))
  mover:set_input("spur", time % 3 < 1 and 1 or 0)
end

local SPUR = {
  name = "spur",
  update = function(mover, dt, _, state)
    state.breath = math.max(0, (state.breath or 0) + (mover.input.spur > 0 and dt or -dt))
    mover:scale { max_speed = 0.5 + 0.4 * mover.input.spur / (1 + state.breath) }
  end,
}

local PLACES = {
  field = {
    play = roam,
    build = function(world)
      world:add_plane()
      world:add_box { center = { 2, 0.15, 2 }, size = { 3, 0.3, 3 } }
      world:add_box { center = { -3, 1, 0 }, size = { 1, 2, 9 } }
      return world:add_mover {}
    end,
    proof = function(game) return wire.count(game.server, "hit") end,
  },
  platform = {
    play = roam,
    build = function(world)
      local deck = world:add_box { center = { 0, -0.5, 0 }, size = { 90, 1, 90 } }
      return world:add_mover {},
        function(time)
          local frame = lope.frame()
          frame:turn(15 * time)
          if time > 0.5 then
            deck:move_to({ 9 * math.sin(time - 0.5), time / 4 - 0.625, 0 }, frame)
          end
        end
    end,
    proof = function(game) return game.server.mover.position.y - 1 end,
  },
  planet = {
    play = function(mover, time)
      mover:move(mover.frame.forward:rotate(mover.frame.up, 3))
      if time % 2 < 0.01 then mover:jump() end
    end,
    build = function(world)
      world:set_gravity { 0, 0, 0 }
      world:add_sphere { center = { 0, 0, 0 }, radius = 8 }
      world:add_gravity { kind = "sphere", center = { 0, 0, 0 } }
      return world:add_mover { position = { 0, 8, 0 } }
    end,
    proof = function(game) return 0.9 - game.server.mover.frame.up.y end,
  },
  pivots = {
    play = to_and_fro,
    options = { inputs = { "spur" } },
    build = function(world)
      world:add_plane()
      local behaviours = { "turn_in_place", "adaptive_turn", SPUR }
      return world:add_mover { tuning = { base = "quadruped", behaviours = behaviours } }
    end,
    proof = function(game) return wire.count(game.server, "pivot_start") - 2 end,
  },
}

local function start(place, seed, quality)
  math.randomseed(seed)
  return wire.game(place.build, quality or wire.BAD, place.options)
end

-- At rest, and seen from its ground, since the server's copy is some ticks behind.
local function ends_in_one_place(game)
  game:run(2)
  local function spot(side)
    local mover, ground = side.mover, side.mover.ground
    return ground.frame:to_local(mover.position - ground.position)
  end
  files.near(spot(game.onlooker), spot(game.client), 0.005)
  local server = game.server.mover
  local drawn = server.ground.frame:to_local(server:drawn() - server.ground.position)
  files.near(drawn, spot(game.client), 1e-6)
  if server.ground.velocity:length() > 0 then return end
  lu.assertEquals(game.server.mover.position, game.client.mover.position)
end

-- After a second, there is no further correction.
local function recovers(game, play)
  local before = game.client.mover.network.corrections
  game:run(1, play)
  local corrections = game.client.mover.network.corrections
  lu.assertTrue(corrections > before)
  lu.assertTrue(game.server.mover.network.agreed and game.client.mover.network.agreed)
  game:run(3, play, function() lu.assertTrue(game.server.mover.network.agreed) end)
  lu.assertEquals(game.client.mover.network.corrections, corrections)
  ends_in_one_place(game)
end

local SEEDS = tonumber(os.getenv "LOPE_TEST_ROOMS") or 4

for name, place in pairs(PLACES) do
  tests[("test_%s_with_no_correction"):format(name)] = function()
    for seed = 1, SEEDS do
      local game = start(place, seed)
      game:run(20, place.play)
      lu.assertTrue(place.proof(game) > 0 and game.up.reordered > 100)
      lu.assertEquals(game.client.mover.network.corrections, 0)
      local facts = game.server.mover.network
      lu.assertEquals({ facts.agreed, facts.guessed_ticks, facts.dropped_inputs }, { true, 0, 0 })
      for _, line in ipairs { game.up, game.down, game.out } do
        stage.between(line.bytes / 20, 500, 4000, "bytes a second")
      end
      ends_in_one_place(game)
    end
  end

  tests[("test_%s_after_a_shove"):format(name)] = function()
    for seed = 1, SEEDS do
      local game = start(place, seed)
      game:run(2 + seed / 3, place.play)
      local body = game.server.mover
      body:add_impulse((body.frame.right * 4 + body.frame.up * 3) * body:get "mass")
      recovers(game, place.play)
    end
  end

  for _, kind in ipairs { "drop", "hold" } do
    tests[("test_%s_after_a_stall_that_would_%s"):format(name, kind)] = function()
      for seed = 1, SEEDS do
        local game = start(place, seed)
        game:run(2 + seed / 3, place.play)
        game:stall(kind)
        game:run(3, place.play)
        game:stall(nil)
        lu.assertTrue(game.server.mover.network.guessed_ticks > 150)
        recovers(game, place.play)
      end
    end
  end
end

function tests.test_a_client_that_freezes_agrees_again()
  local game = start(PLACES.field, 1)
  game:run(2, roam)
  game.client.frozen = true
  game:run(3)
  game.client.frozen = false
  recovers(game, roam)
  stage.near(game.client.mover.network.behind, 3.1, 0.06)
end

function tests.test_a_client_whose_clock_is_a_little_slow_is_not_corrected()
  local game = start(PLACES.field, 1)
  for frame = 1, 3600 do
    game.client.frozen = frame % 100 == 0
    game:frame(roam)
  end
  lu.assertEquals(game.client.mover.network.corrections, 0)
end

local function straight_on(mover) mover:move { 0, 0, -1 } end

local function open_ground(world)
  world:add_plane()
  local mover = world:add_mover {}
  world:add_camera { target = mover, lag = 0 }
  return mover
end

function tests.test_a_correction_is_drawn_smoothly_and_a_teleport_at_once()
  math.randomseed(1)
  local game = wire.game(open_ground, wire.BAD)
  local mover, camera = game.client.mover, game.client.world:cameras()[1]
  game:run(1)
  game.server.mover:set_velocity { 12, 0, 0 }
  local last, jumps = { mover.position, (mover:drawn()), camera.position }, { 0, 0, 0 }
  game:run(2, nil, function()
    for index, now in ipairs { mover.position, (mover:drawn()), camera.position } do
      jumps[index], last[index] = math.max(jumps[index], (now - last[index]):length()), now
    end
  end)
  stage.near(mover.position.x, 12 * 12 / (2 * 40), 0.12) -- v^2 / 2a
  lu.assertTrue(jumps[1] > 1 and jumps[2] < jumps[1] / 4 and jumps[3] < jumps[1] / 4)
  lu.assertEquals(mover:drawn(), mover.position)

  game.server.mover:teleport { 50, 0, 0 }
  game:run(1, nil, function() lu.assertEquals(mover:drawn(), mover.position) end)
  lu.assertEquals(mover.position.x, 50)
end

function tests.test_replayed_events_are_marked_and_other_movers_are_not_told_twice()
  math.randomseed(2)
  local game = wire.game(function(world)
    world:add_plane()
    local function count(_, _, _, state) state.heard = (state.heard or 0) + 1 end
    local ear = { behaviours = { { name = "ear", on = { hop = count } } }, solid = false }
    local listener = world:add_mover { tuning = ear, name = "ear", position = { 9, 0, 0 } }
    local function tell(mover)
      mover:emit("thud", mover.world.replaying)
      listener:send("hop", {})
    end
    return world:add_mover { tuning = { behaviours = { { name = "feet", on = { jump = tell } } } } }
  end, wire.BAD)
  game:run(1)
  game.server.mover:add_impulse { 200, 0, 0 }
  game:run(4 / 60)
  game:frame(function(mover) mover:jump() end)
  game:run(2)
  local client = game.client
  lu.assertEquals({ wire.count(client, "jump"), wire.count(client, "jump", true) }, { 1, 1 })
  lu.assertEquals({ wire.count(client, "thud"), wire.count(client, "thud", true) }, { 1, 1 })
  for _, event in ipairs(client.events) do
    if event.name == "thud" then lu.assertEquals(event.data, event.replayed or false) end
  end
  lu.assertEquals(client.world:find("ear"):state("ear").heard, 1)
  lu.assertEquals(
    { wire.count(game.server, "jump"), wire.count(game.server, "jump", true) },
    { 1, 0 }
  )
  lu.assertEquals(wire.count(game.onlooker, "land"), 1)
end

function tests.test_a_message_from_the_server_reaches_the_state_at_both_ends_once()
  math.randomseed(3)
  local function give(_, event, _, state) state.coins = (state.coins or 0) + event.data.coins end
  local game = wire.game(function(world)
    world:add_plane()
    return world:add_mover { tuning = { behaviours = { { name = "purse", on = { pay = give } } } } }
  end, wire.BAD)
  for _ = 1, 20 do
    game.server.mover:send("pay", { coins = 5 })
    game:run(0.05, straight_on)
  end
  game:run(1, straight_on)
  lu.assertEquals(game.server.mover:state("purse").coins, 100)
  lu.assertEquals(game.client.mover:state("purse").coins, 100)
  lu.assertNil(game.onlooker.mover:state("purse").coins)
end

function tests.test_orders_from_a_behaviour_are_routed_alike_at_both_ends()
  math.randomseed(4)
  local function errand(mover)
    if mover.input.go > 0 then mover:go_to { 0, 0, -12 } end
  end
  local game = wire.game(function(world)
    world:add_plane()
    world:add_box { center = { 0, 1, -6 }, size = { 8, 2, 1 } }
    local mover = world:add_mover { tuning = { behaviours = { { name = "go", update = errand } } } }
    world:build_navigation { range = 16 }
    return mover
  end, wire.BAD, { inputs = { "go" } })
  game:frame(function(mover) mover:set_input("go", 1) end)
  game:run(5)
  files.near(game.server.mover.position, lope.vec(0, 0, -12), 0.25)
  lu.assertEquals(game.client.mover.network.corrections, 0)
end

function tests.test_a_remote_mover_is_smooth_and_a_known_time_behind()
  math.randomseed(5)
  local game = wire.game(open_ground, wire.BAD)
  local remote = game.onlooker.mover
  game:run(3, straight_on)
  local last = remote:drawn()
  game:run(5, straight_on, function()
    stage.near((remote:drawn() - last):length() * 60, 6, 0.65, "its speed")
    stage.near(remote.speed, 6, 0.01)
    -- The way to the server, the way out and the delay, with the jitter of each way.
    stage.between((remote.position.z - game.client.mover.position.z) / 6, 0.23, 0.38, "its lag")
    lu.assertTrue(remote.grounded and remote.mode == "walk")
    last = remote:drawn()
  end)
  lu.assertNotEquals(remote.stride_phase, 0)
end

function tests.test_a_remote_mover_goes_on_for_a_bounded_time()
  math.randomseed(6)
  local game = wire.game(open_ground, wire.PERFECT, { extrapolation = 0.2 })
  game:run(2, straight_on)
  local told = game.server.mover.position
  game.out.stall = "drop"
  game:run(3, straight_on)
  local remote = game.onlooker.mover
  files.near(remote.position, told + lope.vec(0, 0, -6 * 0.2), 0.01)
  lu.assertEquals({ remote.network.extrapolated, remote.speed }, { 0.2, 0 })
  game.out.stall = nil
  game:run(1, straight_on)
  stage.near(remote.position.z - game.server.mover.position.z, 6 * 0.1, 0.11)
end

function tests.test_a_remote_mover_blocks_and_is_not_pushed()
  local server, world = files.world(), files.world()
  local real = server:add_mover { position = { 0, 0, -3 } }
  local remote = world:add_mover { position = { 5, 0, 5 } }
  local walker = world:add_mover {}
  remote:set_role "remote"
  for _ = 1, 180 do
    server:step(1 / 60)
    remote:read_packet(real:write_packet "pose")
    remote:move { 1, 0, 0 }
    straight_on(walker)
    world:step(1 / 60)
  end
  files.near(remote.position, real.position, 0.001)
  stage.near(walker.position.z, -3 + 0.7, 0.02)
  remote:set_role "authority"
  remote:go_to { 4, 0, -3 }
  lu.assertEquals(#files.run(world, 120, "arrive"), 1)
end

function tests.test_a_platform_that_moves_from_the_first_tick_brings_no_correction()
  math.randomseed(1)
  local game = wire.game(function(world)
    local deck = world:add_box { center = { 0, -0.5, 0 }, size = { 90, 1, 90 } }
    return world:add_mover {}, function(time) deck:move_to { time, -0.5, 0 } end
  end, wire.BAD)
  game:run(3, roam)
  lu.assertEquals(game.server.mover.network.guessed_ticks, 0)
  lu.assertEquals(game.client.mover.network.corrections, 0)
end

-- Two ticks a frame, and the server is owed two, so it runs both inputs in the first of them.
local function in_frames_of_two_ticks(give)
  local game = wire.game(function(world)
    local mover = world:add_mover {}
    mover:set_gravity { 0, 0, 0 }
    return mover
  end, wire.PERFECT)
  local client, server = game.client.mover, game.server.mover
  server.world:advance(2 / 60)
  give(server)
  for _ = 1, 30 do
    client.world:advance(2 / 60)
    server:read_packet(client:write_packet "input")
    server.world:advance(2 / 60)
  end
  return server
end

function tests.test_what_the_server_gives_for_one_advance_ends_with_it()
  local pushed = in_frames_of_two_ticks(function(m) m:add_force { 0, 30 * m:get "mass", 0 } end)
  stage.near(pushed.velocity.y, 1, 0.05)
  local turned = in_frames_of_two_ticks(function(m) m:root_motion({ 0, 0, 0 }, 10) end)
  stage.near(lope.frame():yaw_to(turned.frame.forward), 10, 1e-6)
end

function tests.test_a_pose_with_one_mode_too_many_is_refused_and_not_raised()
  local remote, taken, reason = lope.world():add_mover {}, nil, nil
  remote:set_role "remote"
  for number = 1, 1025 do
    local name, server = "mode" .. number, lope.world()
    local behaviour = { name = "odd", modes = { [name] = function() end } }
    local mover = server:add_mover { tuning = { behaviours = { behaviour } } }
    mover:set_mode(name)
    taken, reason = remote:read_packet(mover:write_packet "pose")
    server:close()
  end
  lu.assertFalse(taken)
  files.contains(reason, "no room for another mode")
end

function tests.test_wrong_use_is_refused()
  local world = files.world()
  local mover = world:add_mover {}
  lu.assertEquals(mover.role, "authority")
  files.refused(function() mover:set_role "predict" end, "did you mean 'predicted'")
  files.refused(function() mover:write_packet "state" end, "an authority with no client")
  files.refused(function() mover:read_packet "" end, "set its role first")
  files.refused(function() mover:set_role("remote", { client = true }) end, "only an authority")
  files.refused(function() mover:set_role("predicted", { inputs = { "a", "a" } }) end, "'a' twice")
  files.refused(function() mover:set_role("predicted", { patience = 9 }) end, "patience is 9")
  lu.assertEquals({ mover.role, world:stats().networked }, { "authority", 0 })
  mover:set_role("predicted", { inputs = { "spur" } })
  files.refused(function() mover:set_input("whip", 1) end, "'whip' would not reach the authority")
  local server = world:add_mover {}
  server:set_role("authority", { client = true })
  local sound, reason = server:read_packet(mover:write_packet "input")
  lu.assertFalse(sound)
  files.contains(reason, "other inputs")
  files.contains(select(2, mover:read_packet(server:write_packet "pose")), "cannot take a pose")
end

return tests
