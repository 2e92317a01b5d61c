-- The examples run against an installed copy, with its build folder gone.

local lu = require "luaunit"
local system = require "system"

local MEADOW = system.root .. "/examples/meadow"

-- Meson points this at the build under test, which would hide a missing rpath.
local NO_LIBRARIES = "LD_LIBRARY_PATH="

local folder, prefix

-- The tests share one copy, which is removed when the interpreter closes.
local function install()
  folder = system.folder()
  prefix = folder.path .. "/prefix"
  local build = folder.path .. "/build"
  system.output {
    "meson",
    "setup",
    build,
    system.root,
    "--prefix",
    prefix,
    "--libdir=lib",
    "--buildtype=plain",
  }
  system.output { "meson", "install", "-C", build }
  system.output { "rm", "-r", build }
end

local function assert_at_the_goal(text)
  local x, y, z = text:match "(%-?[%d.]+),?%s(%-?[%d.]+),?%s(%-?[%d.]+)%)?$"
  lu.assertAlmostEquals({ tonumber(x), tonumber(y), tonumber(z) }, { 3, 0, 1 }, 0.25)
end

local tests = {}

function tests.setUp()
  if not folder then install() end
end

function tests.test_the_command_runs_also_from_a_moved_prefix()
  local moved = folder.path .. "/moved"
  system.output { "mv", prefix, moved }
  local result =
    system.run({ "env", NO_LIBRARIES, moved .. "/bin/lope", "run", "meadow.lua" }, MEADOW)
  system.output { "mv", moved, prefix }
  lu.assertEquals(result.status, 0, result.err)
  assert_at_the_goal((result.out:gsub("\n$", "")))
end

function tests.test_plain_lua_loads_the_module()
  local program = [[
    local lope = require "lope"
    local world = lope.world()
    world:run_scene "meadow.lua"
    for _ = 1, 600 do world:step(1 / 60) end
    print(("%.2f %.2f %.2f"):format(world:find("horse").position:unpack()))]]
  local cpath = ("LUA_CPATH=%s/lib/lua/5.4/?.so"):format(prefix)
  assert_at_the_goal(system.output({ "env", NO_LIBRARIES, cpath, arg[-1], "-e", program }, MEADOW))
end

function tests.test_a_c_game_builds_with_pkg_config()
  local compile = [[export PKG_CONFIG_PATH="prefix/lib/pkgconfig:$PKG_CONFIG_PATH" &&
    ${CC:-cc} -std=c11 -Wall -Werror %s $(pkg-config --cflags --libs lope-script) -o host]]
  system.output(compile:format(system.quote(system.root .. "/examples/host/host.c")), folder.path)
  local libraries = ("LD_LIBRARY_PATH=%s/lib"):format(prefix)
  assert_at_the_goal(
    system.output({ "env", libraries, folder.path .. "/host", "meadow.lua" }, MEADOW)
  )
end

function tests.test_the_core_alone_needs_no_lua()
  local search = ("PKG_CONFIG_PATH=%s/lib/pkgconfig"):format(prefix)
  local flags = system.output { "env", search, "pkg-config", "--libs-only-l", "lope" }
  lu.assertStrMatches(flags, "%-llope%s*")
end

function tests.test_the_types_are_there_for_an_editor()
  lu.assertStrContains(system.read(prefix .. "/share/lope/types/world.lua"), "---@class lope.World")
end

return tests
