-- A lexer for Lua. It reads only text that Lua has compiled, so it does not check the grammar.

local values = require "runtime.values"

local tokens = {}

local find, match, sub = string.find, string.match, string.sub

local MOST = 250000 -- keeps a reload under a second

---@class runtime.Token
---@field kind "name"|"number"|"string"|"symbol"
---@field text string
---@field line integer

---@type runtime.Token
tokens.NOTHING = { kind = "symbol", text = "", line = 1 }

local function long_bracket_end(text, at)
  local level = match(text, "^%[(=*)%[", at)
  return level and select(2, find(text, "]" .. level .. "]", at, true))
end

local function quote_end(text, at)
  local pattern = "[\\" .. sub(text, at, at) .. "]"
  local stop = assert(find(text, pattern, at + 1))
  while sub(text, stop, stop) == "\\" do
    stop = assert(find(text, pattern, stop + 2))
  end
  return stop
end

---@return string? kind nil for a comment
---@return integer stop where the token that starts at `at` ends
local function measure(text, at)
  local function reach(pattern) return select(2, find(text, pattern, at)) end
  if reach "^[%a_]" then return "name", reach "^[%w_]+" end
  if reach "^%.?%d" then return "number", reach "^[%d.]+[eE][+-]%d+" or reach "^[%w.]+" end
  if reach "^['\"]" then return "string", quote_end(text, at) end
  if reach "^%-%-" then return nil, long_bracket_end(text, at + 2) or reach "^[^\n]*" end
  if reach "^%[=*%[" then return "string", long_bracket_end(text, at) end
  return "symbol", reach "^[=~<>]=" or reach "^%.+" or at
end

---@return runtime.Token[]
function tokens.read(file, text)
  local list, line, at = {}, 1, find(text, "%S")
  local line_end = find(text, "\n", 1, true)
  while at do
    while line_end and line_end < at do
      line, line_end = line + 1, find(text, "\n", line_end + 1, true)
    end
    if #list == MOST then
      local format = "%s:%d: a tuning or a behaviour may have at most %d words and symbols; %s"
      values.fail("", format, file, line, MOST, "keep bulk data in a module")
    end
    local kind, stop = measure(text, at)
    if kind then list[#list + 1] = { kind = kind, text = sub(text, at, stop), line = line } end
    at = find(text, "%S", stop + 1)
  end
  return list
end

return tokens
