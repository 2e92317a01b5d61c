-- Runs the LuaUnit files in this folder. Each test_*.lua returns a table of test_* functions, with
-- setUp and tearDown if it wants them.
--
--   lua5.4 tests/lua/run.lua                 every file
--   lua5.4 tests/lua/run.lua cli             one file, also as test_cli.lua or by its path
--   lua5.4 tests/lua/run.lua cli svg         the tests in it whose names match a Lua pattern
--
-- LOPE_BUILD is the build folder to test; the default is the one that scripts/test makes.

package.path = (arg[0]:match "^(.*)/" or ".") .. "/?.lua;" .. package.path

-- LuaUnit takes its options from `arg` as it loads.
local only_file, pattern = arg[1], arg[2]
arg[1], arg[2], arg[3], arg[4] = "--output", "tap", pattern and "--pattern", pattern

local lu = require "luaunit"
local system = require "system"

local module = system.build .. "/src/script/?.so"
local own_cpath = os.getenv "LUA_CPATH" and not os.getenv "LOPE_BUILD"
package.cpath = own_cpath and package.cpath or module .. ";" .. package.cpath

local FIXTURES = { setUp = true, tearDown = true }

local function file_names()
  if only_file then
    return { (only_file:gsub("^.*/", ""):gsub("^test_", ""):gsub("%.lua$", "")) }
  end
  local names = {}
  for _, file in ipairs(system.list(system.root .. "/tests/lua")) do
    names[#names + 1] = file:match "^test_(.*)%.lua$"
  end
  return names
end

-- LuaUnit would pass over an empty file, or a test whose name is misspelt, in silence.
local function load_tests(name)
  local file = ("%s/tests/lua/test_%s.lua"):format(system.root, name)
  local tests = dofile(file)
  assert(type(tests) == "table" and next(tests), file .. " must return a table of tests")
  for key, value in pairs(tests) do
    local known = FIXTURES[key] or tostring(key):find "^test_" and type(value) == "function"
    assert(known, ("%s: '%s' is not a test_* function"):format(file, key))
  end
  return tests
end

local suites = {}
for index, name in ipairs(file_names()) do
  suites[index] = { name, load_tests(name) }
end

local runner = lu.LuaUnit.new()
runner:runSuiteByInstances(suites)

local result = runner.result
if result.selectedCount == 0 then print "not ok - no test matched" end
-- A count of failures would wrap at 256. Closing the state lets the leak checker see the truth.
os.exit(result.selectedCount > 0 and result.notSuccessCount == 0, true)
