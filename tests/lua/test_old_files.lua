-- Files that Lope 0.1.0 wrote open whole. Each is held to what 0.1.0 itself saw in it, and to what
-- happened next there. What is seen at the restore must be the same, and later motion nearly so.

local command = require "command"
local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local system = require "system"

local KEPT = system.root .. "/tests/kept/0.1.0/"
local observe = dofile(KEPT .. "observe.lua")

-- For each number, in metres, m/s, parts of a unit vector, or ticks.
local MARGINS = {
  now = 1e-6,
  next_tick = 0.02,
  soon = 0.5,
  last = 0.5,
  last_facing = 0.3,
  events = 30,
}

-- A route may be planned again, on a surface that is built again.
local ON_ROUTES = setmetatable({ soon = 1.5, events = 120, last_facing = 1 }, { __index = MARGINS })
local HAS_ROUTES = { routes = true, yard = true, reloaded = true }

local tests = {}

local function saved(name) return system.read(KEPT .. "saved/" .. name) end

local function seen(name)
  local expected = assert(load(saved(name .. ".seen")))()
  if name == "scripts.snapshot" then
    -- 0.1.0 paused a behaviour for all movers, so each tries it again to find whose fault it was.
    expected.future.events.faulty = { { "error", tick = 1 } }
    expected.future.next_tick.faulty.behaviours.faulty.state.ticks = "integer 4"
  end
  return expected
end

local function compare(actual, expected, margin, where, faults)
  if type(actual) == "table" and type(expected) == "table" then
    for key, item in pairs(expected) do
      compare(actual[key], item, margin, where .. "." .. key, faults)
    end
    for key, item in pairs(actual) do
      if expected[key] == nil then compare(item, nil, margin, where .. "." .. key, faults) end
    end
    return
  end
  local numbers = type(actual) == "number" and type(expected) == "number"
  if actual == expected or numbers and math.abs(actual - expected) <= margin then return end
  -- A vector of zeros is left out.
  if actual == nil and type(expected) == "table" and math.type(expected[3]) then
    return compare({ 0, 0, 0 }, expected, margin, where, faults)
  elseif expected == nil and type(actual) == "table" and math.type(actual[3]) then
    return compare(actual, { 0, 0, 0 }, margin, where, faults)
  end
  local texts = { lu.prettystr(actual), lu.prettystr(expected) }
  faults[#faults + 1] = ("%s is %s, and was %s"):format(where, texts[1], texts[2])
end

local function assert_as_seen(actual, expected)
  local faults, margins = {}, HAS_ROUTES[expected.scene] and ON_ROUTES or MARGINS
  compare(actual.now, expected.now, margins.now, "now", faults)
  for part, then_seen in pairs(expected.future) do
    compare(actual.future[part], then_seen, margins[part], part, faults)
  end
  table.sort(faults)
  if #faults > 0 then lu.fail(table.concat(faults, "\n")) end
end

local function open(scene, folder)
  local world = lope.world { seed = 7 }
  return world, (world:run_scene(("%sgame/%s.lua"):format(folder or KEPT, scene)))
end

local function look(world, things)
  local observer = observe.new(world, things)
  return { now = observer:now(), future = observer:future() }
end

--- Snapshots

local function check_world(name, folder)
  local expected = seen(name)
  local world <close>, things = open(expected.scene, folder)
  world:restore(saved(name))
  assert_as_seen(look(world, things), expected)
end

-- A player who goes on from an old save will save again.
local function check_saved_again(name)
  local expected = seen(name)
  local first <close> = open(expected.scene)
  first:restore(saved(name))
  local world <close>, things = open(expected.scene)
  world:restore(first:save())
  assert_as_seen(look(world, things), expected)
end

local function check_mover(name)
  local expected, who = seen(name), name:match "^[^.]*"
  local world <close>, things = open(expected.scene)
  world:step(observe.TICK)
  world:find(who):restore(saved(name))
  assert_as_seen(observe.only(look(world, things), who), expected)
end

local WORLDS = "start modes orders input advance objects routes repair surfaces reloaded scripts"
for name in WORLDS:gmatch "%S+" do
  local file = name .. ".snapshot"
  tests["test_the_world_" .. name] = function() check_world(file) end
  tests["test_saving_again_the_world_" .. name] = function() check_saved_again(file) end
end

local MOVERS =
  "swimmer climber ambler detour hunter air_jump scale following hoarder listener sentry"
for name in MOVERS:gmatch "%S+" do
  tests["test_the_mover_" .. name] = function() check_mover(name .. ".mover") end
end

-- It is named from the working directory, so this runs again in the one that it was saved in.
function tests.test_a_tuning_from_outside_the_folder_of_the_scene()
  if os.getenv "LOPE_IN_KEPT" then return check_world("far.snapshot", "") end
  local interpreter = arg[-1]:find "/" and system.output { "realpath", "-s", arg[-1] } or arg[-1]
  local again = { interpreter, system.root .. "/tests/lua/run.lua", "old_files", "from_outside" }
  system.output(
    { "env", "LOPE_IN_KEPT=1", "LOPE_BUILD=" .. system.build, table.unpack(again) },
    KEPT
  )
end

function tests.test_a_tuning_that_was_edited_since_holds_and_so_do_overrides()
  local folder <close> = files.folder()
  system.output { "cp", "-r", KEPT .. "game", folder "" }
  folder("game/climber.lua", 'max_speed = 5 behaviours = { "climb.lua" } climb = { top = 8 }')
  local world <close> = open("modes", folder "")
  world:restore(saved "modes.snapshot")
  local climber = world:find "climber"
  lu.assertEquals({ climber.mode, climber:get "max_speed" }, { "climb", 5 })
  lu.assertEquals({ climber:get("climb").top, climber:get("climb").speed }, { 8, 1.5 })
end

function tests.test_an_old_snapshot_of_another_scene_is_refused()
  local world <close> = open "orders"
  local before = world:hash()
  files.refused(function() world:restore(saved "modes.snapshot") end, "scene")
  lu.assertEquals(world:hash(), before)
end

--- Surfaces

local function check_surface(name, tuning)
  local world <close>, expected = open "yard", seen(name)
  local surface = world:load_navigation(saved(name))
  lu.assertEquals(
    { surface.range, surface.snap, surface.island_count },
    { expected.range or math.huge, expected.snap, expected.islands }
  )
  local route = world:route({ -2, 0, 2 }, { 1, 0, 2 }, tuning)
  lu.assertAlmostEquals(route.length, expected.length, 0.25)
  return world:route({ 0, 0, 2 }, { 0, 0, -2 }, tuning)
end

function tests.test_the_surface_of_a_long_body() check_surface("cart.surface", "cart") end

function tests.test_the_surface_of_a_capsule_leads_round_the_post()
  local route = check_surface("walker.surface", KEPT .. "game/walker.lua")
  -- Half of the post's width, and the body's radius.
  lu.assertTrue(math.abs(route:at(route.length / 2).x) > 0.75 + 0.45)
end

--- Recordings

local function check_recording(name)
  local result = command.among(
    {},
    { "replay", KEPT .. "saved/" .. name .. ".recording", "--csv", "csv" }
  )
  lu.assertNotStrContains(result.out, "has changed")
  local faults = {}
  for _, old in ipairs(command.rows(saved(name .. ".csv"))) do
    local new = table.remove(command.rows(result.csv, old.mover))
    for column in ("time x y z heading speed mode order"):gmatch "%S+" do
      compare(
        new[column],
        old[column],
        column == "time" and 0 or 0.05,
        old.mover .. "." .. column,
        faults
      )
    end
  end
  lu.assertEquals(faults, {})
  lu.assertEquals(result.status, 0, result.out)
end

function tests.test_the_recording_of_a_run() check_recording "run" end
function tests.test_the_recording_with_every_call_of_the_window() check_recording "window" end

--- The samples themselves

function tests.test_every_sample_is_of_format_1_and_is_opened()
  local opened = (" %s far %s bare cart walker run window curve "):format(WORLDS, MOVERS)
  for _, file in ipairs(system.list(KEPT .. "saved")) do
    local name, kind = file:match "^([^.]*)%.(.*)$"
    lu.assertStrContains(opened, " " .. name .. " ")
    if not kind:find "%." and kind ~= "csv" then
      lu.assertStrMatches(saved(file):sub(1, 12), "LOPE%u%u%u%u\1\0\0\0")
    end
  end
end

function tests.test_the_samples_have_every_mode_order_and_kind_of_field()
  local found = {}
  for name in WORLDS:gmatch "%S+" do
    local now = seen(name .. ".snapshot").now
    for _, mover in pairs(now.movers) do
      found[mover.mode], found[mover.order or "no order"] = true, true
    end
    for _, field in ipairs(now.fields) do
      found[field.kind] = true
    end
  end
  local all =
    "none walk fall fly swim external nav_walk climb go_to follow face sphere line box uniform"
  for name in all:gmatch "%S+" do
    lu.assertTrue(found[name], name)
  end
end

return tests
