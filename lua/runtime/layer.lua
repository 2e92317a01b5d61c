-- A layer is one tuning file or table as it was written, before its base is applied.

local native = require "runtime.native"
local environment = require "runtime.environment"
local keys = require "runtime.keys"
local library = require "runtime.library"
local values = require "runtime.values"

local layer = {}

---@class runtime.Layer
---@field values table
---@field place runtime.Place
---@field file string? the tuning file, or the file whose call passed the table
---@field from_call boolean?
---@field inline table<table, runtime.Behaviour> its inline behaviours

local function undefined(name, given)
  local hint = native.hint(tostring(name), values.sorted(given))
  if hint == "" then hint = string.format('; for text, write "%s" in quotes', name) end
  values.fail(native.caller(), "'%s' is not defined%s", name, hint)
end

local function twice(place, key, where)
  local first = string.match(place(key), "(%d+): $")
  values.fail(where, "'%s' is set twice; it was first set on line %s", key, first)
end

---Globals that collect the file's assignments in `given`, until it has run.
local function collector(load, entry, given, file)
  local globals = values.merge(load.library.globals, {})
  globals.require = library.requirer(load.library, entry)
  return setmetatable({}, {
    __metatable = "read-only",
    __index = function(_, name)
      if given[name] ~= nil then return given[name] end
      if globals[name] == nil and not file.done then undefined(name, given) end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      local where = native.caller()
      if file.done then
        local advice = "keep what changes in 'state'"
        values.fail(where, "cannot assign to '%s': globals are read-only; %s", name, advice)
      end
      if value == nil then values.fail(where, "'%s' is set to nil; give it a value", name) end
      if given[name] ~= nil then twice(file.place, name, where) end
      given[name] = value
    end,
  })
end

local function add_returned(given, returned, place)
  if returned == nil and next(given) == nil then
    values.fail(place "", "the file is empty: it sets nothing and returns nothing")
  elseif returned ~= nil and type(returned) ~= "table" then
    local got = native.describe(returned)
    values.fail(place "", "expected the file to return a table of settings, got %s", got)
  end
  returned = values.copy(returned or {}, place)
  for key in pairs(returned) do
    if given[key] ~= nil then
      values.fail(place(key), "'%s' is set twice: here, and in the table that is returned", key)
    end
  end
  return values.merge(values.copy(given, place), returned)
end

local function make(load, entry)
  local given, file = {}, {}
  local chunk = environment.compile(entry.path, entry.text, collector(load, entry, given, file))
  file.place = keys.read(entry.path, entry.text)
  local returned = environment.run(entry.path, chunk)
  local written = add_returned(given, returned, file.place)
  -- The callbacks of a behaviour that is written out here still see these globals.
  file.done = true
  for name, value in pairs(given) do
    given[name] = values.freeze(value, "globals")
  end
  return { values = written, place = file.place, file = entry.path, inline = {} }
end

---@return runtime.Entry
function layer.from_file(load, path, at) return library.fetch(load, "tuning", path, at, make) end

---A table that the user's code has just passed in.
---@return runtime.Layer
function layer.from_call(given, world)
  local where, file = native.caller()
  local place = values.at(where)
  local written = values.copy(given, place, world)
  return { values = written, place = place, file = file, from_call = true, inline = {} }
end

return layer
