-- Each example does what its comment says.

local command = require "command"
local lu = require "luaunit"
local system = require "system"

local EXAMPLES = system.root .. "/examples/"

local function run(scene, ...)
  local result = command.run { "run", EXAMPLES .. scene, "--csv", "-", ... }
  lu.assertEquals(result.status, 0, result.err)
  return result.out, result.err
end

local function largest(rows, measure)
  local most = -math.huge
  for _, row in ipairs(rows) do
    most = math.max(most, measure(row))
  end
  return most
end

local function yaw_rate(row) return math.abs(row.yaw_rate) end
local function pivoting(row) return row.pivoting end

local tests = {}

function tests.test_the_plain_limit_orbits_and_each_cure_arrives_in_its_own_way()
  local csv, report = run("turning/turning.lua", "--seconds", 20)
  lu.assertStrContains(report, "plain limit: still under way")
  for cure, expected in pairs {
    turn_in_place = { pivots = 1, raises_the_rate = true },
    adaptive_turn = { pivots = 0, raises_the_rate = true },
    turn_waypoints = { pivots = 0, raises_the_rate = false },
  } do
    local rows = command.rows(csv, cure)
    lu.assertStrContains(report, cure .. ": arrived")
    lu.assertEquals(
      { pivots = largest(rows, pivoting), raises_the_rate = largest(rows, yaw_rate) > 90.01 },
      expected
    )
  end
end

function tests.test_the_careful_horse_reaches_its_goal_at_a_walk()
  local rows = command.rows((run "meadow/meadow.lua"))
  lu.assertAlmostEquals({ rows[#rows].x, rows[#rows].z }, { 3, 1 }, 0.25)
  local function speed_when_near(row)
    return (tonumber(row.goal_distance) or 0) < 2 and row.speed or 0
  end
  lu.assertAlmostEquals(largest(rows, speed_when_near), 2, 0.01)
end

function tests.test_the_ride_crosses_the_terrace_and_stays_on_the_ground()
  local rows = command.rows((run "meadow/ride.lua"))
  lu.assertAlmostEquals({ rows[#rows].x, rows[#rows].z }, { -16, 7 }, 0.25)
  lu.assertAlmostEquals(largest(rows, function(row) return row.x > 16 and row.y or 0 end), 2, 0.1)
  lu.assertEquals(
    largest(rows, function(row) return row.time > 0.5 and 1 - row.grounded or 0 end),
    0
  )
end

function tests.test_the_levels_are_what_their_generator_writes()
  local folder <close> = system.folder()
  system.output({ arg[-1], EXAMPLES .. "meadow/make_levels.lua" }, folder.path)
  for _, name in ipairs { "meadow.obj", "hills.obj" } do
    lu.assertTrue(
      system.read(folder.path .. "/" .. name) == system.read(EXAMPLES .. "meadow/" .. name),
      name
    )
  end
end

function tests.test_the_c_host_plays_the_meadow_and_reports_a_missing_scene()
  local host = system.build .. "/examples/host"
  local x, y, z = system.output({ host, EXAMPLES .. "meadow/meadow.lua" }):match "(%S+) (%S+) (%S+)"
  lu.assertAlmostEquals({ tonumber(x), tonumber(y), tonumber(z) }, { 3, 0, 1 }, 0.25)
  local result = system.run { host, "nowhere.lua" }
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "nowhere.lua")
end

return tests
