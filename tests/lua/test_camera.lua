-- The follow camera.

local lope = require "lope"
local lu = require "luaunit"
local planet = require "planet"
local stage = require "stage"

local near, between, everywhere = stage.near, stage.between, stage.everywhere
local person, vec = stage.person, lope.vec
local tests = {}

local function pivot_of(camera, distance) return camera.position + camera.look * (distance or 4) end

function tests.test_it_starts_behind_its_target_and_orbits_within_its_limits()
  local s = stage.meadow()
  local camera =
    s.world:add_camera { target = s:mover(person(), { 5, 0, 0 }, { 1, 0, 0 }), max_pitch = 10 }
  local cos, sin = math.cos(math.rad(15)), math.sin(math.rad(15))
  near(camera.position:distance { 5 - 4 * cos, 1.5 + 4 * sin, 0 }, 0, 1e-9)
  near(camera.look:distance { cos, -sin, 0 }, 0, 1e-9)
  camera:orbit(90, 15)
  near(camera.position:distance { 5, 1.5, 4 }, 0, 1e-9)
  near(camera:input(0.6, 0.3):distance { 0.6, 0, -0.3 }, 0, 1e-9)
  near(camera:input(1, 1):length(), 1, 1e-9)
  camera:orbit(0, 50)
  lu.assertEquals(camera.pitch, 10)
  camera:orbit(0, -500)
  lu.assertEquals(camera.pitch, -80)
end

function tests.test_the_view_matrix_puts_the_pivot_straight_ahead()
  everywhere(function(s)
    local camera = s.world:add_camera { target = s:mover(person(), { 3, 4, 5 }, { 1, 0, 2 }) }
    local m = camera:view_matrix()
    local function viewed(p)
      local function row(r) return m[r] * p.x + m[r + 4] * p.y + m[r + 8] * p.z + m[r + 12] end
      lu.assertEquals(row(4), 1)
      return vec(row(1), row(2), row(3))
    end
    near(viewed(s:at { 3, 5.5, 5 }):distance { 0, 0, -4 }, 0, 1e-6)
    near(viewed(camera.position + camera.frame.right):distance { 1, 0, 0 }, 0, 1e-6)
    near(viewed(camera.position + camera.frame.up).y, math.cos(math.rad(15)), 1e-6)
  end)
end

function tests.test_stick_forward_goes_over_both_poles_on_a_great_circle_without_twist()
  for _, tuning in ipairs { person(), stage.horse() } do
    for _, past in ipairs { 0, 0.2 } do
      everywhere(function(s)
        planet.add(s, 20)
        local heading = vec(0, 1, 0):rotate({ 0, 0, 1 }, math.deg(past / 20))
        local mover = s:mover(tuning, { 0, 0, 20 }, heading)
        local camera = s.world:add_camera { target = mover }
        local twists, nearest = { planet.twist(mover.frame), planet.twist(camera.frame) }, { 9, 9 }
        s:run(25, function()
          mover:move(camera:input(0, 1))
          local feet = s:feet(mover)
          near(feet:dot(heading:cross { 0, 0, 1 }), 0, 1e-4, "its way off the great circle")
          lu.assertTrue(mover.grounded)
          for index, pole in ipairs { 20, -20 } do
            nearest[index] = math.min(nearest[index], feet:distance { 0, pole, 0 })
            near(twists[index]() / s.dt, 0, 0.01, "the twist")
          end
        end)
        near(math.max(nearest[1], nearest[2]), past, 0.06)
      end)
    end
  end
end

function tests.test_stick_right_turns_the_body_a_quarter_once_and_the_camera_never()
  for _, radius in ipairs { 0, 20 } do
    for _, tuning in ipairs { person(), stage.horse() } do
      everywhere(function(s)
        local _ = radius > 0 and planet.add(s, radius) or s:floor()
        local mover = s:mover(tuning, { 0, radius, 0 })
        local camera = s.world:add_camera { target = mover }
        local body, own, turned = planet.twist(mover.frame), planet.twist(camera.frame), 0
        s:run(60, function()
          mover:move(camera:input(1, 0))
          turned = turned + math.abs(body())
          near(own() / s.dt, 0, 0.01, "the camera's yaw rate")
        end)
        near(turned, 90, 0.01)
      end)
    end
  end
end

function tests.test_lag_is_the_same_at_any_tick_rate()
  everywhere(function(s)
    s:floor()
    local mover = s:mover(person(), nil, nil, { 6, 0, 0 })
    local camera = s.world:add_camera { target = mover, lag = 0.4 }
    s:push(mover, { 1, 0, 0 }, 0.5)
    local behind = 6 * 0.4 * (1 - math.exp(-0.5 / 0.4))
    near(pivot_of(camera):distance(s:at { 3 - behind, 1.5, 0 }), 0, 1e-6)
  end, { 10, 60, 240 })
end

function tests.test_backed_into_a_wall_it_comes_in_at_once_and_eases_out()
  for _, as_mesh in ipairs { false, true } do
    everywhere(function(s)
      s:floor()
      if as_mesh then
        s:mesh({ { -40, -1, 6 }, { 40, -1, 6 }, { 0, 40, 6 } }, { { 1, 2, 3 } })
      else
        s:box({ 0, 5, 6.05 }, { 40, 10, 0.1 })
      end
      local mover = s:mover(person())
      local camera = s.world:add_camera { target = mover }
      local function clear() between(s:plain(camera.position - s:at { 0, 0, 0 }).z, -99, 5.8001) end
      s:push(mover, { 0, 0, 1 }, 2, clear)
      local function arm() return camera.position:distance(mover.position + s:way { 0, 1.5, 0 }) end
      between(arm(), 0, 0.25)
      camera:orbit(180, 0)
      s:run(0.3)
      near(arm(), 4 - 3.79 / math.exp(1), 0.02)
      s:run(3)
      near(arm(), 4, 0.001)
      camera:orbit(180, 0)
      clear()
      s:push(mover, { 0, 0, -1 }, 3, clear)
    end, { 20, 60 })
  end
end

function tests.test_it_always_sees_its_target_among_clutter_also_between_ticks()
  local s = stage.meadow()
  math.randomseed(4)
  local function random(size) return (2 * math.random() - 1) * size end
  for _ = 1, 60 do
    s:box(
      { random(12), 1.5 + random(1), random(12) },
      { 0.2, 1 + random(0.9), 3 },
      nil,
      { random(1), 0, 1 }
    )
  end
  local mover = s:mover(person(), { 0, 4, 0 })
  local camera = s.world:add_camera { target = mover, lag = 0.3, height = 2.2 }
  for frame = 1, 4000 do
    if frame % 60 == 0 then mover:go_to { random(10), 0, random(10) } end
    camera:orbit(random(9), random(4))
    s.world:advance(0.011)
    for _, way in ipairs { { 0.19, 0, 0 }, { 0, 0.19, 0 }, { 0, 0, 0.19 } } do
      lu.assertNil(s.world:raycast(camera.position - way, camera.position + way))
    end
    between(camera.position.y, 0.199, 99)
  end
end

function tests.test_it_recentres_only_if_asked_after_a_delay_and_behind_a_moving_target()
  for rate, expected in pairs { [0] = 60, [120] = 0 } do
    local s = stage.meadow()
    local mover = s:mover(person())
    local camera = s.world:add_camera { target = mover, recenter = rate, recenter_delay = 1 }
    camera:orbit(-60, 0)
    s:run(2)
    camera:orbit(0, 1)
    s:push(mover, { 0, 0, -1 }, 0.95)
    near(camera.frame:yaw_to { 0, 0, -1 }, 60, 1e-9)
    s:push(mover, { 0, 0, -1 }, 4)
    near(camera.frame:yaw_to { 0, 0, -1 }, expected, 0.1)
  end
end

function tests.test_under_advance_it_moves_smoothly_with_the_drawn_body()
  local s = stage.meadow()
  local mover = s:mover(person(), nil, nil, { 0, 0, -6 })
  local camera, last = s.world:add_camera { target = mover, lag = 0 }, nil
  for frame = 1, 100 do
    mover:move { 0, 0, -1 }
    s.world:advance(1 / 144)
    near(pivot_of(camera):distance(mover:drawn() + { 0, 1.5, 0 }), 0, 1e-9)
    if frame > 4 then near(camera.position:distance(last), 6 / 144, 1e-9) end
    last = camera.position
  end
end

function tests.test_it_follows_a_bare_position_and_up()
  local world = lope.world()
  local camera = world:add_camera { position = { 0, 0, 20 }, up = { 0, 0, 1 }, lag = 0 }
  local twist = planet.twist(camera.frame)
  for degrees = 1, 360 do
    local up = vec(0, 0, 1):rotate({ 1, 0, 0 }, degrees)
    camera:follow(up * 20, up)
    world:step(1 / 60)
    near(pivot_of(camera):distance(up * 21.5) + twist(), 0, 1e-6)
  end
  camera:follow({ 0, 0, 20 }, { 0, 0, -1 })
  world:step(0.25)
  near(camera.frame.up.z, 0, 1e-9) -- half way over, at 360 degrees a second
end

function tests.test_it_swings_over_to_a_new_target_and_stays_when_that_is_gone()
  local s = stage.meadow()
  local first, second = s:mover(person()), s:mover(person(), { 10, 0, 0 })
  local camera = s.world:add_camera { target = first }
  camera:set_target(second)
  s:run(0.1)
  near(pivot_of(camera).x, 10 - 10 / math.exp(1), 1e-6)
  second:remove()
  s:run(3)
  near(pivot_of(camera):distance { 10, 1.5, 0 }, 0, 1e-5)
  lu.assertNil(camera.target)
end

return tests
