-- `--watch`: the command runs in the background, while the test saves files as a designer would.

local command = require "command"
local lu = require "luaunit"
local system = require "system"

local PATIENCE = 1200 -- looks at the log, 50 ms apart: only a failure waits so long
local WAITING = "waiting for a save"

local Watcher = {}
Watcher.__index = Watcher

local function watch(words, files)
  local folder = system.folder(files)
  local line = ": >log; (%s %s --watch >>log 2>&1 & echo $! >pid; wait $!; echo status $? >>log)"
  system.output(line:format(system.quote(command.path), words) .. " >/dev/null 2>&1 &", folder.path)
  return setmetatable({ folder = folder, seen = 0 }, Watcher)
end

function Watcher:read(name) return system.read(self.folder.path .. "/" .. name) end

function Watcher:save(name, text)
  local path = self.folder.path .. "/" .. name
  assert(os.rename(system.write(path .. "~", text), path))
end

-- Waits for a text to be printed, and returns what came since the last one.
function Watcher:expect(text)
  for _ = 1, PATIENCE do
    os.execute "sleep 0.05"
    local log, from = self:read "log", self.seen + 1
    local _, last = log:find(text, from, true)
    if last then
      self.seen = last
      return log:sub(from, last)
    end
  end
  error(("no '%s' after byte %d of:\n%s"):format(text, self.seen, self:read "log"), 2)
end

function Watcher:signal(name)
  system.run(("kill -%s $(cat pid)"):format(name), self.folder.path)
  return self:expect "status "
end

function Watcher:interrupt()
  local printed = self:signal "INT"
  lu.assertStrContains(self:read "log", "status 0")
  return printed
end

function Watcher:__close()
  if not self:read("log"):find "status " then self:signal "KILL" end
  local _ <close> = self.folder
end

local function ride(metres)
  local body = "world:add_plane {} world:add_mover { name = 'horse', tuning = 'horse.lua' }"
  return command.scene(body .. (":go_to { 0, 0, -%s }"):format(metres))
end

local function horse(speed, metres)
  return { ["horse.lua"] = "max_speed = " .. speed, ["scene.lua"] = ride(metres) }
end

local tests = {}

function tests.test_a_recording_lists_the_files_of_the_scene_that_was_mended()
  local files = { ["a.lua"] = "return +", ["horse.lua"] = "max_speed = 5" }
  local watcher <close> = watch("run a.lua --record a.rec", files)
  watcher:expect(WAITING)
  watcher:save("a.lua", ride(1))
  watcher:expect "horse: arrived"
  watcher:interrupt()
  watcher:save("horse.lua", "max_speed = 6")
  local replay = command.run("replay a.rec", watcher.folder.path)
  lu.assertStrContains(replay.out, "horse.lua has changed")
end

function tests.test_saves_are_taken_live_and_a_bad_one_does_not_end_the_run()
  local run <close> = watch("run scene.lua --csv csv", horse(2, 900))
  run:expect "playing scene.lua"
  run:save("horse.lua", "max_sped = 3")
  run:expect "horse.lua:1: "
  run:save("horse.lua", "max_speed = 5\nacceleration = 1000")
  lu.assertStrContains(run:expect "max_speed 2 -> 5", "reloaded horse.lua: ")
  os.execute "sleep 0.2"
  lu.assertStrContains(run:interrupt(), "horse: still under way")
  local rows = command.rows(run:read "csv")
  lu.assertEquals(rows[#rows].speed, 5)
end

function tests.test_with_seconds_it_takes_that_long_and_gives_the_same_table()
  local files, before = horse(2, 9), system.output "date +%s%N"
  local watched = command.among(files, "run scene.lua --seconds 0.5 --csv - --watch")
  lu.assertTrue(system.output "date +%s%N" - before >= 0.5e9)
  lu.assertEquals(watched.status, 0)
  lu.assertEquals(watched.out, command.among(files, "run scene.lua --seconds 0.5 --csv -").out)
end

function tests.test_each_playing_starts_at_once_from_the_game_that_was_loaded()
  local files = horse(2, 2000)
  files.game = command.among(files, "run scene.lua --seconds 999.5 --hz 4 --save -").out
  local run <close> = watch("run scene.lua --load game --save game --csv csv", files)
  local function starts_from_the_save()
    local printed = run:expect(WAITING)
    lu.assertStrContains(printed, "horse: arrived")
    lu.assertAlmostEquals(command.rows(run:read "csv")[1].time, 999.5 + 1 / 60, 1e-3)
    return printed
  end
  starts_from_the_save()
  lu.assertNotEquals(run:read "game", files.game)
  run:save(
    "scene.lua",
    (ride(2000):gsub("{}", "{} world:add_volume { name = 'inn', size = { 1, 1, 1 } }"))
  )
  lu.assertStrMatches(starts_from_the_save(), ".*note: [^\n]*inn.*")
end

function tests.test_a_finished_run_is_played_again_at_each_save()
  local files = horse(6, "require 'far'")
  files["far.lua"] = "return 1"
  local run <close> = watch("run scene.lua --csv csv", files)
  local function ends_at(metres)
    lu.assertStrContains(run:expect(WAITING), "horse: arrived")
    local rows = command.rows(run:read "csv")
    lu.assertAlmostEquals(rows[#rows].z, -metres, 0.26)
  end
  ends_at(1)
  run:save("far.lua", "return 2")
  ends_at(2)
  run:save("horse.lua", "max_speed = 7")
  run:expect "reloaded horse.lua: max_speed 6 -> 7"
  ends_at(2)
  run:save("scene.lua", "return function(")
  lu.assertStrContains(run:expect(WAITING), "scene.lua:1: ")
  run:save("scene.lua", ride(3))
  ends_at(3)
  local kept = run:read "csv"
  lu.assertNotStrContains(run:interrupt(), "playing")
  lu.assertEquals(run:read "csv", kept)
end

function tests.test_a_scene_saved_in_mid_run_starts_at_once_unless_it_is_bad()
  local run <close> = watch("run scene.lua", horse(6, 900))
  run:expect "playing"
  run:save("scene.lua", "error 'oh no'")
  run:expect "oh no"
  run:save("scene.lua", ride(1))
  lu.assertStrMatches(run:expect(WAITING), ".*\nplaying scene.lua\nhorse: arrived[^\n]*\n[^\n]*")
end

function tests.test_it_waits_for_a_file_that_is_missing_or_bad_from_the_start()
  local run <close> = watch("run scene.lua", { ["scene.lua"] = ride(1) })
  lu.assertStrContains(run:expect(WAITING), "horse.lua")
  run:save("horse.lua", "max_speed = -1")
  lu.assertStrContains(run:expect(WAITING), "horse.lua:1: ")
  run:save("horse.lua", "max_speed = 5")
  run:expect "horse: arrived"
end

function tests.test_a_behaviour_s_error_fails_the_run_but_does_not_end_it()
  local files = horse("6\nbehaviours = { 'a.lua' }", 900)
  files["a.lua"] = "return { update = function() error 'oh no' end }"
  local result = command.among(files, "run scene.lua --seconds 0.2 --csv csv --watch")
  lu.assertEquals({ result.status, #command.rows(result.csv) }, { 1, 12 })
  local run <close> = watch("run scene.lua", files)
  run:expect "oh no"
  run:save("a.lua", "return { update = function() print 'all is well' end }")
  run:expect "all is well"
  lu.assertNotStrContains(run:interrupt(), "failed")
end

function tests.test_the_map_is_drawn_again_at_each_save_of_a_base_elsewhere()
  local far <close> = system.folder { ["base.lua"] = "base = 'quadruped'" }
  local base = far.path .. "/base.lua"
  local words = "reach horse.lua --spacing 4 --svg svg --root " .. far.path
  local run <close> = watch(words, { ["horse.lua"] = ("base = %q"):format(base) })
  lu.assertStrContains(run:expect(WAITING), "reached 24 of 24")
  local first = run:read "svg"
  system.write(base, "base = 'quadruped'\nensure_arival = false")
  lu.assertStrContains(run:expect(WAITING), "base.lua:2: ")
  lu.assertEquals(run:read "svg", first)
  system.write(base, "base = 'quadruped'\nensure_arrival = false")
  lu.assertStrContains(run:expect(WAITING), "2 orbit")
  run:interrupt()
  lu.assertEquals(command.count(run:read "svg", "@*='#orbit'"), 2)
end

function tests.test_with_nothing_to_watch_it_ends_at_once()
  for words, reason in pairs {
    ["run nowhere.lua --watch"] = "cannot read nowhere.lua",
    ["reach nowhere.lua --watch"] = "cannot read nowhere.lua",
    ["reach cart --watch"] = "needs a tuning file",
  } do
    local result = command.run(words)
    lu.assertEquals(result.status, 1)
    lu.assertStrContains(result.err, reason)
  end
end

return tests
