-- `lope run --record` and `lope replay`. Recordings are also made here, by docs/formats.md alone.

local lu = require "luaunit"
local lope = require "lope"
local archive = require "archive"
local command = require "command"
local files = require "files"
local system = require "system"

local function project(update)
  return files.folder {
    ["scene.lua"] = command.scene [[
      world:add_plane()
      world:add_mover { name = "ann", tuning = { behaviours = { "wander" } } }
      world:add_mover { name = "bob", tuning = "ai/bob.lua", position = { 50, 0, 0 } }]],
    ["ai/bob.lua"] = "behaviours = { 'mind.lua' } -- it's his",
    ["ai/mind.lua"] = "return { update = function(m, _, _, s) require 'deep.part'(m, s) end }",
    ["ai/deep/part.lua"] = ("return function(mover, state)\n%s\nend"):format(update or ""),
  }
end

local function lope_in(folder, words, status)
  local result = command.run(words, folder "")
  lu.assertEquals(result.status, status or 0, result.out .. result.err)
  return result
end

local RECORD = "run scene.lua --seconds 1 --record a.rec"

local function at_tick(tick, action)
  return ("if mover.world:stats().ticks == %d then %s end"):format(tick - 1, action)
end

local tests = {}

function tests.test_a_replay_gives_the_same_lines_table_and_picture()
  local folder <close> = files.folder()
  system.output({ "cp", "-r", system.root .. "/examples/meadow", "." }, folder "")
  local run = lope_in(folder, "run meadow/meadow.lua --hz 30 --record a.rec --csv a --svg a.svg")
  local replay = lope_in(folder, "replay a.rec --csv b --svg b.svg")
  lu.assertStrMatches(replay.out:sub(#run.out + 1), "the same as recorded on all %d+ ticks .*")
  lu.assertEquals(replay.out:sub(1, #run.out), run.out)
  lu.assertEquals(system.read(folder "b"), system.read(folder "a"))
  lu.assertEquals(system.read(folder "b.svg"), system.read(folder "a.svg"))
end

function tests.test_the_seed_is_kept_and_a_tick_of_two_movers_takes_21_bytes()
  local folder <close> = project()
  local plain = lope_in(folder, RECORD).out
  local seeded = lope_in(folder, "run scene.lua --seconds 2 --seed 7 --record b.rec").out
  lu.assertEquals(#system.read(folder "b.rec") - #system.read(folder "a.rec"), 60 * 21)
  lu.assertNotEquals(lope_in(folder, RECORD .. " --seed 7").out, plain)
  lu.assertStrContains(lope_in(folder, "replay b.rec").out, seeded .. "the same")
  lu.assertStrContains(lope_in(folder, RECORD .. " --seed 1.5", 2).err, "a whole number")
end

function tests.test_it_names_the_first_tick_the_mover_and_the_file_that_differ()
  for action, verdict in pairs {
    ["mover:jump()"] = "first differs at tick 30 (0.50 s): bob\n",
    ["state.seen = true"] = "first differs at tick 30 (0.50 s): bob\n",
    ["mover:jump() mover.world:find('ann'):jump()"] = "(0.50 s): ann, and 1 more\n",
    ["mover:remove()"] = "(0.50 s): the number of movers, which is 1 and was 2\n",
    ["mover.world:add_sphere { center = { 0, 90, 0 }, radius = 1 }"] = "(0.50 s): the world, apart",
    ["state.f = print"] = "(0.50 s): cannot save the behaviour 'mind'",
  } do
    local folder <close> = project(at_tick(30, ""))
    lope_in(folder, RECORD)
    local edited <close> = project(at_tick(30, action))
    folder("ai/deep/part.lua", system.read(edited "ai/deep/part.lua"))
    local result = lope_in(folder, "replay a.rec --csv csv", 1)
    lu.assertStrMatches(result.out, "note: ai/deep/part.lua has changed[^\n]*\nann: .*")
    lu.assertStrContains(result.out, verdict)
    lu.assertEquals(#command.rows(system.read(folder "csv"), "ann"), 60)
  end
end

function tests.test_an_edit_that_changes_nothing_is_only_noted_and_line_ends_are_no_edit()
  local folder <close> = project()
  lope_in(folder, RECORD)
  folder("scene.lua", (system.read(folder "scene.lua"):gsub("\n", "\r\n")))
  folder("ai/bob.lua", "behaviours = { 'mind.lua' }")
  local out = lope_in(folder, "replay a.rec").out
  lu.assertStrMatches(out, "note: ai/bob.lua has changed[^\n]*\nann: .*the same as recorded.*")
end

function tests.test_a_recording_moves_with_its_project()
  local folder <close> = files.folder { ["old/bugs/note"] = "" }
  local game <close> = project()
  system.output({ "cp", "-r", game "", "old/game" }, folder "")
  lope_in(folder, { "run", folder "old/game/scene.lua", "--seconds=1", "--record=old/bugs/a.rec" })
  system.output("mv old new && ln -s new/bugs/a.rec link && cp link a.rec", folder "")
  lope_in(folder, "replay new/bugs/a.rec")
  lope_in(folder, "replay link")
  files.contains(lope_in(folder, "replay a.rec", 1).err, "../game/scene.lua", "--scene")
  lu.assertNotStrContains(lope_in(folder, "replay a.rec --scene new/game/scene.lua").out, "note")
end

function tests.test_a_run_that_fails_is_recorded_and_its_error_comes_again()
  local folder <close> = project(at_tick(30, "error 'oops'"))
  lu.assertStrContains(lope_in(folder, RECORD .. " --csv csv", 1).err, "only the recording")
  local result = lope_in(folder, "replay a.rec --csv csv")
  lu.assertStrContains(result.err, "part.lua:2: oops")
  lu.assertEquals(#command.rows(system.read(folder "csv")), 120)
end

-- Records a long run, and ends it once each of the `waits`, a shell command, has succeeded.
local function interrupt(folder, options, waits, signal)
  local line = ("%s run scene.lua --seconds 86400 --record a.rec %s >log 2>&1 & "):format(
    system.quote(command.path),
    options
  )
  for _, wait in ipairs(waits) do
    line = line .. ("until %s || ! kill -0 $!; do sleep 0.01; done; "):format(wait)
  end
  system.output(
    ("{ %s kill -%s $!; wait $!%s; }"):format(line, signal or "TERM", signal and " || true" or ""),
    folder ""
  )
end

function tests.test_a_reload_under_watch_is_given_as_the_cause()
  local folder <close> = project "print(mover:get 'mass')"
  interrupt(folder, "--watch", {
    "grep -qs ^70 log && echo '\nmass = 80' >>ai/bob.lua",
    "grep -qs ^80 log",
  })
  local ticks = select(2, system.read(folder "log"):gsub("\n70", ""))
  folder("ai/bob.lua", "behaviours = { 'mind.lua' }")
  files.contains(
    lope_in(folder, "replay a.rec", 1).out,
    ("first differs at tick %d "):format(ticks + 1),
    ("reloaded before tick %d "):format(ticks + 1)
  )
end

function tests.test_ctrl_c_keeps_what_has_been_played()
  local folder <close> = project(at_tick(30, "print 'under way'"))
  interrupt(folder, "--hz 10000", { "grep -qs 'under way' log" })
  lu.assertTrue(tonumber(lope_in(folder, "replay a.rec").out:match "on all (%d+) ticks") >= 30)
end

local HANG = at_tick(100, "print 'hung' while true do end")

function tests.test_a_run_that_hangs_and_dies_leaves_every_tick_before_that()
  for _, signal in ipairs { "KILL", "USR1" } do
    local folder <close> = project(HANG)
    lope_in(folder, RECORD)
    interrupt(folder, "--budget 0", { "grep -qs hung log" }, signal)
    local out = lope_in(folder, "replay a.rec").out
    files.contains(out, "the same as recorded on all 99 ticks", "cut short after tick 99 ")
  end
end

function tests.test_a_file_of_another_kind_stays_until_the_run_is_over()
  local folder <close> = project(HANG)
  folder("a.rec", "notes")
  interrupt(folder, "--budget 0", { "grep -qs hung log" }, "KILL")
  lu.assertEquals(system.read(folder "a.rec"), "notes")
  files.contains(lope_in(folder, "replay a.rec").out, "a.rec.part", "all 99 ticks", "cut short")
  lope_in(folder, RECORD)
  lu.assertStrMatches(lope_in(folder, "replay a.rec").out, "ann: .* all 60 ticks %(1.00 s%)\n")
  lu.assertEquals(system.list(folder ""), { "a.rec", "ai", "log", "scene.lua" })
end

function tests.test_another_file_with_the_name_of_the_part_stays_too()
  local folder <close> = project(HANG)
  folder("a.rec", "notes")
  folder("a.rec.part", "a download")
  lope_in(folder, RECORD)
  folder("a.rec", "notes")
  interrupt(folder, "--budget 0", { "grep -qs hung log" }, "KILL")
  files.contains(lope_in(folder, "replay a.rec").out, "a.rec.2.part", "all 99 ticks")
  lu.assertEquals(system.read(folder "a.rec.part"), "a download")
end

function tests.test_a_recording_may_go_down_a_pipe()
  local folder <close> = project()
  lope_in(folder, "run scene.lua --seconds 1 --record - | cat >a.rec")
  lu.assertStrMatches(lope_in(folder, "replay a.rec").out, "ann: .* all 60 ticks %(1.00 s%)\n")
  lu.assertStrContains(lope_in(folder, "run scene.lua --record /dev/full", 1).err, "cannot write")
end

-- Three ticks of two movers, and where each ends in the file.
local function three_ticks(folder)
  lope_in(folder, "run scene.lua --seconds 0.05 --record a.rec")
  local bytes = system.read(folder "a.rec")
  return bytes, { #bytes - 10 - 42, #bytes - 10 - 21, #bytes - 10 }
end

function tests.test_a_file_that_ends_at_any_byte_plays_its_whole_ticks()
  local folder <close> = project()
  local bytes, ends = three_ticks(folder)
  local head = 12 + 10 + ("<I3"):unpack(bytes, 14)
  for size = 0, #bytes - 1 do
    folder("a.rec", bytes:sub(1, size))
    local result, ticks = lope_in(folder, "replay a.rec", size < head and 1 or 0), 0
    for tick, place in ipairs(ends) do
      if size >= place then ticks = tick end
    end
    local expected = size < head and "cut short" or ("cut short after tick %d "):format(ticks)
    lu.assertStrContains(result.out .. result.err, expected)
  end
  folder("a.rec", bytes:sub(1, ends[2] + 9) .. ("\0"):rep(4096))
  lu.assertStrContains(lope_in(folder, "replay a.rec").out, "cut short after tick 2 ")
end

function tests.test_damage_is_never_taken_for_a_cut()
  local folder <close> = project()
  local bytes, ends = three_ticks(folder)
  local damaged = { bytes:sub(1, ends[1]) .. bytes:sub(ends[2] + 1) }
  for at = 13, #bytes do
    local byte = string.char(bytes:byte(at) ~ 1 << at % 8)
    damaged[#damaged + 1] = bytes:sub(1, at - 1) .. byte .. bytes:sub(at + 1)
  end
  for _, each in ipairs(damaged) do
    folder("a.rec", each)
    lu.assertStrMatches(lope_in(folder, "replay a.rec", 1).err, ".*is damaged: .* byte %d+ .*")
  end
end

function tests.test_state_that_cannot_be_saved_is_never_called_the_same()
  local folder <close> = project(at_tick(51, "state.f = print"))
  files.contains(lope_in(folder, RECORD, 1).err, "no hashes for tick 51", "state.f")
  lu.assertStrContains(lope_in(folder, "replay a.rec", 1).out, "10 of 60 ticks")
end

function tests.test_a_failure_leaves_the_old_files()
  local folder <close> = project()
  lope_in(folder, RECORD)
  local old = system.read(folder "a.rec")
  folder("bad.lua", "return 1")
  lope_in(folder, "run bad.lua --record a.rec", 1)
  lope_in(folder, "run --record ai/bob.lua scene.lua", 2)
  lope_in(folder, RECORD .. " --csv a.rec", 2)
  lope_in(folder, "replay a.rec --svg a.rec", 2)
  lope_in(folder, "replay a.rec --csv scene.lua", 2)
  lope_in(folder, "run scene.lua --record nowhere/a.rec", 1)
  lu.assertEquals(system.read(folder "a.rec"), old)
  lu.assertNotStrContains(lope_in(folder, "replay a.rec").out, "note")
end

-- By the manual

local function varint(number)
  if math.ult(number, 128) then return string.char(number) end
  return string.char(number & 127 | 128) .. varint(number >> 7)
end

local function text(value) return varint(#value) .. value end

local function forge(parts)
  return archive.seal(
    ("<c8 I4 I8 d B"):pack("LOPERCRD", parts.version or 1, 0, parts.hz or 60, parts.flag or 0)
      .. text(parts.release or lope.version)
      .. text(parts.scene or "scene.lua")
      .. "\0"
      .. varint(parts.rewound or 0)
      .. (parts.files or "\1" .. text "scene.lua" .. "crc.")
      .. (parts.entries or "")
  )
end

local STEP, NO_MOVERS = "\1", "\0hash\0"

local function move(place, x) return "\3" .. varint(place) .. ("<ddd"):pack(x, 0, 0) end

function tests.test_calls_reach_the_mover_at_their_place_and_another_release_is_noted()
  local folder <close> = project()
  local half = "\2" .. varint(512)
  local tick = move(2, 1) .. move(3, 1) .. move(-1, 1) .. half .. half
  folder("a.rec", forge { release = "0.0.1\27[2J", entries = tick:rep(60) })
  local out = lope_in(folder, "replay a.rec --csv csv", 0).out
  files.contains(out, "recorded by Lope 0.0.1\u{fffd}[2J, and this is " .. lope.version)
  local rows = command.rows(system.read(folder "csv"), "bob")
  -- It takes 0.2 s to reach 6 m/s.
  lu.assertEquals(#rows, 60)
  lu.assertAlmostEquals(rows[60].x, 50 + 6 * (1 - 0.2 / 2), 0.06)
end

function tests.test_a_difference_after_a_rewind_points_to_hidden_state()
  local scene = command.scene ""
  local folder <close> = files.folder { ["scene.lua"] = scene }
  local list = "\1" .. text "scene.lua" .. archive.seal(scene):sub(-4)
  for rewound, hinted in pairs { [2] = true, [3] = false } do
    folder("a.rec", forge { files = list, rewound = rewound, entries = STEP:rep(2) .. NO_MOVERS })
    local out = lope_in(folder, "replay a.rec", 1).out
    lu.assertStrMatches(out, "first differs at tick 2 .*")
    lu.assertEquals(out:find "'lope check'" ~= nil, hinted)
  end
end

function tests.test_a_recording_that_breaks_a_rule_is_refused_before_its_scene_runs()
  local folder <close> = files.folder { ["scene.lua"] = "print 'ran'" }
  local good = forge { entries = STEP }
  for _, case in ipairs {
    { "", "not a saved recording" },
    { "return function() end -- a scene", "not a saved recording" },
    { good:sub(1, -2), "checksum" },
    { good:gsub("scene", "scone"), "checksum" },
    { archive.seal "LOPERCRD\1\0\0\0", "ends too soon" },
    { forge { version = 3 }, "has format 3, but this Lope reads up to 2" },
    { forge { hz = 0 / 0 }, "tick rate" },
    { forge { hz = 1e9 }, "tick rate" },
    { forge { flag = 2 }, "flag" },
    { forge { scene = "" }, "a name is" },
    { forge { scene = "scene.lua\0" }, "a name is" },
    { forge { scene = ("a"):rep(4097) }, "a name is" },
    { forge { files = "\0" }, "no files" },
    { forge { files = varint(1001) .. (text "a" .. "crc."):rep(1001) }, "too many" },
    { forge { files = varint(1 << 62) }, "ends too soon" },
    { forge { scene = ("a"):rep(1 << 24) }, "head is too long" },
    { forge { files = "\2" .. text "scene.lua" .. "crc." }, "ends too soon" },
    { forge { entries = "\16" }, "no known kind" },
    { forge { entries = "\2" .. varint(1025) }, "longer than a tick" },
    { forge { entries = "\2" .. ("\255"):rep(11) }, "ends too soon" },
    { forge { entries = move(1, 1 / 0) }, "not finite" },
    { forge { entries = move(1, 1):sub(1, -2) }, "ends too soon" },
    { forge { entries = "\10\1" .. text(("a"):rep(64)) .. ("<d"):pack(1) }, "a name is" },
    { forge { entries = "\0hash" .. varint(1 << 60) }, "ends too soon" },
    { forge { entries = NO_MOVERS .. NO_MOVERS }, "follow no tick" },
  } do
    folder("a.rec", case[1])
    local err = lope_in(folder, "replay a.rec", 1).err
    lu.assertStrMatches(err, "lope: cannot replay a.rec: [^\n]*" .. case[#case] .. "[^\n]*\n")
  end
  system.output("mkfifo pipe && truncate -s 257M large", folder "")
  lu.assertStrContains(lope_in(folder, "replay pipe", 1).err, "not a plain file")
  lu.assertStrContains(lope_in(folder, "replay large", 1).err, "too large")
  folder("a.rec", forge { scene = "pipe" })
  lu.assertStrContains(lope_in(folder, "replay a.rec", 1).err, "not a plain file")
end

-- Format 2, from a list of each block's kind and contents.
local function forge_blocks(blocks)
  local function crc(bytes) return (("<I4"):unpack(archive.seal(bytes), #bytes + 1)) end
  local bytes, chain = "LOPERCRD\2\0\0\0", 0
  for _, block in ipairs(blocks) do
    local header = ("<B I3"):pack(block[1], #block[2])
    local whole = header .. ("<I2"):pack(crc(header) & 0xffff) .. block[2]
    chain = crc(whole) ~ (block[1] == 1 and 0 or chain)
    bytes = bytes .. whole .. ("<I4"):pack(chain)
  end
  return bytes
end

local EMPTY_SCENE, END = command.scene "", { 5, "" }

local function head(release, build)
  local list = "\1" .. text "scene.lua" .. archive.seal(EMPTY_SCENE):sub(-4)
  local setup = ("<I8 d B"):pack(0, 60, 0)
  return {
    1,
    setup .. text(release or lope.version) .. text "scene.lua" .. text(build or "1") .. list,
  }
end

function tests.test_a_rewind_takes_entries_back_and_a_second_head_starts_anew()
  local folder <close> = files.folder { ["scene.lua"] = EMPTY_SCENE }
  local five = { 2, STEP:rep(5) }
  folder("a.rec", forge_blocks { head(), five, END, head(), five, { 4, "\2\3" }, five, END })
  lu.assertStrMatches(lope_in(folder, "replay a.rec", 0).out, "all 7 ticks were played.*")
  for fault, blocks in pairs {
    ["no head"] = { head(), END, five },
    ["no known kind"] = { head(), { 6, "" } },
    ["goes forward"] = { head(), five, { 4, "\6\1" } },
    ["past its end"] = { head(), { 5, "x" } },
    ["ends too soon"] = { head(), { 2, "\3\1" } },
  } do
    folder("a.rec", forge_blocks(blocks))
    files.contains(lope_in(folder, "replay a.rec", 1).err, "damaged", fault)
  end
end

-- The entry that this build records before the first tick of a scene with no movers.
local function first_hashes(scene)
  local world <close> = lope.world()
  world:run_scene(scene)
  return ("<B I4 B"):pack(0, world:hash() >> 32, 0)
end

function tests.test_a_difference_is_put_down_to_lope_only_if_lope_has_changed()
  local folder <close> = files.folder { ["scene.lua"] = EMPTY_SCENE }
  lope_in(folder, RECORD, 0)
  local own = system.read(folder "a.rec"):match "scene%.lua.(%d+)\1"
  local function verdict(release, build)
    local rewound, entries = { 4, "\0\1" }, first_hashes(folder "scene.lua") .. STEP .. NO_MOVERS
    folder("a.rec", forge_blocks { head(release, build), rewound, { 2, entries }, END })
    return lope_in(folder, "replay a.rec", 1).out
  end
  lu.assertNotStrContains(files.contains(verdict(nil, own), "'lope check'"), "Lope itself")
  for _, out in ipairs {
    files.contains(verdict("0.1.9", own), "was Lope 0.1.9, and this is " .. lope.version),
    files.contains(verdict(nil, "7"), "was build 7 of Lope " .. lope.version, "build " .. own),
  } do
    files.contains(out, "Lope itself", "are unchanged")
    lu.assertNotStrContains(out, "'lope check'")
  end
  folder("scene.lua", EMPTY_SCENE .. "-- edited")
  files.contains(verdict("0.1.9"), "scene.lua has changed", "Lope itself", "or the edits")
end

function tests.test_a_recording_of_0_1_0_that_differs_names_both_versions()
  local folder <close> = files.folder { ["scene.lua"] = EMPTY_SCENE }
  local list = "\1" .. text "scene.lua" .. archive.seal(EMPTY_SCENE):sub(-4)
  local entries = first_hashes(folder "scene.lua") .. STEP .. NO_MOVERS
  folder("a.rec", forge { release = "0.1.0", files = list, entries = entries })
  local out = lope_in(folder, "replay a.rec", 1).out
  files.contains(out, "Lope itself", "was Lope 0.1.0, and this is " .. lope.version)
  lu.assertNotStrContains(out, "has changed")
end

function tests.test_hashes_of_another_build_that_never_match_are_no_difference()
  local folder <close> = files.folder { ["scene.lua"] = EMPTY_SCENE }
  folder("a.rec", forge_blocks { head "0.1.0", { 2, NO_MOVERS .. STEP .. NO_MOVERS }, END })
  local out = lope_in(folder, "replay a.rec", 0).out
  files.contains(
    out,
    "all 1 ticks were played",
    "is not known",
    "only within one build",
    "was Lope 0.1.0"
  )
  lu.assertNotStrContains(out, "differ")
end

function tests.test_a_recording_of_format_1_with_more_entries_than_a_block_holds_plays_whole()
  local folder <close> = files.folder { ["scene.lua"] = EMPTY_SCENE }
  local calls = move(1, 1):rep((1 << 24) // #move(1, 1) + 1)
  folder("a.rec", forge { release = "0.1.0", entries = STEP .. calls .. STEP .. STEP })
  files.contains(lope_in(folder, "replay a.rec", 0).out, "all 3 ticks were played")
end

-- In lope-play, ann was walked to the left (-x); that was rewound, and she was walked forward (-z).
function tests.test_the_kept_recording_of_format_2_opens_and_plays()
  local kept = system.root .. "/tests/kept/format-2.recording"
  local result = command.among({}, { "replay", kept, "--csv", "csv" })
  lu.assertNotStrContains(result.out, "cut short")
  local ann = table.remove(command.rows(result.csv, "ann"))
  lu.assertTrue(ann.z < -1 and math.abs(ann.x) < 0.01)
end

local KEPT = system.root .. "/tests/kept/format-1.recording"

-- Its hashes hold for one release only, so this looks at where its inputs lead. In lope-play, ann
-- was walked forward (-z) and to the right (+x), and jumped; then bob was sent off by a click.
function tests.test_the_kept_recording_of_format_1_opens_and_plays()
  local result = command.among({}, { "replay", KEPT, "--csv", "csv" })
  lu.assertStrMatches(result.out, ".*\nbob: arrived.*")
  lu.assertStrMatches(result.out, ".*ann: [^\n]*, 1 jump;.*")
  local ann = table.remove(command.rows(result.csv, "ann"))
  lu.assertTrue(ann.z < -1 and ann.x > 1)
end

function tests.test_no_change_of_a_byte_with_a_right_checksum_crashes_it()
  local folder <close> = files.folder()
  local bytes = system.read(KEPT):sub(1, -5)
  local scene = system.quote(system.root .. "/tests/kept/format-1.lua")
  local refused = 0
  math.randomseed(1)
  for _ = 1, tonumber(os.getenv "LOPE_TEST_ROOMS") or 40 do
    local at = math.random(13, math.random(13, #bytes))
    local byte = string.char(bytes:byte(at) ~ 1 << math.random(0, 7))
    folder("a.rec", archive.seal(bytes:sub(1, at - 1) .. byte .. bytes:sub(at + 1)))
    local result = command.run("replay a.rec --svg svg --scene " .. scene, folder "")
    lu.assertTrue(result.status <= 1, ("byte %d: %s"):format(at, result.err))
    refused = refused + (result.err:find "damaged" and 1 or 0)
  end
  lu.assertTrue(refused > 0)
end

return tests
