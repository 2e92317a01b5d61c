-- `lope run`: its usage, exit status, report and table.

local command = require "command"
local lu = require "luaunit"
local system = require "system"

local FLOOR = "world:add_plane { point = { 0, 0, 0 }, normal = { 0, 1, 0 } }\n"
local WALKER = FLOOR .. 'world:add_mover { name = "walker" }:go_to { 0, 0, -10 }\n'
local ENDLESS = FLOOR
  .. [[world:add_mover { name = "lap" }
    :follow({ { 9, 0, 0 }, { 9, 0, 9 }, { 0, 0, 9 } }, { loop = true })]]

local scene = command.scene

-- A mover called "actor", with one behaviour that has these members.
local function acting(members)
  local text =
    [[world:add_mover { name = "actor", tuning = { behaviours = { { name = "a", %s } } } }]]
  return FLOOR .. text:format(members)
end

local function last(list) return list[#list] end

local tests = {}

function tests.test_help_and_version()
  for _, words in ipairs { "--help", "-h", "run --help" } do
    local result = command.run(words)
    lu.assertEquals(result.status, 0)
    lu.assertStrContains(result.out, "--seconds N")
  end
  lu.assertStrMatches(command.run("--version").out, "lope %d+%.%d+%.%d+\n")
end

function tests.test_each_command_has_its_own_help_and_the_version()
  for _, name in ipairs { "run", "reach", "check", "settings" } do
    local help = command.run(name .. " --help")
    lu.assertStrMatches(help.out, "usage: lope " .. name .. " [^\n]*\n\nlope " .. name .. " .*")
    lu.assertStrContains(help.out, "--root DIR")
    lu.assertEquals(command.run("help " .. name), help)
    lu.assertStrContains(command.run("help").out, help.out:match "\n\n(.-)\n\n")
    lu.assertEquals(command.run(name .. " --version"), command.run "--version")
  end
end

function tests.test_wrong_usage_exits_2_and_says_why()
  for words, reason in pairs {
    [""] = "usage: lope run",
    ["walk"] = "unknown command 'walk'",
    ["raech cart"] = "unknown command 'raech'; did you mean 'reach'?",
    ["help setting"] = "did you mean 'settings'?",
    ["--verison"] = "did you mean '--version'?",
    ["run a.lua -svg b"] = "did you mean '--svg'?",
    ["run a.lua --wacth"] = "did you mean '--watch'?",
    ["run a.lua --fast"] = "unknown option '--fast'\n",
    ["run a.lua --watch=yes"] = "--watch takes no value",
    ["run a.lua --root"] = "--root needs a folder",
    ["check"] = "the files to check are missing",
    ["settings a b"] = "'b' is a second tuning",
    ["reach"] = "the tuning is missing",
    ["reach cart --spacing 9"] = "from 0.16 to 8 for a range of 8 m",
    ["reach cart --compare a.lua --csv a.lua"] = "a.lua is the tuning",
    ["run"] = "the scene is missing",
    ["run a.lua b.lua"] = "'b.lua' is a second scene",
    ["run a.lua --second 1"] = "unknown option '--second'",
    ["run a.lua --sec=1"] = "unknown option '--sec=1'; did you mean '--seconds'?",
    ["run a.lua --wat=1"] = "did you mean '--watch'?",
    ["run a.lua --s"] = "unknown option '--s'",
    ["run --hz 30 -- a.lua --hz"] = "'--hz' is a second scene",
    ["run a.lua --seconds"] = "--seconds needs a number",
    ["run a.lua --svg --csv b"] = "--svg needs a file name",
    ["run a.lua --seconds 1,5"] = "--seconds is '1,5'",
    ["run a.lua --seconds=-1"] = "--seconds is '-1'",
    ["run a.lua --seconds nan"] = "--seconds is 'nan'",
    ["run a.lua --hz 0"] = "from 4 to 10000",
    ["run a.lua --svg b --csv b"] = "both name b",
    ["run a.lua --svg a.lua"] = "a.lua is the scene",
  } do
    local result = command.run(words)
    lu.assertEquals({ result.status, result.out }, { 2, "" }, words)
    lu.assertStrContains(result.err, reason)
  end
end

function tests.test_a_fault_in_the_scene_names_its_file_and_line()
  local result = command.play "world:add_mover { tuning = { turn_rat = 1 } }"
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "scene.lua:2:")
  lu.assertStrContains(result.err, "turn_rate")
  result = command.run "run nowhere.lua"
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.err, "nowhere.lua")
end

function tests.test_a_failed_run_keeps_the_old_outputs()
  for _, body in ipairs { "error 'oh no'", acting "update = function() error 'oh no' end" } do
    local result = command.play(body, "", { csv = "old table", svg = "old picture" })
    lu.assertEquals({ result.status, result.csv, result.svg }, { 1, "old table", "old picture" })
    lu.assertStrContains(result.err, "oh no")
  end
end

function tests.test_an_error_in_start_fails_the_run()
  lu.assertEquals(command.play(acting "start = function() error 'no' end", "--seconds 1").status, 1)
end

function tests.test_an_unwritable_output_fails_and_leaves_nothing_behind()
  local folder <close> = system.folder { ["scene.lua"] = scene(WALKER) }
  for _, path in ipairs { "missing/out.svg", "." } do
    local result = command.run({ "run", "scene.lua", "--csv", "csv", "--svg", path }, folder.path)
    lu.assertEquals(result.status, 1)
    lu.assertStrContains(result.err, "cannot write " .. path)
    lu.assertEquals(system.list(folder.path), { "scene.lua" })
  end
end

function tests.test_an_output_keeps_its_link_and_its_permissions()
  local folder <close> = system.folder { ["scene.lua"] = scene(WALKER), real = "old" }
  system.output("chmod 640 real && ln -s real link", folder.path)
  lu.assertEquals(command.run("run scene.lua --csv link", folder.path).status, 0)
  lu.assertStrContains(system.read(folder.path .. "/real"), "time,mover")
  lu.assertEquals(
    system.output("find . -type l -o -perm 640 | sort", folder.path),
    "./link\n./real"
  )
end

function tests.test_a_table_on_standard_output_is_not_mixed_with_the_report()
  local folder <close> = system.folder { ["scene.lua"] = scene(WALKER) }
  local result = command.run("run --csv - --seconds=0.5 -- scene.lua", folder.path)
  lu.assertEquals(#command.rows(result.out), 30)
  lu.assertStrContains(result.err, "walker: ")
end

function tests.test_the_run_ends_when_the_body_has_arrived_and_stopped()
  local result = command.play(WALKER)
  lu.assertEquals(result.status, 0)
  lu.assertStrMatches(result.out, "walker: arrived after [^\n]*top speed 6.0 m/s[^\n]*\n")
  local row = last(command.rows(result.csv))
  lu.assertAlmostEquals(row.z, -10, 0.25)
  lu.assertEquals({ row.speed, row.order, row.grounded, row.mode }, { 0, "", 1, "walk" })
  lu.assertAlmostEquals(row.time, 10 / 6 + 6 / 30 / 2 + 6 / 40 / 2, 0.2) -- cruise, start and stop
end

function tests.test_the_run_waits_for_a_body_to_land()
  local rows =
    command.rows(command.play(FLOOR .. "world:add_mover { position = { 0, 20, 0 } }").csv)
  lu.assertEquals({ rows[1].mode, rows[1].grounded, last(rows).grounded }, { "fall", 0, 1 })
  lu.assertAlmostEquals(last(rows).time, math.sqrt(2 * 20 / 9.81), 0.1)
end

function tests.test_the_run_waits_for_a_behaviour_that_rests_between_orders()
  local body = FLOOR
    .. [[world:add_mover { tuning = { behaviours = { "patrol" },
      patrol = { points = { { 0, 0, -3 }, { 4, 0, -3 } }, wait = 5, loop = false } } }]]
  local result = command.play(body)
  local rows = command.rows(result.csv)
  lu.assertStrContains(result.out, "2 arrivals")
  lu.assertAlmostEquals(last(rows).x, 4, 0.25)
  -- The rest is in the table, just as in a run that does not look for the end.
  lu.assertEquals(result.csv, command.play(body, "--seconds " .. #rows / 60).csv)
end

function tests.test_a_heading_is_no_goal_to_miss()
  local body = FLOOR .. 'world:add_mover { name = "ewe" }:go_along { 1, 0, 0 }'
  local result = command.play(body, "--hz 10")
  lu.assertEquals(result.status, 0)
  lu.assertStrContains(result.out, "ewe: moving")
end

function tests.test_an_order_under_way_fails_only_at_the_limit()
  local result = command.play(ENDLESS, "--hz 10")
  lu.assertEquals({ result.status, last(command.rows(result.csv)).time }, { 1, 120 })
  lu.assertStrContains(result.out, "lap: still under way")
  result = command.play(ENDLESS, "--seconds 2")
  lu.assertEquals(result.status, 0)
  lu.assertStrContains(result.out, "lap: still under way")
end

function tests.test_a_blocked_mover_fails_the_run_and_is_still_drawn()
  local result =
    command.play(WALKER .. "world:add_box { center = { 0, 0, -10 }, size = { 6, 6, 6 } }")
  lu.assertEquals(result.status, 1)
  lu.assertStrContains(result.out, "walker: blocked after")
  lu.assertEquals(command.count(result.svg, "@*='#blocked'"), 1)
end

function tests.test_a_row_for_each_mover_and_tick()
  local result =
    command.play(WALKER .. "world:add_mover { position = { 5, 0, 0 } }", "--seconds 0.06 --hz 30")
  local seen = {}
  for index, row in ipairs(command.rows(result.csv)) do
    seen[index] = ("%.3f %s %d"):format(row.time, row.mover, row.id)
  end
  lu.assertEquals(
    table.concat(seen, ", "),
    "0.033 walker 1, 0.033 mover 2 2, 0.067 walker 1, 0.067 mover 2 2"
  )
end

function tests.test_left_is_positive_and_backing_is_negative()
  local rows = command.rows(command.play(FLOOR .. "world:add_mover():face { -1, 0, 0 }").csv)
  lu.assertTrue(rows[2].yaw_rate > 0)
  lu.assertAlmostEquals(last(rows).heading, 90, 1)
  local backing = acting("update = function(m) m:back { 0, 0, 1 } end")
  backing = backing:gsub("behaviours", "base = 'quadruped', behaviours")
  lu.assertAlmostEquals(
    last(command.rows(command.play(backing, "--seconds 1").csv)).speed,
    -1.5,
    0.01
  )
end

function tests.test_movers_come_and_go()
  local result = command.play(
    acting [[update = function(mover)
      if mover.world.time < 0.95 then return end
      mover.world:add_mover { name = "heir", position = { 5, 0, 0 } }:go_to { 9, 0, 0 }
      mover:remove()
    end]],
    "--hz 10"
  )
  lu.assertEquals(result.status, 0)
  lu.assertStrMatches(result.out, "actor: removed after 1.%d0 s[^\n]*\nheir: arrived[^\n]*\n")
  local actor, heir = command.rows(result.csv, "actor"), command.rows(result.csv, "heir")
  lu.assertAlmostEquals(heir[1].time - last(actor).time, 0.1, 1e-6)
end

function tests.test_names_stay_text()
  for name, cell in pairs {
    ['a "b", c'] = 'a "b", c',
    ["=1+1"] = "'=1+1",
    [" @SUM(A1)"] = "' @SUM(A1)",
    ["a;=1+1;b"] = "a;'=1+1;b", -- where the comma is the decimal mark, cells end at semicolons
    ["two\nlines"] = "two lines",
    ["<b>&amp;]]>"] = "<b>&amp;]]>",
    ["Émile 馬 🐎"] = "Émile 馬 🐎",
    ["\27[2J\xff\xc0\x80\xe2\x82"] = "\u{fffd}[2J" .. ("\u{fffd}"):rep(5),
  } do
    local escaped = name:gsub(".", function(byte) return ("\\%03d"):format(byte:byte()) end)
    local result = command.play(FLOOR .. ("world:add_mover { name = '%s' }"):format(escaped))
    local shown = cell:gsub("'", "")
    lu.assertEquals(command.rows(result.csv)[1].mover, cell)
    lu.assertEquals(command.query(result.svg, "string(//*[@class='name middle'])"), shown)
    lu.assertStrContains(result.out, shown .. ": at rest")
  end
end

local POOL = "world:add_volume { center = { 0, -5, 0 }, size = { 40, 10, 40 }, water = true%s }\n"

local function ends_between(body, earliest, latest)
  local result = command.play(body)
  local row = last(command.rows(result.csv))
  lu.assertTrue(row.time >= earliest and row.time <= latest, ("it ended at %g s"):format(row.time))
  return result, row
end

function tests.test_the_run_ends_though_a_swimmer_bobs_for_ever()
  local body = POOL:format ""
    .. "world:add_mover { position = { 0, -1, 0 }, tuning = { drag = 0 } }"
  local result = ends_between(body, 1, 15)
  lu.assertEquals(result.status, 0)
  lu.assertStrContains(result.out, "mover 1: in mode swim")
end

function tests.test_the_run_follows_a_swimmer_downstream_to_the_bank()
  local bank = "world:add_box { center = { 16, 0, 0 }, size = { 2, 20, 40 } }\n"
  local body = POOL:format ", flow = { 1, 0, 0 }"
    .. bank
    .. "world:add_mover { position = { 0, -1.4, 0 } }"
  local _, row = ends_between(body, 14, 27)
  lu.assertAlmostEquals(row.x, 15 - 0.35, 0.03)
end

function tests.test_the_run_ends_once_a_platform_only_repeats_itself()
  local _, row = ends_between(
    [[local lift = world:add_box { center = { 0, -1, 0 }, size = { 4, 2, 4 }, dynamic = true }
    world:on_tick(function() lift:move_to { math.sin(world.time * math.pi / 2), -1, 0 } end)
    world:add_mover()]],
    12.5, -- it has been everywhere after 3 s
    13
  )
  lu.assertEquals(row.grounded, 1)
end

function tests.test_weight_on_a_dynamic_solid_does_not_prolong_the_run()
  ends_between("world:add_plane { dynamic = true } world:add_mover()", 0, 0.1)
end

function tests.test_the_run_does_not_wait_for_a_body_that_nothing_moves()
  for _, mode in ipairs { "none", "external" } do
    local body = FLOOR .. ("local m = world:add_mover() m:set_mode %q\n"):format(mode)
    local result = ends_between(body, 0, 0.1)
    lu.assertEquals(result.status, 0)
    lu.assertStrContains(result.out, "in mode " .. mode)
    lu.assertEquals(ends_between(body .. "m:go_to { 9, 0, 0 }", 0, 15).status, 1)
  end
end

function tests.test_the_table_has_what_an_animator_needs()
  local body = FLOOR
    .. [[world:add_mover { tuning = { base = "quadruped", stride_length = 2,
      gaits = { { "a, \"b\"", 6 } } }, velocity = { 0, 0, -6 } }:go_to { -99, 0, 0 }]]
  local csv = command.play(body, "--seconds 0.75").csv
  local row = last(command.rows(csv))
  lu.assertStrContains(csv, ",id,bend,lean,pitch,gait,stride_phase,")
  lu.assertTrue(row.bend > 5 and row.lean > 5)
  lu.assertEquals({ row.pitch, row.gait }, { 0, 'a, "b"' })
  local distance = 0
  for _, each in ipairs(command.rows(csv)) do
    distance = distance + each.speed / 60
  end
  lu.assertAlmostEquals(row.stride_phase, distance / 2 % 1, 0.01)
end

local PLANET = "world:add_sphere { radius = 10 } world:add_gravity { kind = 'sphere' }\n"

function tests.test_on_a_great_circle_the_heading_holds_while_up_and_forward_turn()
  local csv = command.play(PLANET .. [[world:add_mover { position = { 0, 10, 0 },
    facing = { 1, 0, -1 } }:go_to { 5, -math.sqrt(50), -5 }]]).csv
  lu.assertStrContains(csv, ",stride_phase,up_x,up_y,up_z,forward_x,forward_y,forward_z,")
  local rows = command.rows(csv)
  for _, row in ipairs(rows) do
    lu.assertAlmostEquals(
      { row.up_x, row.up_y, row.up_z },
      { row.x / 10, row.y / 10, row.z / 10 },
      0.02
    )
    lu.assertAlmostEquals(row.heading, -45, 0.1)
  end
  local ending = last(rows)
  lu.assertAlmostEquals(
    { ending.forward_x, ending.forward_y, ending.forward_z },
    { -0.5, -math.sqrt(0.5), 0.5 },
    0.03
  )
  lu.assertAlmostEquals(rows[#rows // 2].speed, 6, 0.01)
end

function tests.test_on_a_planet_the_heading_adds_up_the_yaw_rate()
  local rows = command.rows(command.play(PLANET .. [[world:add_mover { tuning = "quadruped",
    position = { 0, 10, 0 } }:follow { { 0, 0, -10 }, { -10, 0, 0 } }]]).csv)
  local turned = 0
  for _, row in ipairs(rows) do
    turned = turned + row.yaw_rate / 60
  end
  lu.assertAlmostEquals(math.abs(turned), 90, 15) -- the corner of an octant, a little cut
  lu.assertAlmostEquals(last(rows).heading, turned, 1)
end

function tests.test_the_name_of_a_mode_stays_text()
  local result = command.play(
    acting [[modes = { ["=<a>,\n"] = function() end },
    start = function(mover) mover:set_mode "=<a>,\n" end]],
    "--seconds 1"
  )
  lu.assertEquals(last(command.rows(result.csv)).mode, "'=<a>, ")
  lu.assertEquals(command.query(result.svg, "string(//*[@class='spell'][last()]/*[2])"), "=<a>, ")
end

function tests.test_what_a_script_prints_stays_out_of_a_table_on_standard_output()
  local files = { ["scene.lua"] = scene(WALKER .. "print 'hello'") }
  local result = command.among(files, "run scene.lua --csv - --seconds 0.5")
  lu.assertEquals(#command.rows(result.out), 30)
  lu.assertStrContains(result.err, "hello\n")
end

function tests.test_every_command_needs_a_root_for_files_that_lie_elsewhere()
  local far <close> = system.folder { ["far.lua"] = "max_speed = 5" }
  local other <close> = system.folder()
  local files = {
    ["near.lua"] = ("base = %q"):format(far.path .. "/far.lua"),
    ["scene.lua"] = scene(FLOOR .. "world:add_mover { tuning = 'near.lua' }"),
  }
  local roots = (" --root %s --root %s"):format(far.path, other.path)
  for _, words in ipairs {
    "run scene.lua",
    "reach near.lua --spacing 8",
    "check near.lua",
    "settings near.lua",
  } do
    local refused = command.among(files, words)
    lu.assertEquals(refused.status, 1, words)
    lu.assertStrContains(refused.err, "--root")
    lu.assertEquals(command.among(files, words .. roots).status, 0, words)
  end
end

function tests.test_the_budgets_can_be_set()
  local busy = acting "update = function() for _ = 1, 20000 do end end"
  lu.assertEquals(command.play(busy, "--seconds 0.1").status, 0)
  lu.assertEquals(command.play(busy, "--seconds 0.1 --budget 5000").status, 1)
  local greedy = "local t = {} for i = 1, 8 do t[i] = ('x'):rep(2 ^ 20) end"
  lu.assertEquals(command.play(greedy, "--seconds 0").status, 0)
  lu.assertStrContains(command.play(greedy, "--seconds 0 --memory 4").err, "memory")
end

function tests.test_progress_shows_only_on_a_terminal_and_is_wiped()
  lu.skipIf(system.run("script --version").status ~= 0, "needs script, of util-linux")
  local folder <close> = system.folder {
    ["scene.lua"] = scene(WALKER),
    ["routes.lua"] = scene(WALKER .. " world:build_navigation { range = 40 }"),
  }
  for words, label in pairs {
    ["run routes.lua --seconds 0"] = "building a surface",
    ["run scene.lua --seconds 9"] = "playing",
    ["reach cart --spacing 4"] = "reaching",
    ["check scene.lua scene.lua"] = "checking",
  } do
    local function on_terminal(kind)
      local line = ("TERM=%s %s %s"):format(kind, system.quote(command.path), words)
      local out = system.run("script -qec " .. system.quote(line) .. " log </dev/null", folder.path)
      return (out.out:gsub("\r\n", "\n"))
    end
    local plain, shown = command.run(words, folder.path), on_terminal "xterm"
    lu.assertEquals(plain.err, "")
    lu.assertStrContains(shown, "\r" .. label .. " [")
    lu.assertEquals(shown:gsub("\r[^\n]*\r\27%[K", ""), plain.out)
    lu.assertEquals(on_terminal "dumb", plain.out)
  end
end

return tests
