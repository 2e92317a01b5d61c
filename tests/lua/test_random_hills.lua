-- Routes for long bodies among hills that are mostly too steep to stand on. An order to the end of
-- each route that is found must arrive. LOPE_SEEDS tries more hills.

local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"

local tests = {}

local UP, TRIPS = lope.vec(0, 1, 0), 8
local BODIES = { stage.horse(), { base = "horse" }, stage.cart(), stage.horse(), { base = "dog" } }

-- Their steepest slopes are from 49 to 56 degrees.
local function add_hills(s, seed)
  local heights, east, south = {}, math.random() * 6, math.random() * 6
  local waves, slope = 0.25 + seed % 4 * 0.12, 1.15 + math.random() * 0.35
  for i = 0, 31 * 31 - 1 do
    local x, z = i % 31, i // 31
    heights[i + 1] = slope / waves * math.sin(x * waves + east) * math.cos(z * waves * 0.9 + south)
  end
  s.world:add_height_field { heights = heights, columns = 31, position = { -15, 0, -15 } }
end

local function ground_near(s, middle, least_cosine)
  while true do
    local x, z = middle.x + math.random() * 14 - 7, middle.z + math.random() * 14 - 7
    local hit = math.abs(x) < 14
      and math.abs(z) < 14
      and s.world:raycast({ x, 12, z }, { x, -12, z })
    if hit and hit.normal.y > least_cosine then return hit.position end
  end
end

-- Returns whether there was a route.
local function drive(s, tuning, from, to, yaw, what)
  local mover = s:mover(tuning, from + UP * 0.5, lope.vec(1, 0, 0):rotate(UP, yaw))
  s:run(1.5)
  local stands, surface = pcall(s.world.build_navigation, s.world, { tuning = mover })
  local path = stands and mover.grounded and s.world:route(mover, to)
  if path then
    local arrivals = s:count "arrive"
    mover:go_to((path:at(path.length)))
    s:finish(mover, 120)
    lu.assertEquals(s:count "arrive", arrivals + 1, what)
  end
  mover:remove()
  if stands then surface:remove() end
  return path
end

local function try_hills(seed, only)
  math.randomseed(seed)
  local s, found = stage.new(), 0
  add_hills(s, seed)
  for trip = 1, TRIPS do
    local from = ground_near(s, lope.vec(), 0.85)
    local to, yaw = ground_near(s, from, 0.5), math.random() * 360
    local what = ("seed %d, trip %d"):format(seed, trip)
    if trip == (only or trip) and drive(s, BODIES[seed % #BODIES + 1], from, to, yaw, what) then
      found = found + 1
    end
  end
  s.world:close()
  return found
end

function tests.test_each_route_found_is_driven()
  local seeds, found = tonumber(os.getenv "LOPE_SEEDS" or "") or 3, 0
  for seed = 1, seeds do
    found = found + try_hills(seed)
  end
  stage.between(found / seeds, TRIPS / 2, TRIPS, "the routes found among a seed's hills")
end

function tests.test_it_brakes_in_time_for_a_goal_down_a_slope()
  lu.assertEquals({ try_hills(16, 2), try_hills(230, 7) }, { 1, 1 })
end

function tests.test_an_end_that_a_hard_search_has_moved_can_be_ordered()
  for _, case in ipairs { { 36, 1 }, { 66, 7 }, { 138, 3 }, { 138, 7 }, { 163, 8 } } do
    lu.assertEquals(try_hills(case[1], case[2]), 1)
  end
end

return tests
