-- A saved game after a patch to the scene, the tunings or the behaviours: what each mover's
-- behaviours are, and what state, params and overrides they have.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"

local tests = {}

local GAME = {
  ["scene.lua"] = [[
return function(world)
  world:add_plane()
  --FIRST
  local hero = world:add_mover { name = "hero", tuning = "hero.lua" }
  local smith = world:add_mover { name = "smith", tuning = "hero.lua", position = { 4, 0, 0 } }
  local shop = world:add_volume { name = "shop", center = { 9, 1, 9 }, size = { 2, 2, 2 } }
  --LAST
end]],
  ["hero.lua"] = 'max_speed = 7\nbehaviours = { "quest.lua" }\n',
  ["pet.lua"] = 'max_speed = 2\nbehaviours = { "quest.lua", "tally.lua" }\nquest = { pay = 3 }\n',
  ["eye.lua"] = "distance = 3\n",
  ["quest.lua"] = [[
return {
  params = {
    pay = 1,
    fee = 0,
    target = false,
    stops = { { name = "inn", reward = 5 }, { name = "mill", reward = 9 } },
  },
  update = function(_, _, params, state) state.gold = (state.gold or 0) + params.pay end,
}]],
  ["tally.lua"] = "return { update = function(_, _, _, state) state.n = (state.n or 0) + 1 end }",
}

-- A game in a folder of its own. `edit(file, old, new)` patches it, `open()` launches it, and
-- `played(action)` launches it, runs one tick, the action and nine more, and saves.
local function game()
  local folder, texts, self = files.folder(GAME), setmetatable({}, { __index = GAME }), {}
  function self.edit(file, old, new)
    local from, to = assert(texts[file]:find(old, 1, true))
    texts[file] = texts[file]:sub(1, from - 1) .. new .. texts[file]:sub(to + 1)
    folder(file, texts[file])
  end
  function self.add(line) self.edit("scene.lua", "--LAST", line .. "\n--LAST") end
  function self.open()
    local world = lope.world()
    world:run_scene(folder "scene.lua")
    return world
  end
  function self.played(action)
    local world = self.open()
    files.run(world, 1)
    if action then action(world, world:find "hero") end
    lu.assertEquals(files.run(world, 9, "error"), {})
    return world:save(), world
  end
  self.path = folder
  return setmetatable(self, { __close = function() local _ <close> = folder end })
end

-- Restores into a new launch, or into `world`, which must give one message for each text. An exact
-- restore must refuse unless there are none. A save that is made afterwards must be exact.
local function reopen(g, saved, texts, world)
  world = world or g.open()
  if #texts > 0 then
    local before = world:hash()
    files.refused(function() world:restore(saved, { exact = true }) end)
    lu.assertEquals(world:hash(), before)
  end
  local messages = world:restore(saved, { exact = #texts == 0 })
  local all = table.concat(messages, "\n")
  lu.assertEquals(#messages, #texts, all)
  files.contains(all, table.unpack(texts))
  local again, hash = world:save(), world:hash()
  for _, other in ipairs { world, g.open() } do
    other:restore(again, { exact = true })
    lu.assertEquals(other:hash(), hash)
  end
  return world, world:find "hero"
end

local function gold(mover) return mover:state("quest").gold end

local function add_pet(g, tuning)
  return function(world)
    world:add_mover { name = "pet", tuning = tuning or g.path "pet.lua", position = { -4, 0, 0 } }
  end
end

-- The calls

function tests.test_the_first_scene_file_names_the_level()
  local g <close> = game()
  lu.assertEquals(g.open().level, "scene.lua")
  local named, late, failed = lope.world { level = "town" }, lope.world(), lope.world()
  named:run_scene(g.path "scene.lua")
  files.run(late, 1)
  late:run_scene(g.path "scene.lua")
  local bad = g.path("bad.lua", "return function() error 'no' end")
  files.refused(function() failed:run_scene(bad) end, "no")
  lu.assertEquals({ named.level, late.level, failed.level }, { "town" })
  files.refused(function() named:restore((g.played())) end, "town", "scene.lua")
  files.refused(function() named:restore(named:save(), { exakt = true }) end, "'exact'")
end

function tests.test_solids_and_fields_have_names()
  local world, folder <close> = lope.world(), files.folder { ["a.obj"] = files.floor() }
  for call, options in pairs {
    add_plane = {},
    add_box = { size = { 1, 1, 1 } },
    add_sphere = { radius = 1 },
    add_capsule = { from = { 0, 0, 0 }, to = { 0, 1, 0 }, radius = 1 },
    add_height_field = { heights = { { 0, 0 }, { 0, 0 } } },
    add_mesh = { file = folder "a.obj" },
    add_gravity = { kind = "sphere" },
  } do
    lu.assertNil(world[call](world, options).name)
    options.name = call
    lu.assertEquals(world[call](world, options).name, call)
  end
end

-- Edits of tunings and behaviours

function tests.test_comments_spacing_and_line_endings_are_no_difference()
  local g <close> = game()
  g.add 'world:add_mover { tuning = { behaviours = { { name = "a", start = function() end } } } }'
  local saved = g.played(add_pet(g))
  g.edit("quest.lua", "return {\n", "-- Pays 'gold'.\r\nreturn   { --[==[ ]] end ]==]\r\n")
  g.edit("hero.lua", "\n", " -- m/s\r\n")
  g.edit("scene.lua", "--FIRST", "-- One\n-- Two")
  lu.assertEquals(gold(select(2, reopen(g, saved, {}))), 10)
end

function tests.test_each_edit_gives_one_message_and_holds()
  for _, case in ipairs {
    { "hero.lua", "7", "8", "max_speed", gold = 11, speed = 8 },
    { "quest.lua", "+ params.pay", "+ 2 * params.pay", "'quest' was edited", gold = 12 },
    { "quest.lua", "pay = 1", "pay = 5", "'quest' was edited", gold = 15 },
    { "hero.lua", "\n", "\nquest = { pay = 4 }\n", "params of 'quest' were edited", gold = 14 },
    { "hero.lua", "{ ", '{ "tally.lua", ', "'tally' was added", gold = 11 },
  } do
    local g <close> = game()
    local saved = g.played()
    g.edit(table.unpack(case, 1, 3))
    local world, hero = reopen(g, saved, { case[4] })
    files.run(world, 1)
    lu.assertEquals({ gold(hero), hero:get "max_speed" }, { case.gold, case.speed or 7 })
  end
end

function tests.test_behaviours_that_are_removed_or_reordered()
  local g <close> = game()
  local saved = g.played(add_pet(g))
  g.edit("pet.lua", '"quest.lua", "tally.lua"', '"tally.lua", "quest.lua"')
  local pet = reopen(g, saved, { "another order" }):find "pet"
  lu.assertEquals({ gold(pet), pet:state("tally").n }, { 27, 9 })
  g.edit("pet.lua", '"tally.lua", ', "")
  pet = reopen(g, saved, { "'tally' was removed" }):find "pet"
  lu.assertEquals(gold(pet), 27)
  files.refused(function() pet:state "tally" end, "tally")
end

function tests.test_an_edit_of_a_module_or_of_a_callback_in_the_scene_is_named()
  local g <close> = game()
  g.path("rules.lua", "return { step = 1 }")
  g.edit("quest.lua", "return {", 'local _ = require "rules"\nreturn {')
  g.add [[local hum = { name = "hum", update = function(_, _, _, state) state.n = 1 end }
    world:add_mover { name = "bee", tuning = { max_speed = 1, behaviours = { hum } } }]]
  local saved = g.played()
  g.edit("scene.lua", "state.n = 1", "state.n = 2")
  reopen(g, saved, { "'hum' was edited" })
  g.path("rules.lua", "return { step = 2 }")
  reopen(g, saved, { "'hum' was edited", "'quest' was edited" })
end

function tests.test_a_mover_of_the_scene_has_the_tuning_that_this_scene_gives_it()
  local g <close> = game()
  local saved = g.played()
  g.edit("scene.lua", '"hero", tuning = "hero.lua"', '"hero", tuning = "pet.lua"')
  local world = g.open()
  world:restore(saved)
  local hero = world:find "hero"
  files.run(world, 1)
  lu.assertEquals({ gold(hero), hero:state("tally").n, hero:get "max_speed" }, { 13, 1, 2 })
end

function tests.test_a_mode_or_a_state_that_the_code_has_lost_gives_way()
  local g <close> = game()
  local head = 'return { initial = "idle", states = { idle = {}'
  g.path(
    "tally.lua",
    'return { initial = "idle", modes = { hover = function() return { 0, 0, 0 } end }, states = {'
      .. ' idle = { update = function(m) m:set_mode "hover" return "up" end }, up = {} } }'
  )
  local saved, world = g.played(
    function(w) w:add_mover { name = "pet", tuning = g.path "pet.lua", position = { -4, 5, 0 } } end
  )
  lu.assertEquals(
    { world:find("pet").mode, select(2, world:find("pet"):state "tally") },
    { "hover", "up" }
  )
  lu.assertEquals(reopen(g, saved, {}):find("pet").mode, "hover")
  g.path("tally.lua", head .. " } }")
  world = reopen(g, saved, {
    "'tally' was edited",
    "'tally' no longer has the state 'up'",
    "no behaviour has the mode 'hover'",
  })
  files.run(world, 120)
  lu.assertEquals(select(2, world:find("pet"):state "tally"), "idle")
  files.near(world:find("pet").position, lope.vec(-4, 0, 0), 0.01)
end

function tests.test_a_reload_holds_for_a_mover_that_was_not_there_for_it()
  for _, tuning in ipairs { '"pet.lua"', '{ base = "pet.lua" }' } do
    local g <close> = game()
    g.add('world:add_mover { name = "ox", position = { 0, 0, 8 }, tuning = ' .. tuning .. " }")
    local saved, world = g.played(add_pet(g))
    local ox = world:find "ox"
    ox:remove()
    g.edit("pet.lua", "max_speed = 2", "max_speed = 5")
    g.edit("tally.lua", "+ 1", "+ 100")
    files.reloaded(world, 2)
    for _ = 1, 2 do
      reopen(g, saved, { "max_speed", "'tally' was edited" }, world)
      files.run(world, 1)
      lu.assertEquals({ ox:get "max_speed", ox:state("tally").n }, { 5, 110 })
    end
    reopen(g, (g.played()), {}, world)
  end
end

-- Edits of the scene

local DOG = [[local tuning = { base = "hero.lua", quest = { target = hero } }
  world:add_mover { name = "dog", tuning = tuning, position = { 0, 0, -5 } }]]

function tests.test_handles_name_the_same_objects_after_others_are_put_before_them()
  local g <close> = game()
  g.add(DOG)
  local _, old = g.played(function(world, hero)
    local smith, shop = world:find "smith", world:volumes()[1]
    hero:state("quest").seen = { smith, shop, [smith] = "smith", [shop] = "shop" }
    hero:set { quest = { target = smith } }
    add_pet(g, { base = g.path "pet.lua", quest = { target = smith } })(world)
  end)
  old:find("hero"):send("news", { from = old:find "smith" })
  local saved = old:save()
  g.edit(
    "quest.lua",
    "update =",
    "on = { news = function(_, e, _, s) s.from = e.data.from end }, update ="
  )
  g.edit(
    "scene.lua",
    "--FIRST",
    [[world:add_mover { name = "guard", position = { 0, 0, 8 } }
    world:add_volume { name = "well", center = { -9, 1, 9 }, size = { 1, 1, 1 } }]]
  )
  local world, hero = reopen(g, saved, { "guard", "well", "'quest' was edited" })
  local smith, seen = world:find "smith", hero:state("quest").seen
  lu.assertEquals(
    { seen[1], seen[2].name, seen[smith], seen[seen[2]] },
    { smith, "shop", "smith", "shop" }
  )
  lu.assertIs(hero:get("quest").target, smith)
  lu.assertIs(world:find("pet"):get("quest").target, smith)
  lu.assertIs(world:find("dog"):get("quest").target, hero)
  files.run(world, 1)
  lu.assertIs(hero:state("quest").from, smith)
end

function tests.test_a_param_that_now_names_another_mover_is_a_difference()
  local g <close> = game()
  g.add(DOG)
  local saved = g.played()
  g.edit("scene.lua", "target = hero", "target = smith")
  local world = reopen(g, saved, { "params of 'quest' were edited" })
  lu.assertIs(world:find("dog"):get("quest").target, world:find "smith")
end

function tests.test_a_mover_that_the_patch_removed_leaves_what_it_shared()
  local g <close> = game()
  local _, old = g.played(function(world, hero)
    local smith, chest = world:find "smith", { "sword" }
    hero:state("quest").chest, smith:state("quest").chest = chest, chest
    smith:state("quest").friend = hero
  end)
  old:find("hero"):send("news", { "for the hero" })
  old:find("smith"):send("news", { "for the smith" })
  local saved = old:save()
  g.edit(
    "quest.lua",
    "update =",
    "on = { news = function(_, e, _, s) s.news = e.data end }, update ="
  )
  g.edit("scene.lua", 'local hero = world:add_mover { name = "hero", tuning = "hero.lua" }', "")
  local world = reopen(g, saved, { "hero", "'quest' was edited" })
  local state = world:find("smith"):state "quest"
  lu.assertEquals({ #world:movers(), state.gold, state.chest }, { 1, 10, { "sword" } })
  lu.assertFalse(state.friend.valid)
  files.run(world, 1)
  lu.assertEquals(world:find("smith"):state("quest").news, { "for the smith" })
end

function tests.test_a_newcomer_is_as_the_scene_made_it_whatever_has_been_played()
  local g <close> = game()
  local saved = g.played()
  g.add [[local at = { 0, 0, 8 }
    local guard = world:add_mover { name = "guard", tuning = "hero.lua", position = at }
    guard:set { quest = { pay = 2 } }
    guard:state("quest").gold, guard:state("quest").bag = 100, { "key" }]]
  for _, action in ipairs {
    function() end,
    function(world) files.run(world, 5) end,
    function(world, guard)
      files.run(world, 5)
      guard:set { quest = { pay = 50 } }
      guard:state("quest").bag[1] = "stone"
      world:restore(saved)
      guard:state("quest").bag[1] = "stone"
    end,
    function(world, guard)
      files.run(world, 5)
      guard:remove()
    end,
  } do
    local world = g.open()
    action(world, world:find "guard")
    collectgarbage()
    reopen(g, saved, { "guard" }, world)
    files.run(world, 1)
    lu.assertEquals(world:find("guard"):state "quest", { gold = 102, bag = { "key" } })
    lu.assertEquals(gold(world:find "hero"), 11)
  end
end

function tests.test_behaviours_run_in_the_order_of_the_movers()
  local g <close> = game()
  g.path("quest.lua", "return { update = function(mover) mover:emit 'ran' end }")
  local saved = g.played(add_pet(g, { behaviours = { g.path "quest.lua" } }))
  g.edit(
    "scene.lua",
    "--FIRST",
    'world:add_mover { name = "a", tuning = "hero.lua", position = { 0, 0, 8 } }'
  )
  local world, ran = reopen(g, saved, { "'a'" }), {}
  for index, event in ipairs(files.run(world, 1, "ran")) do
    ran[index] = event.mover
  end
  lu.assertEquals({ #ran, ran }, { 4, world:movers() })
end

-- Overrides

function tests.test_an_override_of_a_param_follows_the_scene_unless_play_changed_it()
  local g <close> = game()
  g.add "for _, m in ipairs { hero, smith } do m:set { quest = { pay = 2, fee = 2 } } end"
  local saved = g.played(function(_, hero) hero:set { quest = { fee = 7 } } end)
  reopen(g, saved, {})
  g.edit("scene.lua", "pay = 2, fee = 2", "pay = 3, fee = 3")
  local world, hero = reopen(g, saved, { "the scene sets other params of 'quest'" })
  local own, smiths = hero:get "quest", world:find("smith"):get "quest"
  lu.assertEquals({ own.pay, own.fee, smiths.pay, smiths.fee }, { 3, 7, 3, 3 })
  g.edit("scene.lua", "pay = 3, fee = 3", "")
  own = select(2, reopen(g, saved, { "the scene sets" })):get "quest"
  lu.assertEquals({ own.pay, own.fee }, { 1, 7 })
end

function tests.test_an_override_of_a_param_that_was_renamed_or_retyped_is_reported()
  for edit, cause in pairs { ["toll = 0,"] = "no such param", ['fee = "x",'] = "another type" } do
    local g <close> = game()
    local saved = g.played(function(_, hero) hero:set { quest = { fee = 9, pay = 2 } } end)
    g.edit("quest.lua", "fee = 0,", edit)
    local messages = g.open():restore(saved)
    lu.assertEquals(#messages, 2)
    files.contains(messages[2], "mover 'hero': the override of 'quest.fee'", cause)
  end
end

function tests.test_an_override_that_play_took_away_stays_away()
  local g <close> = game()
  g.add "hero:set { quest = { pay = 2 } }"
  local saved = g.played(function(_, hero) hero:unset "quest" end)
  lu.assertEquals(select(2, reopen(g, saved, {})):get("quest").pay, 1)
  g.edit("scene.lua", "pay = 2", "pay = 3")
  lu.assertEquals(select(2, reopen(g, saved, { "the scene sets" })):get("quest").pay, 1)
end

function tests.test_a_camera_follows_the_scene_and_its_file_unless_play_changed_it()
  local g <close> = game()
  g.add 'world:add_camera { target = hero, tuning = "eye.lua", lag = 0.5, height = 1 }'
  local saved = g.played(function(world) world:cameras()[1]:set { height = 2 } end)
  reopen(g, saved, {})
  g.edit("scene.lua", "lag = 0.5, height = 1", "lag = 0.25, height = 3")
  g.edit("eye.lua", "3", "6")
  local camera = reopen(g, saved, { "camera" }):cameras()[1]
  lu.assertEquals({ camera:get "distance", camera:get "lag", camera:get "height" }, { 6, 0.25, 2 })
end

function tests.test_a_new_camera_has_the_overrides_that_the_scene_gave_it()
  local g <close> = game()
  local saved = g.played()
  g.add 'world:add_camera { target = hero, tuning = "eye.lua", distance = 5 }'
  local world = select(2, g.played(function(w) w:cameras()[1]:set { lag = 1 } end))
  local camera = reopen(g, saved, { "camera" }, world):cameras()[1]
  g.edit("eye.lua", "3", "6\nlag = 0.75")
  files.reloaded(world, 1)
  lu.assertEquals({ camera:get "distance", camera:get "lag" }, { 5, 0.75 })
end

-- Files that are gone

function tests.test_a_late_mover_outlives_its_tuning_file()
  for _, text in ipairs { false, "max_speed = = 2" } do
    local g <close> = game()
    local saved = g.played(add_pet(g))
    assert(text and g.path("pet.lua", text) or os.remove(g.path "pet.lua"))
    local world = reopen(g, saved, { "pet.lua" })
    local pet, before = world:find "pet", world:save()
    pet:remove()
    world:restore(before, { exact = true })
    g.edit("tally.lua", "+ 1", "+ 10")
    files.reloaded(world, 1)
    files.run(world, 1)
    lu.assertEquals({ pet:get "max_speed", gold(pet), pet:state("tally").n }, { 2, 30, 19 })

    g.path("pet.lua", (GAME["pet.lua"]:gsub("2", "5")))
    lu.assertEquals(reopen(g, world:save(), { "max_speed" }):find("pet"):get "max_speed", 5)
  end
end

function tests.test_a_late_mover_keeps_the_behaviours_that_still_load()
  local g <close> = game()
  local saved = g.played(add_pet(g))
  os.remove(g.path "tally.lua")
  local world = reopen(g, saved, { "'tally' is left out" })
  files.run(world, 1)
  lu.assertEquals({ world:find("pet"):get "max_speed", gold(world:find "pet") }, { 2, 30 })
end

function tests.test_a_late_table_may_name_a_param_that_is_gone()
  local g <close> = game()
  g.edit("hero.lua", '"quest.lua"', "")
  local tuning =
    { max_speed = 2, behaviours = { g.path "quest.lua" }, quest = { pay = 3, fee = 1 } }
  local saved = g.played(add_pet(g, tuning))
  g.edit("quest.lua", "fee = 0,", "")
  local world = reopen(g, saved, { "'quest.fee' is left out" })
  files.run(world, 1)
  lu.assertEquals({ world:find("pet"):get "max_speed", gold(world:find "pet") }, { 2, 30 })
end

function tests.test_a_late_mover_outlives_a_behaviour_that_was_written_out()
  local g <close> = game()
  local hum = { name = "hum", params = { pitch = 1 }, update = function() end }
  local behaviours = { hum, g.path "tally.lua" }
  local saved =
    g.played(add_pet(g, { max_speed = 2, behaviours = behaviours, hum = { pitch = 2 } }))
  local pet = reopen(g, saved, { "put them in a file" }):find "pet"
  lu.assertEquals({ pet:get "max_speed", pet:state("tally").n }, { 2, 9 })
end

function tests.test_a_late_camera_outlives_its_file()
  local g <close> = game()
  local saved = g.played(
    function(world) world:add_camera { tuning = g.path "eye.lua", lag = 1 } end
  )
  os.remove(g.path "eye.lua")
  local camera = reopen(g, saved, { "eye.lua" }):cameras()[1]
  camera:set { distance = 9 }
  camera:unset "distance"
  lu.assertEquals({ camera:get "distance", camera:get "lag" }, { 3, 1 })
end

-- Parts of params

local INN, MILL = '{ name = "inn", reward = 5 }', '{ name = "mill", reward = 9 }'
local A, B, C = "{ 0, 0, 5 }", "{ 5, 0, 5 }", "{ 5, 0, 9 }"

-- The list before and after the patch, and where its second item is then: 0 for nowhere.
local PARTS = {
  { { INN, MILL }, { INN, '{ name = "mill", reward = 10 }' }, 2 },
  { { INN, MILL }, { '{ name = "port" }', INN, MILL }, 3 },
  { { INN, MILL }, { '{ name = "port", reward = 9 }', INN, '{ name = "mill", reward = 1 }' }, 3 },
  { { INN, MILL }, { INN, '{ name = "windmill", reward = 9 }' }, 2 },
  { { INN, MILL }, { INN, '{ name = "port", reward = 1 }' }, 0 },
  { { INN, MILL }, { INN }, 0 },
  { { A, B, C }, { A, "{ 6, 1, 7 }", C }, 2 },
  { { A, B, C }, { A, C }, 0 },
  { { A, B, C }, { "{ 8, 8, 8 }", A, "{ 5, 0, 6 }", C }, 3 },
  { { A, B, C }, { "{ 8, 0, 8 }", A, "{ 6, 0, 7 }", C }, 0 },
  { { A, B, C }, { "{ 0, 1, 5 }", "{ 5, 1, 5 }", "{ 5, 1, 9 }" }, 2 },
  { { B, B, B }, { B, B, B, C }, 2 },
}

local function keeper(stops)
  return ([[return {
    params = { pay = 1, routes = { { stops = { %s } } } },
    start = function(_, params, state)
      state.all, state.stop = params, { params.routes[1].stops[2] }
    end,
  }]]):format(table.concat(stops, ", "))
end

local function assert_part(mover, place, old)
  local state, params = mover:state "quest", mover:get "quest"
  lu.assertTrue(state.all == params)
  if place > 0 then return lu.assertTrue(state.stop[1] == params.routes[1].stops[place], old) end
  for key, value in pairs(load("return " .. old)()) do
    lu.assertEquals(state.stop[1][key], value)
  end
end

function tests.test_a_part_of_the_params_is_the_edited_part_after_a_restore_or_a_reload()
  for _, case in ipairs(PARTS) do
    local g <close>, before, after, place = game(), table.unpack(case)
    g.path("quest.lua", keeper(before))
    local saved, running = g.played()
    g.path("quest.lua", keeper(after))
    local world = reopen(g, saved, { "was edited", place == 0 and "saved copy" or nil })
    files.reloaded(running, 1)
    for _, each in ipairs { world, running } do
      assert_part(each:find "hero", place, before[2])
      assert_part(each:find "smith", place, before[2])
    end
  end
end

function tests.test_movers_that_shared_a_part_each_get_their_own()
  local g <close> = game()
  g.path("quest.lua", keeper { INN, MILL })
  local saved = g.played()
  local stops = '{ routes = { { stops = { { name = "mill", reward = 1 } } } } }'
  g.edit(
    "scene.lua",
    '"smith", tuning = "hero.lua"',
    '"smith", tuning = { base = "hero.lua", quest = ' .. stops .. " }"
  )
  local world = g.open()
  world:restore(saved)
  assert_part(world:find "hero", 2)
  assert_part(world:find "smith", 1)
end

-- Size

-- Both worlds have given out the same handles, so only their tunings' past differs.
function tests.test_a_save_does_not_grow_with_the_tunings_that_have_come_and_gone()
  local function written_out()
    return { behaviours = { { name = "a", start = function() end } } }
  end
  local function size_after(tuning)
    local world = files.world()
    files.run(world, 1)
    for _ = 1, 300 do
      world:add_mover({ tuning = tuning() }):remove()
    end
    world:add_mover { tuning = written_out() }
    return #world:save()
  end
  lu.assertEquals(size_after(written_out), size_after(function() return "biped" end))
end

function tests.test_an_empty_state_that_is_shared_is_one_table_again()
  for _, order in ipairs { { 1, 2 }, { 2, 1 } } do
    local function launch()
      local world = files.world()
      for index = 1, 2 do
        world:add_mover {
          tuning = { behaviours = { { name = "a" } } },
          position = { index * 3, 0, 0 },
        }
      end
      return world, world:movers()[order[1]], world:movers()[order[2]]
    end
    local old, holder, held = launch()
    holder:state("a").other = held:state "a"
    local new, new_holder, new_held = launch()
    new:restore(old:save())
    new_holder:state("a").other.n = 1
    new:restore(new:save())
    lu.assertIs(new_holder:state("a").other, new_held:state "a")
    lu.assertEquals(new_held:state "a", { n = 1 })
  end
end

return tests
