-- The globals that tunings, behaviours and scenes see, and running a file among them.

local native = require "runtime.native"
local values = require "runtime.values"

local environment = {}

local function library(name, functions)
  return native.freeze(values.merge(functions, {}), "the members of '" .. name .. "'")
end

local string_functions = values.merge(string, {})
string_functions.dump = nil

-- Nothing here reaches a file, the process, the collector or another script's globals.
local SHARED = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = native.getmetatable,
  ipairs = ipairs,
  next = native.next,
  pairs = pairs,
  pcall = pcall,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = native.rawset,
  select = select,
  setmetatable = setmetatable,
  tonumber = tonumber,
  tostring = tostring,
  type = type,
  xpcall = xpcall,
  coroutine = library("coroutine", coroutine),
  lope = library("lope", native.lope),
  math = library("math", math),
  string = library("string", string_functions),
  table = library("table", table),
  utf8 = library("utf8", utf8),
}

local function print_to_log(world)
  return function(...)
    local words = table.pack(...)
    for index = 1, words.n do
      words[index] = tostring(words[index])
    end
    native.log(world, table.concat(words, "\t"))
  end
end

---The restricted globals of one world. They print to its log if it is `hosted` by a C program, and
---else as the script that made it does.
---@return table
function environment.globals(world, hosted)
  local host_print = rawget(native.host_globals, "print")
  if not world then return values.merge(SHARED, { print = host_print }) end
  return values.merge(SHARED, { print = not hosted and host_print or print_to_log(world) })
end

---The read-only globals of a behaviour or a module.
function environment.sealed(globals, require)
  local contents = values.merge(globals, { require = require })
  contents._G = native.freeze(contents, "globals")
  return contents._G
end

---Lua cuts a long path to "...its end" in a message.
local function with_whole_path(message, file)
  local tail, rest = string.match(message, "^%.%.%.(.-)(:%d+:.*)$")
  return tail and string.sub(file, -#tail) == tail and file .. rest or message
end

---Raises `failure` again, as a message that starts with a file.
function environment.rethrow(failure, file)
  if failure == "not enough memory" then error(failure, 0) end
  local message = with_whole_path(tostring(failure), file)
  error(string.find(message, "^[^\n]-:%d+: ") and message or file .. ": " .. message, 0)
end

---Lua shows only the first byte of a character that came in by copy and paste.
local function explain(failure)
  if not string.find(failure, "near '<\\%d+>'$") then return failure end
  return failure .. "; retype the line: it has a no-break space, a curly quote or the like"
end

---@return function
function environment.compile(file, text, globals)
  local chunk, failure = load((string.gsub(text, "^#[^\n]*", "")), "@" .. file, "t", globals)
  if not chunk then environment.rethrow(explain(failure), file) end
  return chunk --[[@as function]]
end

---@return any result the first that the chunk returns
function environment.run(file, chunk)
  local ok, result = pcall(chunk)
  if not ok then environment.rethrow(result, file) end
  return result
end

return environment
