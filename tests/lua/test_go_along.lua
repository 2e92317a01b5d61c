-- The order go_along.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local between, near = stage.between, stage.near
local PRESETS = { "biped", "quadruped", "cart", "horse", "dog" }
local tests = {}

function tests.test_it_takes_up_the_direction_and_never_ends()
  for index, preset in ipairs(PRESETS) do
    local s = stage.meadow(({ 5, 30, 60, 144, 20 })[index])
    local mover = s:mover { base = preset, max_speed = 3 }
    mover:go_along { 5, 2, 0 }
    s:run(30)
    near((mover.velocity - { 3, 0, 0 }):length(), 0, 1e-6, preset)
    lu.assertEquals({ mover.order, s:count "arrive", s:count "blocked" }, { "go_along", 0, 0 })
    lu.assertEquals({ mover.steering.goal, mover.steering.goal_distance }, { nil, math.huge })
  end
end

function tests.test_a_direction_that_comes_in_steps_gives_a_steady_turn()
  for _, preset in ipairs(PRESETS) do
    local s = stage.meadow()
    local mover = s:mover { base = preset, max_speed = 3 }
    for step = 1, 100 do
      mover:go_along(lope.vec(0, 0, -1):rotate({ 0, 1, 0 }, 2 * step))
      s:run(0.1, function()
        if step > 50 then near(mover.steering.yaw_rate, 20, 2, preset) end
      end)
    end
  end
end

function tests.test_it_dodges_a_bystander_and_stops_at_a_ledge()
  for _, preset in ipairs { "biped", "quadruped", "horse", "dog" } do
    local s = stage.new()
    s:box({ 0, -0.5, 0 }, { 40, 1, 40 })
    local mover = s:mover { base = preset, max_speed = 2 }
    s:mover({}, { 0, 0, -8 })
    mover:go_along { 0, 0, -1 }
    s:run(20)
    between(mover.position.z, -21, -18, preset)
    lu.assertEquals({ mover.grounded, s:count "bump", mover.order }, { true, 0, "go_along" })
  end
end

function tests.test_it_goes_round_a_planet_on_a_great_circle()
  local s = stage.new()
  s.world:add_sphere { radius = 10 }
  s.world:add_gravity { kind = "sphere", radius = 10 }
  local mover = s:mover({ max_speed = 3 }, { 0, 10, 0 })
  mover:go_along { 0, 0, -1 }
  s:run(10 * math.pi / 3)
  between(mover:distance_to { 0, -10, 0 }, 0, 2)
  near(mover.position.x, 0, 1e-6)
end

function tests.test_it_takes_a_gait_and_a_detour_and_is_saved()
  local function scene()
    local s = stage.new()
    s.world = lope.world { level = "field" }
    s:floor()
    return s, s:mover { base = "dog" }
  end
  local s, dog = scene()
  dog:go_along({ 1, 0, 0 }, { gait = "walk" })
  dog:detour { { 0, 0, -3 } }
  s:run(8)
  dog:go_along({ 0, 0, 1 }, { gait = "walk" })
  s:run(0.05)
  between(dog.position.z, -4, -2.5)
  local bytes = s.world:save()
  s:run(4)
  local hash = s.world:hash()
  s.world:restore(bytes, { exact = true })
  s:run(4)
  lu.assertEquals(s.world:hash(), hash)
  local patched, again = scene()
  patched:box({ -15, 1, 10 }, { 1, 2, 1 })
  lu.assertNotEquals(patched.world:restore(bytes), {})
  patched:run(4)
  near((again.velocity - { 0, 0, 1.1 }):length(), 0, 1e-6)
end

function tests.test_a_zero_direction_is_refused()
  local mover = stage.meadow():mover {}
  lu.assertErrorMsgContains("direction is zero", mover.go_along, mover, { 0, 0, 0 })
  lu.assertNil(mover.order)
end

return tests
