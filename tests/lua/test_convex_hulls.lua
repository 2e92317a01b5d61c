-- Convex hulls as solids. tests/c/test_hulls.c has their geometry.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local near, person = stage.near, stage.person
local Stage = getmetatable(stage.new())
local plain_box = Stage.box

local tests = {}

local function corners_of(size)
  local half, corners = lope.vec(size) / 2, {}
  for i = 0, 7 do
    corners[i + 1] =
      { half.x * ((i & 1) * 2 - 1), half.y * ((i & 2) - 1), half.z * ((i & 4) / 2 - 1) }
  end
  return corners
end

local function add_hull(s, center, size, up, forward)
  return s.world:add_hull {
    points = corners_of(size),
    position = s:at(center),
    frame = s:frame(up, forward),
  }
end

function tests.tearDown() Stage.box = plain_box end

-- Whole files of tests, unchanged, with every box a hull.
for _, file in ipairs { "walking", "jumping", "long_body", "platforms" } do
  for name, test in pairs(require("test_" .. file)) do
    tests[name .. "_among_hulls"] = function()
      Stage.box = add_hull
      test()
    end
  end
end

-- A wedge is a ramp of 1 in 4 up to a height of 2 m, with a sheer back.
local function add_wedge(s)
  local points = {}
  for index, point in ipairs { { 0, 0 }, { -8, 0 }, { -8, 2 } } do
    points[index], points[index + 3] = { -2, point[2], point[1] }, { 2, point[2], point[1] }
  end
  return s.world:add_hull {
    points = points,
    position = s:at { 0, 0, 0 },
    frame = s:frame(),
    material = "rock",
  }
end

function tests.test_a_horse_is_routed_round_and_up_a_wedge_and_stands_on_it()
  stage.everywhere(function(s)
    s:box({ 0, -0.5, 0 }, { 30, 1, 30 })
    add_wedge(s)
    local horse = s:mover({ base = "horse" }, { 0, 0, -12 }, { 0, 0, 1 })
    local surface = s.world:build_navigation {}
    horse:go_to(s:at { 0, 1.5, -6 })
    s:finish(horse, 30)
    s:run(3)
    lu.assertEquals({ s:count "arrive", horse.material }, { 1, "rock" })
    for leg = 1, 4 do
      local sole = s:plain(horse:foot(leg) - s.place.origin)
      near(sole.y, -sole.z / 4, 0.01, "a hoof's height")
    end
    local inside = s:plain(surface:nearest(s:at { 0, 0, -7 }) - s.place.origin)
    lu.assertTrue(inside.y > 1 or math.abs(inside.x) > 2 or inside.z < -8, "no floor is within it")
  end)
end

function tests.test_a_hull_is_a_planet()
  local world = lope.world { gravity = { 0, 0, 0 } }
  local points = { { 9, 0, 0 }, { -9, 0, 0 }, { 0, 9, 0 }, { 0, -9, 0 }, { 0, 0, 9 }, { 0, 0, -9 } }
  world:add_gravity { kind = "solid", solid = world:add_hull { points = points } }
  local mover = world:add_mover { tuning = person(), position = { -6, -5, 6 } }
  world:advance(3)
  near(mover.position:dot { -1, -1, 1 }, 9, 0.01)
  near(mover.frame.up:dot { -1, -1, 1 }, math.sqrt(3), 1e-6)
end

function tests.test_a_hull_that_was_added_in_play_is_rolled_back_exactly()
  local s = stage.meadow()
  local mover = s:mover(person(), { 0, 0, 1 })
  s:step()
  local wedge = add_wedge(s)
  local saved = s.world:save()
  s:push(mover, { 0.1, 0, -1 }, 1)
  local hash = s.world:hash()
  lu.assertTrue(mover.position.y > 0.5)
  wedge:remove()
  s.world:restore(saved, { exact = true })
  s:push(mover, { 0.1, 0, -1 }, 1)
  lu.assertEquals(s.world:hash(), hash)
end

function tests.test_bad_points_are_refused()
  local world = lope.world()
  lu.assertErrorMsgContains("'points'", world.add_hull, world, {})
  local line = { { 0, 0, 0 }, { 1, 1, 1 }, { 2, 2, 2 } }
  lu.assertErrorMsgContains("one line", world.add_hull, world, { points = line })
  lu.assertErrorMsgContains("from 3 to 4096", world.add_hull, world, { points = { line[1] } })
end

return tests
