-- scripts/packages leaves the optional parts out. This sees all that were built.

local lu = require "luaunit"
local system = require "system"

local tests = {}

function tests.test_the_shared_libraries_export_only_our_names()
  lu.skipIf(system.output { "uname" } ~= "Linux", "needs GNU nm")
  local found =
    system.output { "find", system.build, "-name", "liblope*.so", "-o", "-name", "lope.so" }
  lu.assertStrContains(found, "/lope.so")
  for library in found:gmatch "[^\n]+" do
    local symbols = system.output { "nm", "-D", "--defined-only", library }
    lu.assertStrContains(symbols, "lope")
    for name in (symbols .. "\n"):gmatch "(%S+)\n" do
      lu.assertTrue(name:find "^lope_" ~= nil or name == "luaopen_lope", library .. ": " .. name)
    end
  end
end

return tests
