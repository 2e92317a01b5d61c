-- `lope check` and `lope settings`.

local command = require "command"
local lu = require "luaunit"
local system = require "system"

local function driven_by(update)
  return {
    ["body.lua"] = "behaviours = { 'a.lua' }",
    ["a.lua"] = "return { update = function(mover)\n" .. update .. "\nend }",
    ["scene.lua"] = command.scene "world:add_plane {} world:add_mover { tuning = 'body.lua' }",
  }
end

local tests = {}

function tests.test_a_good_file_of_each_kind_gets_its_line()
  local files = driven_by ""
  files["camera.lua"] = "distance = 6"
  files["module.lua"] = "return { twice = function(x) return 2 * x end }"
  files["floor.obj"] = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
  lu.assertEquals(
    command.among(files, "check body.lua camera.lua a.lua module.lua scene.lua *.obj"),
    {
      status = 0,
      err = "",
      out = "body.lua: ok (tuning)\ncamera.lua: ok (camera)\na.lua: ok (behaviour)\n"
        .. "module.lua: ok (module)\nscene.lua: ok (scene)\nfloor.obj: ok (mesh)\n",
    }
  )
end

function tests.test_every_fault_is_shown_with_its_line()
  local result = command.among({
    ["a.lua"] = "max_speed = 5\nturn_rat = 3",
    ["b.lua"] = "max_speed = 5",
    ["c.lua"] = command.scene "\nworld:add_box { size = 'big' }",
    ["d.obj"] = "v 0 0 0\n\n\nf 1 2 3\n",
  }, "check a.lua b.lua c.lua d.obj e.lua")
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.out, "a.lua: failed\nb.lua: ok (tuning)\nc.lua: failed\n")
  lu.assertStrMatches(
    result.err,
    "a.lua:2: .*turn_rate.*\nc.lua:3: .*\nd.obj:4: .*e.lua.*\nlope: 4 of 5 files failed\n"
  )
end

function tests.test_a_table_is_a_module_only_if_it_is_like_no_tuning()
  local result = command.among({
    ["a.lua"] = "return { walk = 1.5, trot = 3 }",
    ["b.lua"] = "return { { 0, 0, 0 }, { 1, 0, 0 }, radius = 2 }",
    ["c.lua"] = "return { max_speed = 6,5 }",
    ["d.lua"] = "return { max_sped = 6 }",
    ["e.lua"] = "return { base = 'horse' }",
  }, "check *.lua")
  local failures = "c.lua: failed\nd.lua: failed\ne.lua: failed\n"
  lu.assertEquals(result.out, "a.lua: ok (module)\nb.lua: ok (module)\n" .. failures)
  lu.assertStrContains(result.err, "decimal comma")
end

function tests.test_commas_between_settings_and_a_folder_are_named_as_such()
  local result = command.among({ ["a.lua"] = "mass = 6,\nradius = 1" }, "check a.lua .")
  lu.assertStrMatches(result.err, "a.lua:2: [^\n]*comma.*'%.': it is not a plain file.*")
end

function tests.test_a_scene_is_played_to_find_errors_in_callbacks()
  local result = command.among(driven_by "assert(mover.world.time < 3, 'late')", "check scene.lua")
  lu.assertEquals({ result.status, result.out }, { 1, "scene.lua: failed\n" })
  lu.assertStrContains(result.err, "a.lua:2: late")
end

function tests.test_a_tuning_fails_by_an_error_that_no_scene_could_cure()
  for _, update in ipairs {
    "if mover.steering.goal_distance < 1 then mover.steering:limit_sped(1) end",
    "steering:limit_speed(1)",
    "while true do end",
  } do
    local result = command.among(driven_by(update), "check body.lua")
    lu.assertEquals(result.status, 1, update)
    lu.assertStrContains(result.err, "a.lua:2: ")
  end
end

function tests.test_a_tuning_does_not_fail_for_want_of_its_scene()
  for _, update in ipairs {
    "mover:go_to(mover.world:find('player').position)",
    "mover:go_to(mover.world:find 'player')",
    "assert(mover.world:find 'player', 'needs a player')",
  } do
    local result = command.among(driven_by(update), "check body.lua")
    lu.assertEquals(result.status, 0, update)
    lu.assertStrContains(result.out, "check a scene that uses it")
  end
end

function tests.test_the_examples_of_each_kind_are_good()
  local every = "check $(ls */*.lua */*.obj | grep -v make_)"
  local result = command.run(every, system.root .. "/examples")
  lu.assertEquals(result.status, 0, result.err)
end

function tests.test_settings_lists_what_the_manual_lists()
  local page = system.read(system.root .. "/docs/settings.md")
  local parts = { settings = "^(.*)## Camera", ["settings --camera"] = "## Camera(.*)" }
  for words, part in pairs(parts) do
    local out, count = command.run(words).out, 0
    for name, meaning in page:match(part):gmatch "\n| `([%w_]+)` [^\n]*| ([^|\n]*) |" do
      lu.assertStrContains(out:match("\n  " .. name .. " [^\n]*"), meaning)
      count = count + 1
    end
    lu.assertEquals(select(2, out:gsub("\n", "")), count + 1)
  end
end

function tests.test_settings_marks_what_differs_and_lists_the_gaits()
  local horse = [[base = "quadruped"
    max_speed = 7.25
    strafe = true
    gaits = { { "walk", 2 }, { "gallop", 7, 45 } }]]
  local out = command.among({ ["horse.lua"] = horse }, "settings horse.lua").out:gsub(" +", " ")
  lu.assertStrContains(out, "\n* max_speed 7.25 m/s Top speed along the floor. (quadruped: 6)\n")
  lu.assertStrContains(out, "\n* strafe true ")
  lu.assertStrContains(out, "\n length 2.2 m ")
  lu.assertStrContains(out, "\n walk 2 m/s\n gallop 7 m/s, turn_rate 45 degrees/s\n")
  lu.assertNotStrContains(command.run("settings cart").out, "\n*")
end

function tests.test_settings_knows_a_camera_s_file_and_a_bad_one()
  local files = { ["view.lua"] = "distance = 6", ["bad.lua"] = "\nmax_slope = 120" }
  local out = command.among(files, "settings view.lua").out
  lu.assertStrMatches(out, ".*\n%* distance +6 +m [^\n]*%(default: 4%)\n.*")
  local result = command.among(files, "settings bad.lua")
  lu.assertEquals({ result.status, result.out }, { 1, "" })
  lu.assertStrContains(result.err, "bad.lua:2: max_slope")
end

return tests
