-- Flying, swimming, volumes, the plane constraint, root motion, and modes external and none.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, between, everywhere, person = stage.near, stage.between, stage.everywhere, stage.person
local tests = {}

local AHEAD = { 0, 0, -1 }

local function volume(s, center, size, options)
  options = options or {}
  local def = { center = s:at(center), size = size, frame = s:frame() }
  return s.world:add_volume(
    stage.with(def, { water = options.water, flow = s:way(options.flow or { 0, 0, 0 }) })
  )
end

local function modes(s)
  local names = {}
  for index, event in ipairs(s.log.mode or {}) do
    names[index] = event.to
  end
  return table.concat(names, " ")
end

-- Water 4 m deep, with its surface at 0, and a bank that begins at z = -6.
local function pool(s, bank, flow)
  s:plane({ 0, -4, 0 }, { 0, 1, 0 })
  s:box({ 0, bank - 3, -26 }, { 90, 6, 40 })
  return volume(s, { 0, -2, 0 }, { 90, 4, 90 }, { water = true, flow = flow })
end

function tests.test_it_flies_where_it_is_pushed_and_slides_along_a_ceiling()
  everywhere(function(s)
    s:floor()
    s:plane({ 0, 6, 0 }, { 0, -1, 0 })
    local mover = s:mover(person())
    mover:set_mode "fly"
    s:push(mover, { 0.6, 0.8, 0 }, 0.5)
    near(s:plain(mover.velocity):distance { 3.6, 4.8, 0 }, 0, 1e-6)
    s:push(mover, { 0.6, 0.8, 0 }, 2)
    near(s:plain(mover.velocity):distance { 3.6, 0, 0 }, 0, 1e-6)
    s:run(2)
    near(s:feet(mover).y, 4.2, 0.001)
    mover:set_mode "walk"
    s:run(2)
    lu.assertEquals(modes(s), "fly fall walk")
  end)
end

function tests.test_a_flier_arrives_at_a_goal_in_the_air()
  for _, tuning in ipairs { person(), stage.horse() } do
    for _, goal in ipairs { { 5, 9, -3 }, { 0, -12, 0 }, { 0, 1, -20 } } do
      everywhere(function(s)
        local mover = s:mover(tuning)
        mover:set_mode "fly"
        mover:go_to(s:at(goal))
        s:finish(mover, 6, function() between(mover.velocity:length(), 0, 6.5) end)
        lu.assertEquals(s:count "arrive", 1)
        between(s:feet(mover):distance(goal), 0, 0.25)
      end)
    end
  end
end

function tests.test_it_floats_as_archimedes_says_or_sinks()
  for buoyancy, depth in pairs { [1.25] = 1.8 / 1.25, [2.5] = 1.8 / 2.5, [0.5] = 4 } do
    everywhere(function(s)
      local water, mover = pool(s, 0), s:mover(person { buoyancy = buoyancy }, { 0, 2, 0 })
      s:run(12)
      near(s:feet(mover).y, -depth, 0.002)
      near(mover.velocity:length(), 0, 0.002)
      lu.assertEquals({ modes(s), s:count "enter", s.log.enter[1].volume }, { "swim", 1, water })
    end, { 10, 60 })
  end
end

function tests.test_it_dives_and_swimming_up_stops_at_the_surface()
  everywhere(function(s)
    pool(s, 0)
    local mover = s:mover(person(), { 0, -1.44, 0 })
    s:push(mover, { 1, 0, 0 }, 1)
    near(mover.speed, 3, 1e-6)
    s:push(mover, { 0, -1, 0 }, 3)
    near(s:feet(mover).y, -4, 0.001)
    s:push(mover, { 0, 1, 0 }, 6)
    near(s:feet(mover).y, -1.44, 0.01)
    lu.assertEquals({ mover.mode, modes(s) }, { "swim", "" })
    mover:jump()
    s:run(4)
    lu.assertEquals(modes(s), "fall swim")
  end)
end

function tests.test_it_climbs_out_onto_a_low_bank_only()
  for _, tuning in ipairs { person(), stage.horse() } do
    for bank, climbs in pairs { [-0.3] = true, [0] = true, [0.55] = true, [1] = false } do
      everywhere(function(s)
        pool(s, bank)
        local mover = s:mover(tuning, { 0, -1.3, 0 })
        s:push(mover, AHEAD, 5, function()
          if s:feet(mover).z < -6.3 then lu.assertEquals(mover.mode, "walk") end
        end)
        lu.assertEquals({ modes(s), s:count "enter" }, { climbs and "walk" or "", 1 })
        if climbs then near(s:feet(mover).y, bank, 0.001) end
      end, { 20, 60 })
    end
  end
end

function tests.test_an_order_takes_it_down_one_beach_and_up_another()
  for _, tuning in ipairs { person(), stage.horse() } do
    everywhere(function(s)
      s:profile { { 9, 0.5 }, { -2, 0.5 }, { -10, -3 }, { -14, -3 }, { -22, 0.5 }, { -40, 0.5 } }
      volume(s, { 0, -2, 0 }, { 90, 4, 90 }, { water = true })
      local mover = s:mover(tuning, { 0, 0.5, 0 })
      mover:go_to(s:at { 0, 0.5, -25 })
      s:finish(mover, 12)
      lu.assertEquals({ modes(s), s:count "arrive", s:count "exit" }, { "swim walk", 1, 1 })
    end)
  end
end

function tests.test_a_current_and_a_wind_take_it_along_and_an_updraught_lifts_it()
  everywhere(function(s)
    pool(s, 0, { 2, 0, 0 })
    volume(s, { 0, 2, -15 }, { 90, 4, 6 }, { flow = { -1, 0, 0 } })
    volume(s, { 0, 50, -30 }, { 6, 100, 6 }, { flow = { 0, 8, 0 } })
    local swimmer, walker = s:mover(person(), { 0, -1.44, 0 }), s:mover(person(), { 0, 0, -15 })
    local rider = s:mover(person(), { 0, 0, -30 })
    s:run(4)
    near(s:plain(swimmer.velocity):distance { 2, 0, 0 }, 0, 0.001)
    near(s:plain(walker.velocity):distance { -1, 0, 0 }, 0, 0.001)
    near(swimmer.speed + walker.speed, 0, 1e-6)
    near(s:plain(rider.velocity).y, 8 - 10 / 4, 0.2) -- where drag bears its weight
  end)
end

function tests.test_a_trigger_is_entered_and_left_however_fast()
  for _, speed in ipairs { 3, 300 } do
    everywhere(function(s)
      s:floor()
      local gate = volume(s, { 0, 0.2, -7 }, { 4, 0.2, 0.1 })
      volume(s, { 3, 1, -7 }, { 4, 2, 4 })
      s:push(s:mover(person { max_speed = speed, acceleration = 1e5 }), AHEAD, 3)
      lu.assertEquals({ s:count "enter", s:count "exit", s.log.exit[1].volume }, { 1, 1, gate })
      near(s.log.enter[1].time, 7 / speed, 2 * s.dt)
    end)
  end
end

function tests.test_draining_the_water_drops_the_swimmer()
  local s = stage.new()
  local water, mover = pool(s, 0), s:mover(person(), { 0, -1.44, 0 })
  s:run(0.1)
  water:remove()
  s:run(2)
  lu.assertEquals({ modes(s), s:count "exit", mover.immersion }, { "fall walk", 1, 0 })
end

function tests.test_a_constraint_keeps_it_in_its_plane_whatever_happens()
  for _, tuning in ipairs { person(), stage.horse() } do
    everywhere(function(s)
      s:floor()
      s:box({ 3, 0.1, 0 }, { 2, 0.2, 9 })
      s:box({ 12, 2, 0 }, { 2, 4, 19 }, nil, { 1, 0, -2 }) -- it would slide along this
      local mover = s:mover(tuning, { 0, 0, 1 }, { 1, 0, 0 })
      mover:constrain(s:way { 0, 0, 1 })
      mover:add_impulse(s:way { 0, 100, 900 })
      s:push(mover, { 0.8, 0, 0.6 }, 4, function() near(s:feet(mover).z, 1, 1e-6) end)
      between(s:feet(mover).x, 9, 10.1)
      near(mover.frame:yaw_to(s:way { 1, 0, 0 }), 0, 1e-3)
      mover:constrain(nil)
      s:push(mover, { 1, 0, 0 }, 1)
      between(s:feet(mover).z, -9, 0.5)
    end)
  end
end

function tests.test_a_level_constraint_holds_it_up()
  everywhere(function(s)
    local mover = s:mover(person(), { 0, 3, 0 })
    mover:constrain(s:way { 0, 1, 0 })
    mover:go_to(s:at { 4, 3, 0 })
    s:finish(mover, 2)
    near(s:feet(mover):distance { 4, 3, 0 }, 0, 0.01)
  end)
end

function tests.test_root_motion_replaces_steering_and_collides()
  everywhere(function(s)
    s:floor()
    s:box({ -6, 2, 0 }, { 2, 4, 20 })
    local cart = s:mover(stage.cart { root_motion_scale = 2 })
    cart:go_to(s:at { 0, 0, 30 })
    cart:root_motion({ 0.1, 0, 0 }, 60)
    cart:root_motion({ 0.15, 0, -0.5 }, 30)
    s:step()
    near(s:feet(cart):distance { 0.5, 0, -1 }, 0, 1e-6)
    near(cart.frame:yaw_to(s:way { -1, 0, 0 }), 0, 1e-6)
    s:run(1, function() cart:root_motion({ 0, 0, -0.1 }, 0) end)
    near(s:feet(cart).x, -5 + 1.5, 0.01)
  end)
end

function tests.test_root_motion_is_spread_over_an_advance_and_gravity_stays()
  local s = stage.new()
  local mover = s:mover(stage.horse())
  mover:root_motion({ 1, 0, -2 }, 90)
  s.world:advance(1)
  near(mover.position:distance { 1, -5, -2 }, 0, 1e-6)
  near(mover.frame:yaw_to { -1, 0, 0 }, 0, 1e-6)
end

function tests.test_a_host_moves_an_external_body_by_its_wanted_velocity()
  everywhere(function(s)
    s:box({ 0, 1, -2 }, { 9, 2, 1 }) -- not the host's concern
    local tuning = stage.horse { ensure_arrival = false, behaviours = { "turn_in_place" } }
    local horse = s:mover(tuning, nil, nil, { 0, 0, -6 })
    horse:set_mode "external"
    horse:add_impulse(s:way { 0, 9000, 0 })
    horse:go_to(s:at { 3, 0, -1 })
    s:finish(horse, 4, function()
      local velocity = horse.wanted_velocity
      horse:place(horse.position + velocity * s.dt, velocity)
    end)
    near(s:feet(horse):distance { 3, 0, -1 }, 0, 0.25)
    lu.assertEquals({ s:count "arrive", s:count "pivot_start", s:count "hit" }, { 1, 1, 0 })
    horse:go_to(s:at { 30, 0, -1 })
    s:finish(horse, 3, function() horse:place(horse.position, { 0, 0, 0 }) end)
    lu.assertEquals(s.log.blocked[1].reason, "wall")
  end)
end

function tests.test_mode_none_does_nothing_at_all()
  local s = stage.new()
  local mover = s:mover(person(), nil, nil, { 3, 0, 0 })
  mover:set_mode "none"
  mover:go_to { 5, 0, 0 }
  s:run(1, function()
    mover:jump { in_air = true }
    mover:add_impulse { 100, 0, 0 }
  end)
  lu.assertEquals({ mover.position, mover.velocity }, { lope.vec(), lope.vec() })
  lu.assertEquals({ mover.frame.forward, mover.order }, { lope.vec(AHEAD), "go_to" })
end

function tests.test_it_enters_feels_and_leaves_any_number_of_volumes()
  local s = stage.meadow()
  local mover, volumes = s:mover(stage.person(), { 0, 0, 6 }), {}
  for index = 1, 100 do
    volumes[index] =
      s.world:add_volume { center = { 0, 0, 0 }, size = { 6, 9, 6 }, water = index == 100 }
  end
  for _ = 1, 30 do
    s.world:add_volume { center = { 0, 0, 4 }, size = { 6, 9, 0.001 } }
  end
  s:push(mover, { 0, 0, -1 }, 1)
  lu.assertEquals({ s:count "enter", s:count "exit", mover.mode }, { 130, 30, "swim" })
  local saved = s.world:save()
  for _ = 1, 2 do
    s.log = {}
    mover:teleport { 0, 0, 20 }
    s:step()
    lu.assertEquals(s:count "enter", 0)
    for index, each in ipairs(volumes) do
      lu.assertEquals(s.log.exit[index].volume, each)
    end
    s.world:restore(saved)
  end
  lu.assertEquals(s.world:stats().solver_limits, 0)
end

return tests
