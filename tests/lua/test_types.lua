-- The editor's definitions, and the reference, name just what the bindings have.
--
-- A userdata cannot list its members, nor a call its keys. So each is tried with every word that
-- the bindings' source or the definitions hold.

local definitions = require "definitions"
local files = require "files"
local lope = require "lope"
local lu = require "luaunit"
local pages = require "manual.pages"
local system = require "system"

local members = definitions.members

local function source(pattern) return system.output("cat " .. pattern, system.root) end

local WORDS = {}
for word in
  source("src/script/*.c src/script/*/*.c lua/runtime/*.lua lua/types/*.lua"):gmatch "[%l_]+"
do
  WORDS[word] = true
end

local function sorted(set)
  local names = {}
  for name in pairs(set) do
    names[#names + 1] = name
  end
  table.sort(names)
  return table.concat(names, " ")
end

local function assert_same(declared, real, what)
  local differences = {}
  for name in pairs(real) do
    differences[name .. " (not declared)"] = declared[name] == nil or nil
  end
  for name in pairs(declared) do
    differences[name .. " (only declared)"] = real[name] == nil or nil
  end
  lu.assertEquals(sorted(differences):sub(1, 500), "", what)
end

-- The words that `try` does not refuse as unknown.
local function known(try)
  local words = {}
  for word in pairs(WORDS) do
    local ok, message = pcall(try, word)
    local unknown = not ok
      and (message:find("unknown [%l ]+ '" .. word .. "'") or message:find "has no member")
    words[word] = not unknown or nil
  end
  return words
end

local function set_of(text, pattern)
  local set = {}
  for name in text:gmatch(pattern) do
    set[name] = true
  end
  return set
end

local function by_name(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item.name] = item
  end
  return set
end

local function objects()
  local world = files.world()
  local mover = world:add_mover()
  return {
    ["lope.Vec"] = lope.vec(),
    ["lope.Frame"] = lope.frame(),
    ["lope.Path"] = lope.path { to = { 1, 0, 1 }, radius = 1 },
    ["lope.Steering"] = mover.steering,
    ["lope.World"] = world,
    ["lope.Mover"] = mover,
    ["lope.Solid"] = world:add_sphere { center = { 9, 0, 0 }, radius = 1 },
    ["lope.Volume"] = world:add_volume { size = { 1, 1, 1 } },
    ["lope.Field"] = world:add_gravity { kind = "sphere", range = 1 },
    ["lope.Surface"] = world:build_navigation { range = 2 },
    ["lope.Link"] = world:add_link { from = { 0, 0, 0 }, to = { 1, 0, 0 } },
    ["lope.Camera"] = world:add_camera { target = mover },
  }
end

local tests = {}

function tests.test_the_module() assert_same(members "lope", lope) end

function tests.test_the_members_of_each_class()
  local all = objects()
  for class, object in pairs(all) do
    assert_same(members(class), known(function(word) return object[word] end), class)
    for name, kind in pairs(members(class)) do
      lu.assertEquals(type(object[name]) == "function", kind == "function", class .. "." .. name)
    end
  end
  for name in source("src/script/bind/binding.h"):gmatch "lp_(%l+)_class[,;]" do
    local class = "lope." .. name:gsub("^.", string.upper)
    lu.assertTrue(
      all[class] ~= nil or name == "input" or name == "tuning" or name == "model",
      class
    )
  end
end

local FIRST_ARGUMENT = {
  go_to = { 1, 0, 1 },
  go_along = { 1, 0, 1 },
  face = { 1, 0, 1 },
  sequence = { { wait = 1 } },
  follow = { { 1, 0, 1 } },
  set_role = "remote",
  restore = "",
}

local function keys_of_call(call, all)
  local class, name = call:match "^(.*)%.(.*)$"
  local object, first = all[class], FIRST_ARGUMENT[name]
  if name == "keep_with" then first = all["lope.World"]:add_mover() end
  return known(function(word)
    local options = { [word] = 1 }
    if not object then return lope[name](options) end
    if name == "raycast" then return object:raycast({ 0, 1, 0 }, { 0, 0, 0 }, options) end
    if name == "build_navigation" and word ~= "range" then options.range = 2 end
    object[name](object, first or options, first and options)
  end)
end

function tests.test_the_keys_of_each_table_of_options()
  local all, count = objects(), 0
  for call, class in pairs(definitions.options) do
    lu.assertNotStrContains(class, "{", false, call .. " needs a class for its options")
    if class:find "Options$" or class == "lope.CameraSettings" then
      assert_same(members(class), keys_of_call(call, all), call)
      lu.assertTrue(definitions.classes[class].closed or class == "lope.CameraOptions", class)
      count = count + 1
    end
  end
  lu.assertTrue(count >= 20)
end

function tests.test_the_keys_of_tunings_behaviours_and_states()
  local world = files.world()
  local function keys(tuning_with)
    return known(function(word) world:add_mover { tuning = tuning_with(word) } end)
  end
  local tuning = members "lope.TuningTable"
  for name in pairs(members "lope.StockParams") do
    tuning[name] = nil -- known only once they are listed
  end
  assert_same(tuning, keys(function(word) return { [word] = "" } end))
  assert_same(members "lope.Gait", keys(function(word) return { gaits = { { [word] = 1 } } } end))
  local function with(behaviour)
    behaviour.name = behaviour.name or "test"
    return { behaviours = { behaviour } }
  end
  assert_same(members "lope.Behaviour", keys(function(word) return with { [word] = 1 } end))
  local function with_state(word) return with { states = { a = { [word] = 1 } } } end
  assert_same(members "lope.State", keys(with_state))
  local function camera(word) world:add_camera { tuning = { [word] = "" } } end
  assert_same(members "lope.CameraTuning", known(camera))
end

function tests.test_settings_and_their_globals()
  local mover, globals = files.world():add_mover(), {}
  assert_same(definitions.choices "lope.SettingName", known(function(word) mover:get(word) end))
  assert_same(definitions.choices "lope.CameraSettingName", by_name(lope.camera_settings()))
  assert_same(definitions.choices "lope.Preset", lope.settings()[1].presets)
  local scalable = {}
  for word in pairs(WORDS) do
    scalable[word] = pcall(mover.scale, mover, { [word] = 1 }) or nil
    if scalable[word] then mover.world:step(files.TICK) end
  end
  assert_same(members "lope.Factors", scalable)
  for _, class in ipairs { "lope.TuningTable", "lope.CameraTuning" } do
    for name in pairs(members(class)) do
      globals[name] = true
    end
  end
  assert_same(definitions.globals, globals)
end

function tests.test_the_params_of_each_stock_behaviour()
  local world, stock = files.world(), members "lope.StockParams"
  assert_same(stock, set_of(system.output("ls", system.root .. "/lua/behaviours"), "(%S+)%.lua"))
  for name, class in pairs(stock) do
    local params = {}
    for key in pairs(world:add_mover({ tuning = { behaviours = { name } } }):get(name)) do
      params[key] = true
    end
    assert_same(members(class), params, name)
  end
end

function tests.test_the_generated_file_is_what_its_script_writes()
  local script = system.root .. "/scripts/settings_types.lua"
  local text = system.output { "env", "LUA_CPATH=" .. package.cpath, arg[-1], script }
  local same = system.read(system.root .. "/lua/types/settings.lua") == text .. "\n"
  lu.assertTrue(same, "run scripts/redraw")
end

function tests.test_the_tables_that_calls_return()
  local world = lope.world()
  world:add_plane { material = "grass" }
  assert_same(members "lope.Stats", world:stats())
  assert_same(members "lope.Hit", world:raycast({ 0, 1, 0 }, { 0, -1, 0 }))
  assert_same(members "lope.Setting", lope.settings()[1])
  assert_same(members "lope.CameraSetting", lope.camera_settings()[1])
end

local function event_names()
  return set_of(source "src/world/events.c", '%[LOPE_EVENT_[%u_]+%] = "([%l_]+)"')
end

function tests.test_the_names_and_details_of_events()
  local names = event_names()
  assert_same(definitions.choices "lope.EventName", names)
  names.reload, names.error = nil, nil
  assert_same(members "lope.Handlers", names)
  local maker = source("src/script/bind/events.c"):match "static void set_measures.*"
  assert_same(members "lope.Event", set_of(maker, '"([%l_]+)"'))
end

function tests.test_each_handler_is_given_the_event_that_it_declares()
  local world, unseen = lope.world(), members "lope.Handlers"
  world:run_scene(system.root .. "/examples/course/course.lua")
  world:add_box { center = { 0, -1, 100 }, size = { 20, 2, 20 } }
  world:add_box { center = { 0, 1, 105 }, size = { 20, 2, 1 }, material = "brick" }
  local pivoter = { base = "quadruped", behaviours = { "turn_in_place" } }
  world:add_mover({ tuning = pivoter, position = { 0, 0, 100 } }):go_to { 0, 0, 109 }
  world:add_mover { position = { 6, 0, 100 } }
  world:add_box { center = { 0, -1, 300 }, size = { 9, 2, 9 }, material = "sand" }
  world:add_mover({ tuning = "dog", position = { 0, 0, 300 } }):go_to { 0, 0, 297 }
  world:add_mover { position = { -6, 0, 100 } }
  world:add_mover { position = { -6, 0, 99 }, velocity = { 0, 0, 9 } }
  world:add_box({ center = { 6, 3, 100 }, size = { 4, 1, 4 } }):move_to { 6, 1, 100 }
  world:add_box { center = { 0, -1, 200 }, size = { 9, 2, 9 } }
  world:add_link { from = { 0, 0, 201 }, to = { 0, 0, 198 }, cost = 0 }
  local child = world:add_mover { tuning = { radius = 0.2 }, position = { 0, 0, 202 } }
  world:build_navigation { tuning = child, from = child.position }
  child:go_to { 0, 0, 197 }
  for _, event in ipairs(files.run(world, 1200)) do
    local class = unseen[event.name] and unseen[event.name]:match "event: ([%w.]+)"
    if class and (event.name ~= "hit" or event.material) then
      assert_same(members(class), event, event.name)
      unseen[event.name] = nil
    end
  end
  lu.assertEquals(sorted(unseen), "")
end

-- The reference

local SECTIONS = { Vec = "Vectors", Frame = "Frames", Path = "Paths", Solid = "Solids" }
SECTIONS.Surface, SECTIONS.Link = "Navigation", "Links"
SECTIONS.Volume, SECTIONS.Field, SECTIONS.World = "Volumes", "Gravity fields", "The Lua API"

-- The words in code spans, from a heading to the next of its rank.
local function named_under(heading)
  local page = "\n" .. pages.read "docs/lua.md" .. "\n# "
  local rank, rest = page:match("\n(#+) " .. heading .. "\n(.*)")
  local text = rest:match("^(.-)\n#" .. ("#?"):rep(#rank - 1) .. " "):gsub("```.-```", "")
  return set_of(sorted(set_of(text, "`([^`]*)`")), "[%l_]+")
end

local function assert_named(names, heading, what)
  local named, missing = named_under(heading), {}
  for name in pairs(names) do
    missing[name] = not named[name] or nil
  end
  lu.assertEquals(sorted(missing), "", ("docs/lua.md leaves these out of %s"):format(what))
end

local function section_of(class)
  local name = class:match "%.(.*)"
  return SECTIONS[name] or name or "The Lua API"
end

function tests.test_the_reference_names_every_member_key_and_event()
  assert_named(lope, "The Lua API", "lope")
  for class in pairs(objects()) do
    assert_named(members(class), section_of(class), class)
  end
  for call, class in pairs(definitions.options) do
    if class:find "Options$" then
      assert_named(definitions.classes[class].members, section_of(call:match "^(.*)%."), call)
    end
  end
  assert_named(members "lope.Stats", "World", "the stats")
  assert_named(event_names(), "Events", "the events")
  assert_named(members "lope.Event", "Events", "the events")
end

return tests
