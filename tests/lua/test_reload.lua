-- Taking changed files, and refusing bad ones.

local lu = require "luaunit"
local files = require "files"

local run = files.run
local reloaded, refusal = files.reloaded, files.refusal
local tests = {}

-- A behaviour that counts its starts and ticks, and writes `word` into its state.
local function saying(word, params)
  return ([[
return {
  params = { %s },
  start = function(_, _, state) state.starts = (state.starts or 0) + 1 end,
  update = function(_, _, _, state) state.word, state.ticks = %s, (state.ticks or 0) + 1 end,
}]]):format(params or "", word)
end

local function stable(texts, options)
  texts["horse.lua"] = texts["horse.lua"] or "behaviours = { 'say.lua' }"
  local folder, world = files.folder(texts), files.world(options)
  return folder, world, world:add_mover { tuning = folder "horse.lua" }
end

function tests.test_every_way_of_saving_is_noticed()
  local folder <close>, world, mover = stable { ["horse.lua"] = "max_speed = 1" }
  local saves = {
    function(text) folder("horse.lua", text) end,
    function(text) folder("horse.lua", text) end, -- in the same second, at the same size
    function(text) os.rename(folder("new", text), folder "horse.lua") end,
    function(text)
      os.remove(folder "horse.lua")
      refusal(world, "horse.lua")
      folder("horse.lua", text)
    end,
  }
  reloaded(world, 0)
  for index, save in ipairs(saves) do
    save("max_speed = " .. index + 1)
    reloaded(world, 1)
    lu.assertEquals(mover:get "max_speed", index + 1)
  end
end

function tests.test_a_base_reaches_files_and_tables_but_not_overrides()
  local folder <close>, world, mover =
    stable { ["horse.lua"] = "base = 'base.lua'", ["base.lua"] = "mass = 1 max_speed = 1" }
  local other = world:add_mover { tuning = { base = folder "horse.lua", max_speed = 9 } }
  mover:set { mass = 50 }
  folder("base.lua", "mass = 2 max_speed = 2")
  reloaded(world, 1)
  lu.assertEquals({ mover:get "mass", mover:get "max_speed" }, { 50, 2 })
  lu.assertEquals({ other:get "mass", other:get "max_speed" }, { 2, 9 })
end

function tests.test_position_order_state_and_params_that_were_set_stay()
  local folder <close>, world, mover = stable { ["say.lua"] = saying("'old'", "a = 1, b = 1") }
  mover:go_to { 0, 0, -50 }
  mover:set { say = { a = 7 } }
  run(world, 30)
  local position = mover.position
  folder("say.lua", saying("'new'", "a = 2, b = 2"))
  reloaded(world, 1)
  lu.assertTrue(mover.position == position)
  run(world, 1)
  lu.assertEquals(mover:state "say", { word = "new", starts = 1, ticks = 31 })
  lu.assertEquals({ mover.order, mover:get("say").a, mover:get("say").b }, { "go_to", 7, 2 })
end

function tests.test_the_event_says_what_changed()
  local list = "behaviours = { 'turn_in_place' }\n"
  local first = "mass = 1 max_speed = 1 turn_in_place = { angle = 75 }"
  local folder <close>, world = stable { ["horse.lua"] = list .. first }
  folder("horse.lua", list .. "mass = 1 max_speed = 2 turn_in_place = { angle = 33 }")
  reloaded(world, 1)
  local changed = { "max_speed", "turn_in_place.angle" }
  local event = { name = "reload", time = 0, file = folder "horse.lua", changed = changed }
  event.message = "max_speed 1 -> 2, turn_in_place.angle 75 -> 33"
  lu.assertEquals(world:events(), { event })
  reloaded(world, 0)
  lu.assertEquals(world:events(), {})
end

function tests.test_a_bad_save_leaves_the_last_good_version_whole()
  local folder <close>, world, mover = stable { ["horse.lua"] = "mass = 1" }
  local bad = { "", "mass = 2\nmax_speed =", "mass = 2\nmax_sped = 1", "mass = 2\nmax_slope = 120" }
  for _, text in ipairs(bad) do
    folder("horse.lua", text)
    refusal(world, text == "" and "horse.lua:1: " or "horse.lua:2: ")
    lu.assertEquals(mover:get "mass", 1)
    lu.assertEquals(world:add_mover({ tuning = folder "horse.lua" }):get "mass", 1)
  end
  folder("horse.lua", "mass = 3")
  reloaded(world, 1)
  lu.assertEquals(mover:get "mass", 3)
end

function tests.test_one_bad_file_does_not_hold_up_a_good_one_and_is_not_reported_again()
  local folder <close>, world, mover = stable { ["say.lua"] = saying "'old'" }
  folder("say.lua", "return {")
  refusal(world, "say.lua:1: ")
  folder("horse.lua", "behaviours = { 'say.lua' } mass = 5")
  reloaded(world, 1)
  run(world, 1)
  lu.assertEquals({ mover:get "mass", mover:state("say").word }, { 5, "old" })
end

function tests.test_a_save_that_clashes_with_one_movers_override_is_refused_for_all()
  local folder <close>, world, mover = stable { ["horse.lua"] = "height = 2" }
  world:add_mover({ tuning = folder "horse.lua", name = "fat" }):set { radius = 0.9 }
  folder("horse.lua", "\nheight = 1")
  refusal(world, "horse.lua:2: ", "fat")
  lu.assertEquals(mover:get "height", 2)
end

function tests.test_files_that_only_work_together_are_taken_together()
  local list = "behaviours = { 'say.lua' }\n"
  local folder <close>, world, mover =
    stable { ["horse.lua"] = list .. "say = { old = 1 }", ["say.lua"] = saying(1, "old = 0") }
  folder("say.lua", saying(1, "new = 0"))
  refusal(world, "horse.lua:2: ", "'old'")
  folder("horse.lua", list .. "say = { new = 2 }")
  reloaded(world, 2)
  lu.assertEquals(mover:get("say").new, 2)
end

function tests.test_a_behaviour_that_is_named_before_it_is_written_starts_when_it_is()
  local folder <close>, world, mover = stable { ["horse.lua"] = "mass = 1" }
  folder("horse.lua", "behaviours = { 'say.lua' }")
  refusal(world, "horse.lua:1: ", "say.lua")
  folder("say.lua", "return { updat = print }")
  refusal(world, "say.lua:1: ")
  folder("say.lua", saying "'here'")
  reloaded(world, 1)
  run(world, 2)
  lu.assertEquals(mover:state "say", { word = "here", starts = 1, ticks = 2 })
end

function tests.test_a_behaviour_that_is_taken_off_the_list_stops_and_is_not_watched()
  local folder <close>, world, mover = stable { ["say.lua"] = saying "1" }
  local state = mover:state "say"
  run(world, 1)
  folder("horse.lua", "behaviours = {}")
  reloaded(world, 1)
  folder("say.lua", "nonsense")
  reloaded(world, 0)
  run(world, 5)
  lu.assertEquals(state.ticks, 1)
end

function tests.test_a_module_is_reloaded_wherever_it_was_required()
  local early, late = "local word = require 'word'\n" .. saying "word", saying "require 'word'"
  for _, text in ipairs { early, late } do
    local folder <close>, world, mover = stable {
      ["say.lua"] = text,
      ["word.lua"] = "return (require 'deep')",
      ["deep.lua"] = "return 'first'",
    }
    run(world, 1)
    for _, word in ipairs { "second", "third" } do
      folder("deep.lua", "return (")
      refusal(world, "deep.lua:1: ")
      folder("deep.lua", ("return %q"):format(word))
      reloaded(world, 1)
      run(world, 1)
      lu.assertEquals(mover:state("say").word, word)
    end
  end
end

function tests.test_a_module_that_is_empty_or_cut_short_is_refused()
  local folder <close>, world, mover = stable {
    ["say.lua"] = "local words = require 'words'\n" .. saying "words.first",
    ["words.lua"] = "return { first = 'good' }",
  }
  for _, text in ipairs { "", "local words = { first = 'half' }" } do
    folder("words.lua", text)
    refusal(world, "words.lua:1: ", "returns nothing")
    lu.assertEquals(run(world, 1, "error"), {})
    lu.assertEquals(mover:state("say").word, "good")
  end
end

function tests.test_a_behaviour_goes_on_when_a_file_that_it_named_is_mended()
  for use, good in pairs {
    ["require 'part'"] = "return 1",
    ["m.world:add_mover { tuning = 'part.lua' }"] = "mass = 1",
    ["m.world:add_camera { tuning = { base = 'part.lua' } }"] = "distance = 3",
  } do
    local text = "return { start = function(m, _, state) state.got = " .. use .. " end }"
    local folder <close>, world, mover = stable({ ["say.lua"] = text }, { watch = true })
    files.contains(files.wait_for(world, "error").message, "part.lua", "No such file")
    folder("part.lua", "return (")
    files.contains(files.wait_for(world, "error").message, "part.lua:1: ")
    reloaded(world, 0)
    folder("part.lua", good)
    files.wait_for(world, "reload")
    lu.assertNotNil(mover:state("say").got, use)
    reloaded(world, 0)
  end
end

function tests.test_no_old_closure_is_left()
  local text = "local mark = {}\nreturn { update = function(_, _, _, state) state.mark = mark end }"
  local folder <close>, world, mover = stable { ["say.lua"] = text }
  run(world, 1)
  local old = setmetatable({ mover:state("say").mark }, { __mode = "v" })
  mover:state("say").mark = nil
  collectgarbage()
  lu.assertEquals(#old, 1)
  folder("say.lua", text .. " -- saved")
  reloaded(world, 1)
  collectgarbage()
  lu.assertEquals(#old, 0)
end

function tests.test_a_paused_behaviour_goes_on_when_it_is_mended()
  local folder <close>, world, mover = stable { ["say.lua"] = saying "nil + 1" }
  lu.assertEquals(#run(world, 5, "error"), 1)
  folder("horse.lua", "behaviours = { 'say.lua' } mass = 5")
  reloaded(world, 1)
  lu.assertEquals(#run(world, 5, "error"), 0)
  folder("say.lua", saying "'mended'")
  reloaded(world, 1)
  lu.assertEquals(#run(world, 5, "error"), 0)
  lu.assertEquals(mover:state "say", { word = "mended", starts = 1, ticks = 5 })
end

function tests.test_a_stock_behaviour_goes_on_when_its_params_are_mended()
  local text = "behaviours = { 'patrol' } patrol = { points = { %s } }"
  local folder <close>, world, mover = stable { ["horse.lua"] = text:format "{ 9, 9 }" }
  lu.assertEquals(#run(world, 5, "error"), 1)
  folder("horse.lua", text:format "{ 9, 0, 9 }")
  reloaded(world, 1)
  run(world, 1)
  lu.assertEquals(mover.order, "go_to")
end

function tests.test_a_start_that_failed_runs_again()
  local folder <close>, world, mover = stable { ["say.lua"] = "return { start = error }" }
  lu.assertEquals(#run(world, 2, "error"), 1)
  folder("say.lua", saying "1")
  reloaded(world, 1)
  run(world, 2)
  lu.assertEquals(mover:state("say").starts, 1)
end

function tests.test_the_present_state_stays_unless_it_is_gone()
  local text = [[
    local function enter(_, _, state) state.enters = (state.enters or 0) + 1 end
    local a = { enter = enter, on = { go = function() return "b" end } }
    return { initial = "a", states = { a = a, %s } }]]
  local folder <close>, world, mover = stable { ["say.lua"] = text:format "b = { enter = enter }" }
  local function after(states)
    folder("say.lua", text:format(states))
    reloaded(world, 1)
    run(world, 1)
    return { mover:state "say" }
  end
  mover:send "go"
  run(world, 1)
  lu.assertEquals(after "b = { enter = enter }, c = {}", { { enters = 2 }, "b" })
  lu.assertEquals(after "c = {}", { { enters = 3 }, "a" })
  folder("say.lua", "return { update = function(_, _, _, state) state.plain = true end }")
  reloaded(world, 1)
  run(world, 1)
  lu.assertEquals({ mover:state "say" }, { { enters = 3, plain = true } })
end

return tests
