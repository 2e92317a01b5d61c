-- lope.path

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local system = require "system"

local vec, near, refused = lope.vec, files.near, files.refused
local tests = {}

local function half_circle()
  return lope.path { to = { -8, 0, 0 }, arrive_facing = { 0, 0, 1 }, radius = 4 }
end

function tests.test_a_half_circle_to_the_left()
  local path = half_circle()
  lu.assertAlmostEquals(path.length, 4 * math.pi, 1e-6)
  local position, facing, curvature, backing = path:at(2 * math.pi)
  near(position, { -4, 0, -4 }, 1e-6)
  near(facing, { -1, 0, 0 }, 1e-6)
  lu.assertAlmostEquals(curvature, 0.25, 1e-9)
  lu.assertFalse(backing)
end

function tests.test_it_backs_up_to_what_is_behind_it()
  local ahead = { 0, 0, -1 }
  local path = lope.path { to = { 0, 0, 3 }, arrive_facing = ahead, radius = 4, reverse = true }
  lu.assertAlmostEquals(path.length, 3, 1e-6)
  lu.assertTrue(select(4, path:at(1)))
end

function tests.test_it_lies_in_the_plane_square_to_up()
  local path = lope.path { from = { 0, 0, 7 }, to = { 0, 10, 99 }, up = { 0, 0, 1 }, radius = 2 }
  near(path:at(path.length), { 0, 10, 7 }, 1e-6)
end

function tests.test_it_passes_its_via_points()
  local path = lope.path { to = { 0, 0, -40 }, via = { { 15, 0, -20 } }, radius = 2 }
  local nearest = math.huge
  for _, point in ipairs(path:waypoints()) do
    nearest = math.min(nearest, point:distance { 15, 0, -20 })
  end
  lu.assertAlmostEquals(nearest, 0, 1e-6)
end

function tests.test_straight_lines_through_points()
  local path = lope.path { points = { { 0, 0, 0 }, vec(3, 4, 0), { x = 3, y = 4, z = 2 } } }
  lu.assertAlmostEquals(path.length, 7, 1e-9)
  near(path:at(6), { 3, 4, 1 })
end

-- A chord within 0.02 of a circle of radius 4 spans 2 acos(1 - 0.02 / 4) = 11.46 degrees.
function tests.test_waypoints_are_the_fewest_within_the_tolerance()
  local points = half_circle():waypoints { tolerance = 0.02, max_turn = 90 }
  lu.assertEquals(#points, 17)
  for _, point in ipairs(points) do
    lu.assertAlmostEquals(point:distance { -4, 0, 0 }, 4, 1e-6)
  end
  lu.assertEquals(#half_circle():waypoints(), 19) -- 10 degrees each
  lu.assertEquals(#lope.path({ to = { 0, 0, -9 }, radius = 4 }):waypoints(), 2)
end

local function check_row(row, reverse, length)
  local function heading(degrees)
    return vec(math.cos(math.rad(degrees)), 0, math.sin(math.rad(degrees)))
  end
  local path = lope.path {
    from = { row.x0, 0, row.z0 },
    facing = heading(row.heading0),
    to = { row.x1, 0, row.z1 },
    arrive_facing = heading(row.heading1),
    radius = row.radius,
    reverse = reverse,
  }
  lu.assertAlmostEquals(path.length, length, 0.001 + length * 1e-4)
  local position, facing = path:at(path.length)
  near(position, { row.x1, 0, row.z1 }, 1e-4)
  near(facing, heading(row.heading1), 1e-4)
end

function tests.test_lengths_agree_with_a_reference()
  local rows = files.rows(system.data "dubins_lengths.csv")
  lu.assertTrue(#rows > 400)
  for _, row in ipairs(rows) do
    check_row(row, false, row.dubins)
    check_row(row, true, row.reeds_shepp)
  end
end

function tests.test_a_mover_gives_back_the_path_that_it_was_given()
  local mover, path = files.world():add_mover(), half_circle()
  lu.assertNil(mover.path)
  mover:follow(path)
  lu.assertIs(mover.path, path)
end

function tests.test_mistakes()
  local to = { 1, 0, 1 }
  refused(function() lope.path { to = to } end, "'radius'", "nil")
  refused(function() lope.path { radius = 1 } end, "'to'", "nil")
  refused(function() lope.path { to = to, radius = 0 } end, "radius")
  refused(function() lope.path { to = to, raduis = 1 } end, "did you mean 'radius'")
  refused(function() lope.path { to = to, radius = 1, facing = { 0, 0, 0 } } end, "facing", "zero")
  refused(function() lope.path { to = to, radius = 1, via = { to, { 1, 2 } } } end, "via[2]")
  refused(function() lope.path { points = { to }, radius = 1 } end, "'radius'")
  refused(function() half_circle():waypoints { tolerance = 0 } end, "tolerance")
  refused(function() half_circle():at(0 / 0) end, "'distance'")
end

return tests
