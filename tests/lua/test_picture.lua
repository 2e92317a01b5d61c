-- What `lope run --svg` draws.

local command = require "command"
local lu = require "luaunit"
local system = require "system"

local FLOOR = "world:add_plane { point = { 0, 0, 0 }, normal = { 0, 1, 0 } }\n"
local WALKER = FLOOR .. "world:add_mover():go_to { 0, 0, -10 }\n"

local function draw(body, options)
  local result = command.play(body, options)
  lu.assertEquals(result.status, 0, result.err)
  lu.assertNil(result.svg:find "[^%a]nan" or result.svg:find "[^%a]inf")
  return result.svg
end

local function on_map(svg, condition, attribute)
  return command.query(svg, ("string(//*[@clip-path]//*[%s]/@%s)"):format(condition, attribute))
end

local function place(svg, symbol)
  local condition = ("@*='#%s'"):format(symbol)
  return on_map(svg, condition, "x"), on_map(svg, condition, "y")
end

local function pixels_in_a_metre(svg)
  local pixels, metres = svg:match "class='scale' d='[^h]*h([%d.]+)v.->([%d.]+) m<"
  return pixels / metres
end

local function classes(svg, ...)
  local counts = {}
  for index, class in ipairs { ... } do
    counts[index] = command.count(svg, ("@class='%s'"):format(class))
  end
  return counts
end

local function slab(height)
  return ("world:add_box { center = { 0, %g, -5 }, size = { 6, 0.4, 4 } }\n"):format(height)
end

local tests = {}

function tests.test_the_scale_bar_measures_the_map()
  local svg = draw(FLOOR .. "world:add_mover():go_to { 12, 0, -5 }")
  local scale, start_x, start_y = pixels_in_a_metre(svg), place(svg, "start")
  local goal_x, goal_y = place(svg, "goal")
  lu.assertAlmostEquals(
    { (goal_x - start_x) / scale, (goal_y - start_y) / scale },
    { 12, -5 },
    0.05
  )
end

function tests.test_a_body_has_its_size_and_its_heading()
  local svg = draw(FLOOR .. "world:add_mover { tuning = 'quadruped', facing = { 1, 0, 0 } }")
  local scale = pixels_in_a_metre(svg)
  lu.assertAlmostEquals(on_map(svg, "../@class='body'", "width") / scale, 0.8, 0.01)
  lu.assertAlmostEquals(on_map(svg, "../@class='body'", "height") / scale, 2.2, 0.01)
  lu.assertStrContains(on_map(svg, "@class='body'", "transform"), "rotate(90)")
end

function tests.test_a_turning_body_is_bent_to_the_inside_of_its_turn()
  for _, side in ipairs { -1, 1 } do
    local scene =
      "world:add_mover { tuning = 'quadruped', velocity = { 0, 0, -6 } }:go_to { %d, 0, 9 }"
    local svg = draw(FLOOR .. scene:format(20 * side), "--seconds 1")
    local scale = pixels_in_a_metre(svg)
    local x, y = on_map(svg, "@class='nose' and ../@class='body'", "d"):match "M(%S+) ([%d.-]+)"
    -- On a circle of radius r, a point s ahead is about s^2 / 2r to the side.
    lu.assertAlmostEquals(x / scale, side * 1.1 ^ 2 / (2 * 6 / math.rad(90)), 0.05)
    lu.assertAlmostEquals(y / scale, -1.1, 0.05)
    lu.assertStrContains(on_map(svg, "@class='hide' and ../@class='body'", "d"), "A")
  end
end

function tests.test_a_pivot_is_marked_where_the_body_has_stopped()
  local svg = draw(FLOOR .. [[world:add_mover { velocity = { 0, 0, -6 },
    tuning = { base = "quadruped", behaviours = { "turn_in_place" } } }:go_to { 0, 0, 8 }]])
  local _, start_y = place(svg, "start")
  local _, pivot_y = place(svg, "pivot")
  lu.assertEquals(command.count(svg, "@*='#pivot'"), 1)
  lu.assertAlmostEquals((start_y - pivot_y) / pixels_in_a_metre(svg), 6 ^ 2 / (2 * 16), 0.15)
end

function tests.test_the_trail_changes_colour_with_speed()
  local steady = "world:add_mover { velocity = { 0, 0, -6 } }:go_to { 0, 0, -99 }"
  lu.assertEquals(classes(draw(FLOOR .. steady, "--seconds 1"), "trail"), { 1 })
  lu.assertTrue(classes(draw(WALKER), "trail")[1] > 8)
end

function tests.test_a_teleport_leaves_no_trail()
  local svg = draw(FLOOR .. [[world:add_mover { tuning = { behaviours = { { name = "blink",
    update = function(mover) if mover.world.time > 0.5 then mover:teleport { 20, 0, 0 } end end,
  } } } }]], "--seconds 1")
  lu.assertStrMatches(on_map(svg, "@class='casing'", "d"), "M[%d. ]+l0 0M[%d. ]+l0 0")
end

function tests.test_the_points_of_an_order_are_shown()
  local svg = draw(FLOOR .. "world:add_mover():follow { { 0, 0, -5 }, { 5, 0, -5 }, { 5, 0, 0 } }")
  lu.assertEquals(command.count(svg, "@*='#point'"), 3)
  lu.assertEquals(classes(svg, "way"), { 1 })
end

function tests.test_a_roof_over_the_trail_is_only_outlined()
  lu.assertEquals(classes(draw(WALKER .. slab(3)), "floor", "roof"), { 1, 1 })
  local beside = FLOOR .. "world:add_mover { position = { 5, 0, 0 } }:go_to { 5, 0, -10 }\n"
  lu.assertEquals(classes(draw(beside .. slab(3)), "floor", "roof"), { 2, 0 })
end

function tests.test_a_wall_under_a_roof_is_drawn()
  local wall = "world:add_box { center = { 2, 1.4, -5 }, size = { 0.2, 2.8, 2 } }"
  lu.assertEquals(classes(draw(WALKER .. slab(3)), "wall"), { 0 })
  lu.assertEquals(classes(draw(WALKER .. slab(3) .. wall), "wall"), { 1 })
end

function tests.test_a_bridge_that_is_walked_over_and_under_is_see_through()
  local svg = draw(WALKER .. slab(3) .. "world:add_mover { position = { 2, 3.2, -5 } }")
  lu.assertTrue(command.count(svg, "@class='floor' and ../@opacity") > 0)
end

function tests.test_a_ceiling_is_left_out_but_a_floor_wound_the_same_way_is_not()
  local svg = draw [[world:add_mesh {
    vertices = { { 0, 0, 0 }, { 9, 0, 0 }, { 0, 0, 9 }, { 0, 3, 0 }, { 9, 3, 0 }, { 0, 3, 9 } },
    triangles = { { 1, 2, 3 }, { 4, 5, 6 } } }]]
  lu.assertEquals(classes(svg, "floor"), { 1 })
end

function tests.test_a_stair_is_a_step_and_a_buried_face_is_nothing()
  local function block(top)
    return FLOOR .. ("world:add_box { center = { 0, %g, 0 }, size = { 4, 4, 4 } }"):format(top - 2)
  end
  lu.assertEquals(classes(draw(block(1)), "wall", "step"), { 1, 0 })
  lu.assertEquals(classes(draw(block(0.2)), "wall", "step"), { 0, 1 })
  lu.assertEquals(classes(draw(block(0)), "wall", "step"), { 0, 0 })
end

function tests.test_the_ground_is_no_roof_to_a_mover_that_falls_under_it()
  local diver = "world:add_mover { position = { 9, 0, -5 }, velocity = { -6, 0, 0 } }"
  lu.assertEquals(classes(draw(slab(-0.2) .. diver, "--seconds 3"), "floor", "roof"), { 1, 0 })
end

function tests.test_spheres_and_upright_planes_are_drawn()
  local svg = draw(WALKER .. [[world:add_sphere { center = { 4, 0, -5 }, radius = 2 }
    world:add_plane { point = { -3, 0, 0 }, normal = { 1, 0, 0 } }]])
  lu.assertAlmostEquals(on_map(svg, "@class='ball'", "rx") / pixels_in_a_metre(svg), 2, 0.01)
  lu.assertEquals(classes(svg, "steep"), { 1 })
end

function tests.test_a_beam_is_a_roof_wherever_it_is_passed_under()
  local beam = "world:add_capsule { from = { %d, 2.5, -5 }, to = { 7, 2.5, -5 }, radius = 0.3 }"
  lu.assertEquals(classes(draw(WALKER .. beam:format(-1)), "ball", "roof"), { 0, 1 })
  lu.assertEquals(classes(draw(WALKER .. beam:format(2)), "ball", "roof"), { 1, 0 })
end

function tests.test_a_height_field_is_tinted_by_height()
  local svg = draw "world:add_height_field { heights = { { 0, 4 }, { 0, 4 } }, spacing = 9 }"
  lu.assertEquals(classes(svg, "floor"), { 16 })
end

function tests.test_a_movable_solid_has_a_tint_of_its_own()
  local crate = WALKER .. "world:add_box { center = { 3, 0, 0 }, size = { 1, 1, 1 }, dynamic = %s }"
  lu.assertEquals(command.count(draw(crate:format(false)), "@fill='#e6b980'"), 0)
  lu.assertEquals(command.count(draw(crate:format(true)), "@fill='#e6b980'"), 1)
end

-- The corners of a path's first subpath, in metres from its first.
local function corners(svg, class)
  local scale, points, numbers = pixels_in_a_metre(svg), { { 0, 0 } }, {}
  local data = on_map(svg, ("@class='%s'"):format(class), "d")
  for number in data:match("l([^M]*)"):gmatch "-?[%d.]+" do
    numbers[#numbers + 1] = number / scale
  end
  for i = 1, #numbers, 2 do
    points[#points + 1] = { points[#points][1] + numbers[i], points[#points][2] + numbers[i + 1] }
  end
  return points
end

local function area(points)
  local twice = 0
  for i = 2, #points - 1 do
    twice = twice + points[i][1] * points[i + 1][2] - points[i][2] * points[i + 1][1]
  end
  return math.abs(twice) / 2
end

function tests.test_volumes_have_their_outlines_names_and_flows()
  local svg = draw [[
    world:add_volume { size = { 6, 1, 4 }, water = true, flow = { 2, 0, 0 }, name = "<pool>" }
    world:add_volume { center = { 9, 0, 0 }, size = { 2, 2, 2 }, flow = { 0, 3, 0 } }]]
  lu.assertAlmostEquals(area(corners(svg, "water")), 6 * 4, 0.1)
  lu.assertEquals(classes(svg, "flow"), { 1 })
  local shaft = corners(svg, "flow")[2]
  lu.assertTrue(shaft[1] > 0 and shaft[2] == 0)
  lu.assertEquals(command.query(svg, "string(//*[@class='zone middle'][1])"), "<pool>, 2 m/s")
  lu.assertEquals(command.query(svg, "string(//*[@class='zone middle'][2])"), "3 m/s up")
end

function tests.test_a_cube_on_its_corner_is_a_hexagon()
  for _, up in ipairs { "0, 1, 2 ^ 0.5", "2 ^ 0.5, 1, 0" } do
    local svg = draw(([[local frame = lope.frame { up = { %s }, forward = { 0, 1, 0 } }
      frame:turn(45)
      world:add_volume { size = { 2, 2, 2 }, frame = frame }]]):format(up))
    lu.assertAlmostEquals(area(corners(svg, "volume")), 2 * 2 * math.sqrt(3), 0.1)
  end
end

function tests.test_a_wide_sea_does_not_shrink_the_map()
  local sea = "world:add_volume { center = { 0, -9, 0 }, size = { 9000, 1, 9000 }, water = true }"
  lu.assertEquals(pixels_in_a_metre(draw(WALKER .. sea)), pixels_in_a_metre(draw(WALKER)))
end

function tests.test_a_jump_is_marked_and_its_flight_is_a_share_of_the_band()
  local svg = draw(FLOOR .. [[world:add_mover { tuning = { behaviours = { { name = "hop",
    update = function(mover) if math.abs(world.time - 1) < 1e-3 then mover:jump() end end,
  } } } }]], "--seconds 4")
  local widths = {}
  for index = 1, command.query(svg, "count(//*[@class='spell'])") do
    widths[index] = command.query(svg, ("string(//*[@class='spell'][%d]/*/@width)"):format(index))
  end
  lu.assertEquals(
    { #widths, command.count(svg, "@*='#jump'"), classes(svg, "halo")[1] },
    { 3, 1, 1 }
  )
  lu.assertAlmostEquals(widths[2] / widths[1], 2 * math.sqrt(2 * 1.25 / 9.81), 0.03)
  lu.assertEquals(command.query(draw(WALKER), "count(//*[@class='spell'])"), 0)
end

function tests.test_the_map_is_the_same_100_km_away()
  local scene = FLOOR
    .. [[local at = lope.vec(%d, 0, %d)
    world:add_box { center = at + { 3, 0, -3 }, size = { 1, 2, 1 } }
    world:add_mover { position = at }:go_to(at + { 0, 0, -8 })]]
  local near, far = draw(scene:format(0, 0)), draw(scene:format(1e5, -1e5))
  lu.assertEquals(on_map(far, "@class='wall'", "d"), on_map(near, "@class='wall'", "d"))
  lu.assertAlmostEquals({ place(far, "goal") }, { place(near, "goal") }, 0.2)
end

function tests.test_an_empty_world_and_a_run_of_no_length()
  lu.assertEquals(classes(draw "", "floor", "body"), { 0, 0 })
  lu.assertEquals(classes(draw(WALKER, "--seconds 0"), "floor", "body"), { 1, 1 })
end

function tests.test_a_long_run_keeps_its_whole_trail()
  local svg = draw(FLOOR .. "world:add_mover():go_to { 3000, 0, 0 }", "--seconds 600")
  local body_x = on_map(svg, "@class='body'", "transform"):match "translate%(([%d.]+)"
  lu.assertAlmostEquals(tonumber(body_x), (place(svg, "goal")), 0.5)
  lu.assertTrue(#svg < 50000)
end

function tests.test_a_crowd_stays_a_small_file()
  local svg = draw(FLOOR .. [[for i = 1, 200 do
    local spot = { i % 20 * 4, 0, i // 20 * 4 }
    world:add_mover { position = spot, tuning = { behaviours = { "wander" }, ignore_groups = 1 } }
  end]], "--seconds 20 --hz 10")
  lu.assertEquals(classes(svg, "body"), { 200 })
  lu.assertEquals(command.query(svg, "count(//*[@class='curve'])"), 2) -- one median in each chart
  lu.assertTrue(#svg < 1500000)
end

-- Rides the example's horse through the points, and returns how far it climbed.
local function ride(level, start, points)
  local scene =
    "world:add_mesh { file = %q } world:add_mover { tuning = %q, position = %s }:follow %s"
  local horse = system.root .. "/examples/meadow/horse.lua"
  local roots = ("--root %s --root %s"):format(
    system.quote(system.data "levels"),
    system.quote(system.root)
  )
  local result =
    command.play(scene:format(system.data("levels/" .. level), horse, start, points), roots)
  lu.assertEquals(result.status, 0, result.out .. result.err)
  lu.assertTrue(classes(result.svg, "floor")[1] > 8 and #result.svg < 400000)
  local rows = command.rows(result.csv)
  return rows[#rows].y - rows[1].y
end

function tests.test_a_horse_crosses_the_dungeon_and_climbs_its_stairs()
  local points = [[{ { 15, 10, 0 }, { 6, 10, -1 }, { 1, 10, -6 }, { 0, 10, -30 }, { 2, 10, -35 },
    { 15, 10, -43 }, { 19, 10, -48 }, { 19.5, 10, -52 }, { 19.5, 15, -69 } }]]
  lu.assertAlmostEquals(ride("dungeon.obj", "{ 40, 10, 1 }", points), 5, 0.2)
end

function tests.test_a_horse_climbs_the_ramp_of_nav_test()
  local points = "{ { 38, -2, -4 }, { 39.5, 3, 8 }, { 41, 7, 19 } }"
  lu.assertTrue(ride("nav_test.obj", "{ 33, -2, -3 }", points) > 8)
end

function tests.test_a_z_up_world_gets_the_flat_map()
  local svg = draw [[world:set_gravity { 0, 0, -9.81 } world:add_plane()
    world:add_mover():go_to { 12, 5, 0 }]]
  local scale, start_x, start_y = pixels_in_a_metre(svg), place(svg, "start")
  local goal_x, goal_y = place(svg, "goal")
  lu.assertAlmostEquals({ (goal_x - start_x) / scale, (start_y - goal_y) / scale }, { 12, 5 }, 0.05)
  lu.assertEquals(classes(svg, "floor", "body", "pose"), { 1, 1, 0 })
  lu.assertStrMatches(svg, ".*>%+x [^<]* %+y .*")
end

-- The oblique view

local function planet(radius, field)
  local scene = "world:add_sphere { radius = %g } world:add_gravity { kind = 'sphere', %s }\n"
  return scene:format(radius, field or "")
end

local ROUND_TRIP = [[local mover = world:add_mover { position = { 0, 10, 0 } }
  mover:follow { { 0, 0, -10 }, { 0, -10, 0 }, { 0, 0, 10 }, { 0, 10, 0 } }
]]

local function centre_of_globe(svg)
  local x, y = on_map(svg, "@class='globe'", "transform"):match "translate%((%S+) ([^)]+)"
  return tonumber(x), tonumber(y)
end

-- The poses in view: each axis as its start and its span, in pixels.
local function poses(svg)
  local list = {}
  for group in svg:gmatch "<g class='pose'>(.-)</g>" do
    local pose = {}
    for name, x, y, dx, dy in group:gmatch "'(%a+)' d='M(%S+) ([^l]+)l(%-?[%d.]+) ?(%-?[%d.]+)'" do
      pose[name] = { x = tonumber(x), y = tonumber(y), dx = tonumber(dx), dy = tonumber(dy) }
    end
    list[#list + 1] = pose
  end
  lu.assertTrue(#list > 3)
  return list
end

function tests.test_the_view_turns_oblique_once_up_has_turned_5_degrees()
  local walk = [[local top = lope.vec(0, 200, 0)
    world:add_mover { position = top }:go_to(top:rotate({ 1, 0, 0 }, %d))]]
  lu.assertEquals(classes(draw(planet(200) .. walk:format(4)), "body", "figure"), { 1, 0 })
  lu.assertEquals(classes(draw(planet(200) .. walk:format(6)), "body", "figure"), { 0, 1 })
end

function tests.test_a_planet_is_to_scale_and_each_up_points_away_from_its_centre()
  local svg = draw(planet(10) .. ROUND_TRIP)
  local radius, x, y = 10 * pixels_in_a_metre(svg), centre_of_globe(svg)
  lu.assertAlmostEquals(on_map(svg, "@class='globe'", "rx"), radius, 1)
  for _, pose in ipairs(poses(svg)) do
    local up = pose.up
    lu.assertAlmostEquals(
      { up.dx / 30, up.dy / 30 },
      { (up.x - x) / radius, (up.y - y) / radius },
      0.02
    )
    -- In a right-handed frame whose up is toward the eye, right is clockwise from forward.
    local turn = (pose.forward.dx * pose.right.dy - pose.forward.dy * pose.right.dx) / 30 ^ 2
    local outward = (up.dx ^ 2 + up.dy ^ 2) / 30 ^ 2
    lu.assertAlmostEquals(turn * math.abs(turn), 1 - outward, 0.06)
  end
end

function tests.test_a_planet_of_any_shape_hides_the_far_side_of_a_round_trip()
  local cube = [[world:add_box { size = { 20, 20, 20 } }
    world:add_gravity { kind = "box", size = { 19, 19, 19 } }
  ]]
  for _, level in ipairs { planet(10), cube } do
    local counts = classes(draw(level .. ROUND_TRIP), "behind", "trail", "glass")
    lu.assertEquals({ counts[1] > 0, counts[2] > 0, counts[3] }, { true, true, 0 })
  end
end

function tests.test_the_eye_is_on_the_side_of_a_short_trail()
  for _, y in ipairs { 10, -10 } do
    local walk = ("world:add_mover { position = { 0, %d, 0 } }:go_to { 10, 0, 0 }"):format(y)
    lu.assertEquals(classes(draw(planet(10) .. walk), "behind", "faint"), { 0, 0 })
  end
end

function tests.test_a_room_and_a_ring_are_cut_open_and_hide_nothing()
  for _, name in ipairs { "flip", "ring" } do
    local scene = ("%s/examples/gravity/%s.lua"):format(system.root, name)
    local svg = command.run({ "run", scene, "--svg", "-" }).out
    lu.assertEquals(classes(svg, "glass", "cut", "behind"), { 1, 1, 0 })
    lu.assertTrue(classes(svg, "facet")[1] > 2) -- the far walls stay
  end
end

function tests.test_a_camera_is_drawn_behind_each_pose_however_long_the_run()
  local scene = planet(10)
    .. [[local mover = world:add_mover { position = { 0, 10, 0 } }
    mover:follow({ { 0, 0, -10 }, { 0, -10, 0 }, { 0, 0, 10 }, { 0, 10, 0 } }, { loop = true })
    world:add_camera { target = mover, distance = 3, height = 2, pitch = 0, lag = 0 }]]
  for _, seconds in ipairs { 10, 300 } do
    local svg = draw(scene, "--seconds " .. seconds)
    local share = pixels_in_a_metre(svg) / 30
    for _, pose in ipairs(poses(svg)) do
      local up, forward = pose.up, pose.forward
      lu.assertAlmostEquals(
        { pose.arm.x - up.x, pose.arm.y - up.y },
        { (2 * up.dx - 3 * forward.dx) * share, (2 * up.dy - 3 * forward.dy) * share },
        2
      )
    end
  end
end

function tests.test_a_field_is_outlined_at_its_range()
  local svg = draw(planet(10, "range = 13") .. ROUND_TRIP)
  local rightmost = on_map(svg, "@class='reach'", "d"):match "M(%S+)"
  lu.assertAlmostEquals((rightmost - centre_of_globe(svg)) / pixels_in_a_metre(svg), 13, 0.05)
  lu.assertEquals(classes(draw(planet(10) .. ROUND_TRIP), "reach"), { 0 })
end

function tests.test_a_teleport_through_a_planet_leaves_no_trail()
  local svg = draw(planet(10) .. [[world:add_mover { position = { 0, 10, 0 }, tuning = {
    behaviours = { { name = "drop", update = function(mover)
      if mover.world.time > 0.5 then mover:teleport { 0, -10, 0 } end
    end } } } }]], "--seconds 1")
  for x, y in svg:gmatch "class='[bt][er]%a+' stroke='#%x+' d='M[^l']+l(%-?[%d.]+) ?(%-?[%d.]+)" do
    lu.assertAlmostEquals({ tonumber(x), tonumber(y) }, { 0, 0 }, 1)
  end
  lu.assertEquals(classes(svg, "globe"), { 1 })
end

return tests
