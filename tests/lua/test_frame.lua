-- lope.frame, and the view of a mover's.

local lu = require "luaunit"
local lope = require "lope"
local files = require "files"

local vec, near, refused = lope.vec, files.near, files.refused
local tests = {}

function tests.test_the_default_faces_minus_z()
  local frame = lope.frame()
  near(frame.up, { 0, 1, 0 })
  near(frame.forward, { 0, 0, -1 })
  near(frame.right, { 1, 0, 0 })
  lu.assertEquals({ frame:quat() }, { 0, 0, 0, 1 })
end

function tests.test_a_z_up_frame_faces_plus_y()
  near(lope.frame({ up = { 0, 0, 1 } }).forward, { 0, 1, 0 })
end

function tests.test_forward_is_laid_on_the_floor()
  near(lope.frame({ forward = { 3, 9, 0 } }).forward, { 1, 0, 0 })
end

function tests.test_a_positive_turn_is_to_the_left()
  local frame = lope.frame()
  lu.assertAlmostEquals(frame:yaw_to { -1, 0, -1 }, 45, 1e-9)
  lu.assertAlmostEquals(frame:yaw_to { 0, 0, 1 }, 180, 1e-9)
  frame:turn(90)
  near(frame.forward, { -1, 0, 0 })
  local x, y, z, w = frame:quat()
  near(vec(x, y, z), { 0, math.sqrt(0.5), 0 })
  lu.assertAlmostEquals(w, math.sqrt(0.5), 1e-9)
end

function tests.test_a_trip_round_an_octant_turns_it_by_a_right_angle()
  local frame = lope.frame()
  for _, up in ipairs { { 0, 0, -1 }, { 1, 0, 0 }, { 0, 1, 0 } } do
    frame:set_up(up)
  end
  lu.assertAlmostEquals(math.abs(frame:yaw_to { 0, 0, -1 }), 90, 1e-9)
end

function tests.test_turning_upside_down_keeps_the_heading()
  local frame = lope.frame { forward = { 1, 0, 0 } }
  frame:set_up { 0, -1, 0 }
  near(frame.forward, { 1, 0, 0 })
end

function tests.test_local_and_world_space()
  local frame = lope.frame { up = { 0, 0, 1 }, forward = { 1, 0, 0 } }
  near(frame:to_local { 1, 2, 3 }, { -2, 3, -1 })
  near(frame:to_world { -2, 3, -1 }, { 1, 2, 3 })
  near(frame:flatten { 1, 2, 3 }, { 1, 2, 0 })
  lu.assertEquals(frame:along_up { 1, 2, 3 }, 3)
end

function tests.test_a_copy_is_its_own()
  local frame = lope.frame()
  frame:copy():turn(90)
  near(frame.forward, { 0, 0, -1 })
end

function tests.test_a_refused_change_changes_nothing()
  local frame = lope.frame()
  refused(function() frame:set_up { 0, 0, 0 } end, "up", "zero")
  refused(function() frame:turn(0 / 0) end, "'degrees'", "NaN")
  refused(function() frame.up = vec(1, 0, 0) end, "set_up")
  refused(function() lope.frame { forward = { 0, 2, 0 } } end, "forward", "along up")
  lu.assertEquals({ frame:quat() }, { 0, 0, 0, 1 })
end

function tests.test_a_movers_frame_is_a_live_view()
  local mover = files.world():add_mover()
  local view, copy = mover.frame, mover.frame:copy()
  mover:teleport({ 0, 0, 0 }, { 1, 0, 0 })
  lu.assertIs(mover.frame, view)
  near(view.forward, { 1, 0, 0 })
  near(copy.forward, { 0, 0, -1 })
end

function tests.test_a_movers_frame_is_read_only()
  local frame = files.world():add_mover().frame
  refused(function() frame:turn(10) end, "read-only", "copy")
  refused(function() frame:set_up { 1, 0, 0 } end, "read-only")
  refused(function() lope.steering():move(frame, { 1, 0, 0 }, files.TICK) end, "read-only")
  local free = frame:copy()
  free:turn(90)
  near(free.forward, { -1, 0, 0 })
end

return tests
