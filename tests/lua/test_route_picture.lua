-- What `lope run` draws and says of surfaces, routes and crowds.

local command = require "command"
local lope = require "lope"
local lu = require "luaunit"

local RADIUS = 0.35 -- m, of a biped
local SPACING = 1.5 * RADIUS -- of its nodes

local function box(x, y, z, width, height, depth)
  local text = "world:add_box { center = { %g, %g, %g }, size = { %g, %g, %g } }\n"
  return text:format(x, y, z, width, height, depth)
end

local YARD = box(0, -0.5, 0, 20, 1, 12)
local WALL = box(0, 1, 0, 2, 2, 6)
local ANN = "local ann = world:add_mover { name = 'ann', position = { -6, 0, 0 } }\n"
local BUILD = "world:build_navigation()\n"

local function play(body, options, status)
  local result = command.play(body, options)
  lu.assertEquals(result.status, status or 0, result.out .. result.err)
  return result
end

local function pixels_in_a_metre(svg)
  local pixels, metres = svg:match "class='scale' d='[^h]*h([%d.]+)v.->([%d.]+) m<"
  return pixels / metres
end

-- The lines of a class on the map, in metres. The first mover is taken to start at x = -6.
local function lines(svg, class)
  local map = svg:match "<g clip%-path.*rx='6' fill='none'"
  local scale, found = pixels_in_a_metre(svg), {}
  local start_x, start_y = map:match "'#start' x='(.-)' y='(.-)'"
  for colour, data in map:gmatch("class='" .. class .. "' ([^>]-)d='(.-)'") do
    for piece in data:gmatch "M[^M]+" do
      local line, at = { colour = colour }, lope.vec(-6 - start_x / scale, 0, -start_y / scale)
      for x, y in piece:gsub("%-", " -"):gmatch "(%-?[%d.]+) +(%-?[%d.]+)" do
        at = at + lope.vec(x / scale, 0, y / scale)
        line[#line + 1] = at
      end
      found[#found + 1] = line
    end
  end
  return found
end

local function sum(all, measure)
  local total = 0
  for _, line in ipairs(all) do
    for index = 2, #line do
      total = total + measure(line[index - 1], line[index])
    end
  end
  return total
end

local function length(all)
  return sum(all, function(a, b) return a:distance(b) end)
end

local function area(all)
  return math.abs(sum(all, function(a, b) return a:cross(b).y / 2 end))
end

local tests = {}

function tests.test_a_world_with_no_surface_says_nothing_of_one()
  local svg = play(YARD .. ANN .. "ann:go_to { 6, 0, 0 }").svg
  lu.assertNil(svg:find "surface" or svg:find "route")
end

function tests.test_the_surface_is_the_floor_less_what_a_wall_keeps_the_body_from()
  local svg = play(YARD .. WALL .. ANN .. BUILD).svg
  local borders = lines(svg, "border")
  table.sort(borders, function(a, b) return area { a } < area { b } end)
  lu.assertEquals(#borders, 2)
  for _, point in ipairs(borders[1]) do
    local off = lope.vec(math.max(math.abs(point.x) - 1, 0), 0, math.max(math.abs(point.z) - 3, 0))
    lu.assertAlmostEquals(off:length(), RADIUS + SPACING / 2, SPACING / 2 + 0.02)
  end
  lu.assertAlmostEquals(area { borders[2] }, 20 * 12, 64 * SPACING)
  lu.assertTrue(#borders[2] < 20) -- four sides and their corners, with no teeth
  lu.assertAlmostEquals(area(lines(svg, "walkable")), area { borders[2] } - area { borders[1] }, 3)
  lu.assertStrContains(svg, ">surface<")
end

function tests.test_islands_differ_in_colour_and_are_counted()
  local bob = box(18, -0.5, 0, 8, 1, 8) .. "world:add_mover { position = { 18, 0, 0 } }\n"
  local svg = play(YARD .. ANN .. bob .. BUILD).svg
  local fills = lines(svg, "walkable")
  lu.assertEquals(#fills, 2)
  lu.assertNotEquals(fills[1].colour, fills[2].colour)
  lu.assertStrContains(svg, "in 2 islands")
end

function tests.test_a_border_is_dashed_under_a_floor_but_not_under_a_mere_roof()
  local scene = YARD .. WALL .. box(0, 3, 0, 6, 0.2, 2) .. ANN
  lu.assertEquals(lines(play(scene .. BUILD).svg, "border under"), {})
  local svg = play(scene .. "world:add_mover { position = { 0, 3.1, 0 } }\n" .. BUILD).svg
  local under = lines(svg, "border under")
  lu.assertEquals(#under, 2) -- one on each side of the wall
  lu.assertAlmostEquals(length(under), 2 * 2, 4 * SPACING)
  lu.assertStrContains(svg, "under another floor")
end

function tests.test_of_two_surfaces_it_shows_that_of_the_mover_that_was_blocked()
  local door = box(0, 1, -3.5, 1, 2, 6) .. box(0, 1, 3.5, 1, 2, 6)
  local ox = "local ox = world:add_mover { name = '<ox>', position = { -6, 0, 3 },"
    .. " tuning = { radius = 0.7 } }\n"
  local scene = YARD .. door .. ANN .. ox .. BUILD
  lu.assertTrue(area(lines(play(scene).svg, "walkable")) > 20 * 12 / 2)
  local svg = play(scene .. "ox:go_to { 8, 0, 0 }", "", 1).svg
  lu.assertTrue(area(lines(svg, "walkable")) < 20 * 12 / 2)
  lu.assertEquals(command.query(svg, "count(//*[contains(text(), 'one for <ox>')])"), 1)
end

function tests.test_a_bare_planet_is_covered_and_has_no_border()
  local svg = play([[
    world:add_sphere { radius = 12 }
    world:add_gravity { kind = "sphere", radius = 12 }
    local ann = world:add_mover { position = { 0, 12, 0 } }
    world:build_navigation()
    ann:go_to { 12, 0, 0 }]]).svg
  lu.assertEquals(lines(svg, "border"), {})
  lu.assertAlmostEquals(area(lines(svg, "walkable")), math.pi * 12 ^ 2, 2 * math.pi * 12 * 0.15)
  lu.assertEquals(#lines(svg, "route"), 1)
end

function tests.test_a_surface_of_100000_nodes_among_posts_stays_small()
  local svg = play(box(0, -0.5, 0, 180, 1, 160) .. ANN .. [[
    for x = -70, 70, 3.1 do
      for z = -65, 65, 3.1 do
        world:add_capsule { from = { x, 0, z }, to = { x, 2, z }, radius = 0.4 }
      end
    end
    assert(world:build_navigation().node_count > 100000)
    ann:go_to { 72, 0, 67 }
    world:add_mover { position = { -72, 0, -67 } }]], "--seconds 1").svg
  local size = 0
  for class, data in svg:gmatch "<path class='(%a+)'([^>]*)" do
    size = size + ((class == "walkable" or class == "border") and #data or 0)
  end
  lu.assertTrue(size > 0 and size < 120e3, size)
end

-- From (-6, 0) to (6, 0) by the wall's corners, at (-1, 3) and (1, 3).
local ROUND_THE_WALL = 2 * math.sqrt(5 ^ 2 + 3 ^ 2) + 2

function tests.test_a_route_is_whole_from_the_start_and_has_no_waypoints()
  local svg = play(YARD .. WALL .. ANN .. BUILD .. "ann:go_to { 6, 0, 0 }", "--seconds 0.2").svg
  local routes = lines(svg, "route")
  lu.assertEquals(#routes, 1)
  lu.assertAlmostEquals(length(routes), ROUND_THE_WALL + 1, 1)
  lu.assertTrue(routes[1][#routes[1]]:distance { 6, 0, 0 } < 0.05)
  lu.assertEquals(command.count(svg, "@class='way' or @*='#point'"), 0)
  lu.assertStrContains(svg, ">route<")
end

function tests.test_routes_that_gave_way_to_others_leave_only_what_was_walked()
  local result = play(YARD .. WALL .. [[
    local function update(mover)
      local time = mover.world.time
      if time < 4 then mover:go_to { 8, 0, time // 0.5 % 2 == 0 and 5 or 2 } end
    end
    world:add_mover { position = { -6, 0, 0 },
      tuning = { max_speed = 2, behaviours = { { name = "fickle", update = update } } } }
  ]] .. BUILD)
  local routes = lines(result.svg, "route")
  lu.assertTrue(#routes > 4)
  lu.assertAlmostEquals(length(routes), tonumber(result.out:match "went (%S+) m"), 1)
end

function tests.test_a_line_says_why_there_is_no_route()
  local bob = box(18, -0.5, 0, 8, 1, 8) .. "world:add_mover { position = { 18, 0, 0 } }\n"
  for goal, words in pairs {
    ["{ 19, 0, 2 }"] = "(unreachable), as no route leads to its goal;",
    ["{ 0, 0, 30 }"] = "(goal_off_surface), as its goal is too far from the navigation surface;",
  } do
    lu.assertStrContains(
      play(YARD .. ANN .. bob .. BUILD .. "ann:go_to " .. goal, "", 1).out,
      words
    )
  end
end

local function herd(count)
  return YARD
    .. ([[for index = 1, %d do
      world:add_mover { position = { -9 + index, 0, index %% 3 * 2 - 2 } }:go_to { 6, 0, 0 }
    end
    ]]):format(count)
end

function tests.test_those_that_gather_round_a_shared_goal_have_not_missed_it()
  local result = play(herd(2))
  lu.assertStrContains(result.out, ": arrived")
  local short = result.out:match ": gathered after %S+ s, (%S+) m from its goal"
  lu.assertAlmostEquals(tonumber(short), 2 * RADIUS, RADIUS / 2)
  lu.assertEquals(command.count(result.svg, "@*='#blocked'"), 0)

  local svg = play(herd(9)).svg
  local arrived, gathered = svg:match "(%d+) arrived, (%d+) gathered round, 0 blocked"
  lu.assertEquals(arrived + gathered, 9)
  lu.assertEquals(command.count(svg, "@class='plate'"), 0) -- they have no names to show
end

function tests.test_a_goal_that_another_merely_stands_on_is_missed()
  local result = play(herd(1) .. "world:add_mover { position = { 6, 0, 0 } }", "", 1)
  lu.assertStrContains(result.out, "(occupied), as another mover stands on its goal;")
end

return tests
