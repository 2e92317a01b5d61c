-- `lope reach`: its counts, its table and its map.

local command = require "command"
local lu = require "luaunit"
local stage = require "stage"

local BIPED = "base = 'biped'"
local PLAIN = "base = 'quadruped'\nensure_arrival = false\n"
local RADIUS = 6 / math.rad(90) -- of that body's turning circle at full speed

local function reach(tuning, options, behaviour)
  local files = { ["body.lua"] = tuning, ["a.lua"] = behaviour }
  if behaviour then files["body.lua"] = tuning .. "\nbehaviours = { 'a.lua' }" end
  local result = command.among(files, "reach body.lua --csv csv --svg svg " .. (options or ""))
  result.rows = result.csv and command.rows(result.csv)
  return result
end

local function row_at(rows, right, ahead)
  for _, row in ipairs(rows) do
    if row.right == right and row.ahead == ahead then return row end
  end
  error(("no goal at %g, %g"):format(right, ahead))
end

local function tiles(result, name) return command.count(result.svg, ("@*='#%s'"):format(name)) end

local tests = {}

function tests.test_a_horse_reaches_every_goal_soon()
  local result = command.run "reach quadruped"
  local mean, worst =
    result.out:match "^quadruped: reached 440 of 440 goals; mean (%S+) s, worst (%S+) s\n$"
  lu.assertEquals({ result.status, result.err }, { 0, "" })
  stage.between(tonumber(mean), 1, 2, "the mean time")
  stage.between(tonumber(worst), 2, 3.5, "the worst time")
end

function tests.test_the_plain_limit_orbits_the_goals_inside_its_circles()
  local result = reach(PLAIN)
  local orbits = tonumber(result.out:match "; (%d+) orbit\n$")
  lu.assertEquals({ result.status, #result.rows }, { 1, 440 })
  stage.between(orbits, 120, 135, "the number of orbits")
  lu.assertStrContains(result.out, ("reached %d of 440"):format(440 - orbits))
  for _, row in ipairs(result.rows) do
    local depth = RADIUS - math.sqrt((math.abs(row.right) - RADIUS) ^ 2 + row.ahead ^ 2)
    if depth > 0.7 then lu.assertEquals({ row.result, row.time }, { "orbit", "" }) end
    if depth < -0.2 then lu.assertEquals(row.result, "reached") end
  end
  lu.assertEquals(tiles(result, "orbit"), orbits)
end

function tests.test_the_body_and_its_circles_are_to_scale()
  local svg = reach(PLAIN, "--spacing 4 --speed 3").svg
  local metre = command.query(svg, "string(//*[@id='map46']/*/@width)") / 20 -- five cells of 4 m
  stage.near(command.query(svg, "string(//*[@class='turning']/@r)"), metre * RADIUS / 2, 0.1)
  stage.near(command.query(svg, "string(//*[@class='hide']/@height)"), metre * 2.2, 0.1)
end

function tests.test_range_speed_stop_and_tick_rate_shape_the_trip()
  local function ahead(options)
    return row_at(reach(PLAIN, "--range 20 --spacing 20 " .. options).rows, 0, 20).time
  end
  local cruise = (20 - 0.25) / 6
  stage.near(ahead "", cruise, 1 / 60)
  stage.near(ahead "--speed 0", cruise + 6 / 12 / 2, 2 / 60)
  stage.between(ahead "--stop", cruise + 6 / 16 / 2 - 1 / 60, 20 / 6 + 6 / 16)
  lu.assertEquals(ahead "--hz 4", math.ceil(cruise * 4) / 4)
end

function tests.test_right_is_the_body_s_right()
  local slow_rightward = [[return { update = function(mover)
    if mover.steering.goal and mover.steering.goal.x > 0 then mover.steering:limit_speed(1) end
  end }]]
  local result = reach(BIPED, "--spacing 8", slow_rightward)
  lu.assertTrue(row_at(result.rows, 8, 0).time > 7 and row_at(result.rows, -8, 0).time < 2)
  local function left_edge(goal)
    local path = ("string(//*[starts-with(*[1], '%s:')]/*[2]/@d)"):format(goal)
    return tonumber(command.query(result.svg, path):match "^M(%S+)")
  end
  lu.assertTrue(left_edge "8, 0" > left_edge "-8, 0")
end

function tests.test_slow_and_blocked_are_told_from_an_orbit()
  local result = reach("max_speed = 1", "--spacing 8 --seconds 9")
  lu.assertStrContains(result.out, "; 4 slow (the limit is --seconds 9)") -- the corners: 11.3 m
  lu.assertEquals({ result.status, tiles(result, "slow"), tiles(result, "orbit") }, { 1, 4, 0 })
  lu.assertEquals(reach("max_speed = 0.3", "--spacing 8").status, 0)
  local walled = [[return { start = function(mover)
    mover.world:add_box { center = { 8, 0, 0 }, size = { 4, 9, 99 } }
  end }]]
  result = reach(BIPED, "--spacing 8", walled)
  lu.assertStrMatches(result.out, ".*reached 5 of 8 goals.*; 3 blocked\n")
  lu.assertEquals({ row_at(result.rows, 8, 0).result, tiles(result, "blocked") }, { "blocked", 3 })
end

function tests.test_arriving_somewhere_else_does_not_count()
  for _, update in ipairs {
    "mover:go_to { 1, 0, 1 }",
    "mover:go_to(mover.position, { stop = false })",
    "mover:stop()",
    "mover:remove()",
  } do
    local result =
      reach(BIPED, "--spacing 8", "return { update = function(mover) " .. update .. " end }")
    lu.assertEquals(result.out, "body.lua: reached 0 of 8 goals; 8 diverted\n", update)
  end
end

function tests.test_detours_and_orders_given_afterwards_do_not_spoil_an_arrival()
  for _, behaviour in ipairs { "turn_waypoints", "wander" } do
    local tuning = ("base = 'quadruped'\nbehaviours = { %q }"):format(behaviour)
    lu.assertStrContains(reach(tuning, "--spacing 4").out, "reached 24 of 24")
  end
end

function tests.test_no_goal_depends_on_those_before_it()
  local forgetful = [[local ticks = 0
  return { update = function(mover)
    ticks = ticks + 1
    mover.steering:limit_speed(2 + mover:random() + (ticks + mover.world.time * 60) / 500)
  end }]]
  local few, many = reach(BIPED, "--spacing 8", forgetful), reach("", "--spacing 4", forgetful)
  for _, row in ipairs(few.rows) do
    lu.assertEquals(row_at(many.rows, row.right, row.ahead), row)
  end
end

function tests.test_a_fault_is_shown_once_and_writes_nothing()
  for _, result in ipairs {
    reach(BIPED, "", "return { update = function() error 'oh no' end }"),
    reach(BIPED, "", "return { start = function() error 'oh no' end }"),
    reach "error 'oh no'",
  } do
    lu.assertEquals({ result.status, result.out, result.svg, result.csv }, { 1, "" })
    lu.assertEquals(select(2, result.err:gsub("%.lua:1: oh no", "")), 1)
  end
end

function tests.test_two_tunings_are_compared_goal_by_goal()
  local result = reach(PLAIN, "--compare quadruped --spacing 4")
  -- (4, 0) is in the right circle, and its mirror in the left; the other goals are in neither.
  lu.assertStrContains(result.out, "body.lua: reached 22 of 24")
  lu.assertStrContains(result.out, "quadruped: reached 24 of 24")
  lu.assertStrContains(result.out, "second against first: 2 goals gained, 0 lost; of 22 shared")
  lu.assertEquals({ result.status, #result.rows, tiles(result, "gained") }, { 1, 48, 2 })
  result = reach("max_speed = 3", "--compare biped --spacing 8")
  lu.assertStrContains(result.out, "8 sooner and 0 later, mean -")
end

function tests.test_a_file_s_name_stays_text()
  local name = '=<b>&,"\xff.lua'
  local words = { "reach", name, "--spacing", "8", "--csv", "csv", "--svg", "svg" }
  local result = command.among({ [name] = "max_speed = 5" }, words)
  local shown = name:gsub("\xff", "\u{fffd}")
  lu.assertEquals(command.rows(result.csv)[1].tuning, "'" .. shown)
  lu.assertEquals(command.query(result.svg, "string(//*[@class='title'])"), shown)
end

function tests.test_odd_bodies_and_courses_still_make_a_picture()
  for _, case in ipairs {
    { "max_speed = 0", "--spacing 8" },
    { "base = 'cart'\nturn_rate = 0", "--spacing 8 --compare cart" },
    { BIPED, "--range 0.1 --spacing 0.1" },
    { BIPED, "--range 10000 --spacing 10000 --seconds 0.1 --speed 1000" },
  } do
    local svg = reach(case[1], case[2]).svg
    lu.assertTrue(command.count(svg, "@class='hide'") > 0)
    lu.assertNil(svg:find "%f[%a]nan%f[%A]" or svg:find "%f[%a]inf%f[%A]")
  end
end

return tests
