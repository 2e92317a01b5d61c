-- examples/own_controller, and its page in the manual. Its own test_convert.c tests convert.h.

local definitions = require "definitions"
local lope = require "lope"
local lu = require "luaunit"
local stage = require "stage"
local system = require "system"

local GAME = system.build .. "/examples/own_controller/own_controller"
local FOLDER = system.root .. "/examples/own_controller/"
local HORSE = system.read(FOLDER .. "horse.lua")
local PAGE = system.read(system.root .. "/docs/engines.md")

local function event_of(line)
  local time, x, y, z, yaw, text = line:match "(%S+) s +(%S+) +(%S+) +(%S+) cm +yaw +(%S+) +(.*)"
  return { time = 0 + time, x = 0 + x, y = 0 + y, z = 0 + z, yaw = 0 + yaw, text = text }
end

-- The events of one lap that start with `name`.
local function lap(tuning, name)
  local folder <close> = system.folder { ["horse.lua"] = tuning }
  local events = {}
  for line in system.output({ GAME, "horse.lua" }, folder.path):gmatch "[^\n]+" do
    local event = event_of(line)
    if event.text:find("^" .. name) then events[#events + 1] = event end
  end
  return events
end

local tests = {}

function tests.test_the_horse_reaches_each_goal_inside_the_fence_on_the_games_own_slope()
  local arrivals = lap(HORSE, "arrive")
  lu.assertEquals(#arrivals, 4)
  for index, goal in ipairs { { 0, 200 }, { 1500, 200 }, { 1500, -1000 }, { 0, 0 } } do
    local at = arrivals[index]
    stage.near(math.sqrt((at.x - goal[1]) ^ 2 + (at.y - goal[2]) ^ 2), 0, 26)
    stage.near(at.z, 80 + at.x / 10, 1)
  end
  stage.near(arrivals[3].yaw, -90, 15, "its yaw on the way to the left")
end

function tests.test_the_games_own_fence_blocks_it()
  local blocked = lap(HORSE, "blocked")
  lu.assertEquals({ #blocked, blocked[1].text, blocked[1].y }, { 1, "blocked: wall", -1960 })
end

function tests.test_a_stock_behaviour_pivots_it()
  lu.assertTrue(#lap(HORSE, "pivot_start") > 0)
  lu.assertEquals(lap('base = "quadruped"', "pivot_start"), {})
end

-- A horse with no speed faces its first goal, and gets there only once it has been given some.
function tests.test_it_outlives_a_bad_save_and_takes_a_good_one()
  local still = HORSE:gsub("max_speed = 6", "max_speed = 0, ensure_arrival = false")
  local folder <close> = system.folder { ["horse.lua"] = still }
  local file = folder.path .. "/horse.lua"
  local line = ("echo $$; exec %s %s 60 2>/dev/null"):format(system.quote(GAME), system.quote(file))
  local pipe <close> = assert(io.popen(line))
  local id = pipe:read "l"
  local _ <close> = setmetatable({}, { __close = function() system.run { "kill", id } end })
  local function wait_for(text)
    for printed in pipe:lines() do
      if printed:find(text, 1, true) then return event_of(printed) end
    end
    lu.fail("it never printed " .. text)
  end

  wait_for "mode"
  system.write(file, "max_sped = 6")
  stage.near(wait_for("did you mean 'max_speed'").y, 0, 0)
  system.write(file, HORSE)
  wait_for "max_speed 0 -> 6"
  stage.near(wait_for("arrive").y, 200, 26)
end

function tests.test_it_says_what_is_wrong_with_its_arguments()
  lu.assertEquals(system.run({ GAME }).status, 2)
  lu.assertEquals(system.run({ GAME, "horse.lua", "soon" }).status, 2)
  local result = system.run { GAME, "nowhere.lua" }
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "nowhere.lua")
end

-- The page

local function is_ours(name)
  local object, member = name:match "^(%l+)[:.]([%l_]+)"
  if object then return definitions.members("lope." .. object:gsub("^%l", string.upper))[member] end
  for _, setting in ipairs(lope.settings()) do
    if setting.name == name then return true end
  end
  return definitions.choices("lope.ModeName")[name:match '^"(.*)"$' or ""]
end

function tests.test_each_of_our_names_in_the_tables_of_settings_exists()
  local count = 0
  local column
  for row in PAGE:match("\n## From Unreal.*"):gmatch "\n|([^\n]*)" do
    local cells = {}
    for cell in row:gmatch " ?([^|]-) ?|" do
      table.insert(cells, cell)
      if cell == "Lope" then column = #cells end
    end
    for name in (cells[column] or ""):gmatch "`(.-)`" do
      count = count + 1
      lu.assertTrue(is_ours(name) and true or false, name)
    end
  end
  lu.assertTrue(count > 30)
end

function tests.test_the_page_names_the_conversions_that_the_header_has()
  local function names(text)
    local found = {}
    for name in text:gmatch "[%l_]+_lope%f[^%l_]" do
      found[name] = true
    end
    return found
  end
  lu.assertEquals(names(PAGE), names(system.read(FOLDER .. "convert.h")))
end

return tests
