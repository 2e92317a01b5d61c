-- The walking tests of tests/lua, unchanged, with every solid a body of Jolt's. Each runs in a
-- plain, a turned and a far world.

local here = arg[0]:match "^(.*)/"
package.path = ("%s/?.lua;%s/../lua/?.lua;%s"):format(here, here, package.path)

-- LuaUnit takes its options from `arg` as it loads.
table.move({ "--output", "tap" }, 1, 2, 1, arg)

local jolt_stage = require "jolt_stage"
local lu = require "luaunit"

local CHOSEN = {
  walking = {
    "it_falls_as_a_stone_does_and_lands_on_each_kind_of_solid",
    "sliding_along_a_wall_catches_on_no_seam",
    "stairs_are_walked_up_and_down_without_leaving_the_ground",
    "a_ledge_is_climbed_only_up_to_the_step_height",
    "standing_on_a_slope_does_not_creep",
    "a_steep_slope_stops_it_and_sheds_it",
    "it_rests_in_a_corner_and_walks_out_again",
    "nothing_tunnels_through_a_thin_wall",
    "a_body_that_starts_inside_a_box_is_eased_out",
    "it_steps_over_a_log_and_slides_round_a_post",
    "a_gap_is_passed_only_if_the_body_fits",
    "it_falls_when_its_floor_is_removed",
  },
  jumping = {
    "running_and_jumping_at_a_steep_face_gains_no_lasting_height",
    "a_jump_reaches_its_height_at_any_tick_rate",
    "wedged_between_steep_slopes_it_stands_walks_and_jumps_out",
    "a_ceiling_ends_the_rise",
    "it_stays_crouched_until_there_is_room",
    "an_enlarged_body_grows_when_there_is_room",
  },
  long_body = {
    "in_a_corridor_it_backs_out_to_turn_round",
    "in_a_corridor_it_is_blocked_if_it_cannot_back",
    "the_nose_stops_at_a_wall",
    "a_pole_beside_the_ribs_never_passes_through",
    "it_lies_along_a_ramp",
  },
  -- The lift and the turning platform ask for more digits than a float has: see test_ride.c.
  platforms = {
    "under_a_platform_that_comes_down_it_is_pushed_aside_or_crushed",
    "a_pinned_body_is_never_forced_through_and_is_freed_again",
    "a_moving_wall_pushes_at_any_speed_however_thin",
    "a_wall_scrapes_a_rider_off_and_is_not_passed_through",
    "a_turning_arm_sweeps_it_round",
  },
}

local tests = {}

function tests.tearDown()
  lu.assertEquals(jolt_stage.opened:stats().solids, 0, "some solids are not Jolt's")
  lu.assertEquals(jolt_stage.opened:stats().bad_shapes, 0)
end

for file, names in pairs(CHOSEN) do
  local all = dofile(("%s/../lua/test_%s.lua"):format(here, file))
  for _, name in ipairs(names) do
    tests["test_" .. name] = assert(all["test_" .. name], name)
  end
end

local runner = lu.LuaUnit.new()
runner:runSuiteByInstances { { "jolt", tests } }
return runner.result.notSuccessCount == 0
