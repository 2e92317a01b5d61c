-- The editor's definitions name just what the bindings have.

local lope = require "lope"
local lu = require "luaunit"
local system = require "system"

-- The fields and functions that the definitions give a class.
local function declared(class)
  local names, current = {}, nil
  local owner = class:match "%w+$"
  for line in io.lines(system.root .. "/lua/types/lope.lua") do
    current = line:match "^%-%-%-@class (%S+)" or current
    local field = current == class and line:match "^%-%-%-@field ([%w_]+)"
    names[#names + 1] = field or line:match("^function " .. owner .. "[.:]([%w_]+)")
  end
  table.sort(names)
  return names
end

-- A userdata cannot list its members, so they are read from the binding's table of them.
local function bound(class)
  local names = {}
  local source = system.read(("%s/src/script/bind_%s.c"):format(system.root, class:lower()))
  for name in source:match("Member members%[%] = (%b{})"):gmatch '{"([%w_]+)",' do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

local tests = {}

function tests.test_the_module()
  local names = {}
  for name in pairs(lope) do
    names[#names + 1] = name
  end
  table.sort(names)
  lu.assertEquals(declared "lope", names)
end

function tests.test_each_class()
  for class in ("Vec Frame Path Steering World Mover Solid Volume Field Camera"):gmatch "%S+" do
    lu.assertEquals(declared("lope." .. class), bound(class), class)
  end
end

return tests
