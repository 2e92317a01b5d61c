-- Finds the line on which each key of a file is written, which Lua does not record. It also finds
-- two mistakes that are legal Lua: a key that is set twice, and a decimal comma.

local lexer = require "runtime.tokens"
local values = require "runtime.values"

local keys = {}

local find, match, sub = string.find, string.match, string.sub

local NOTHING = lexer.NOTHING

---Something that is open: the file, a table, a function, a bracket or another block.
---@class runtime.Scope
---@field path string? nil where keys do not count: inside a function
---@field lines table<string, integer>? for a table: the keys so far
---@field items integer? for a table: the unnamed items so far
---@field key string? the path of what is being assigned
---@field outer runtime.Scope?

local OPENS = { ["("] = true, ["["] = true, ["do"] = true, ["if"] = true, ["repeat"] = true }
local CLOSES = { [")"] = true, ["]"] = true, ["}"] = true, ["end"] = true, ["until"] = true }

---@return string? name such as "a.b", if an assignment to it starts at `index`
---@return integer? equals the index of its "="
local function target_at(tokens, index)
  local function text(offset) return (tokens[index + offset] or NOTHING).text end
  if text(0) == "[" and text(2) == "]" and text(3) == "=" then
    return match(text(1), "^['\"](.*).$"), index + 3
  end
  if tokens[index].kind ~= "name" or text(-1) == "." then return nil end
  local declares = text(0) == "function" and text(1) ~= "("
  local name, offset = text(declares and 1 or 0), declares and 2 or 1
  while text(offset) == "." do
    name, offset = name .. "." .. text(offset + 1), offset + 2
  end
  if text(offset) == "=" or declares then return name, index + offset end
  return nil
end

local function note(scan, path, line)
  if scan.lines[path] then return end
  scan.lines[path] = line
  scan.order[#scan.order + 1] = path
end

local function slip(scan, line, ...)
  scan.slips[#scan.slips + 1] = { line = line, message = string.format(...) }
end

local function note_field(scan, scope, name, line)
  if name and scope.lines[name] then
    slip(scan, line, "'%s' is set twice; it was first set on line %d", name, scope.lines[name])
  end
  if name then scope.lines[name] = line end
  scope.items = scope.items + (name and 0 or 1)
  scope.key = values.join(scope.path, name or scope.items)
  note(scan, scope.key, line)
end

local function check_comma(scan, tokens, name, equals)
  local first = equals + ((tokens[equals + 1] or NOTHING).text == "-" and 2 or 1)
  local whole, comma, fraction = tokens[first], tokens[first + 1], tokens[first + 2]
  if not fraction or whole.kind ~= "number" or comma.text ~= "," then return end
  if fraction.kind ~= "number" then return end
  local format = "'%s' is written %s,%s with a decimal comma, which Lua reads as %s; write %s.%s"
  local a, b = whole.text, fraction.text
  slip(scan, whole.line, format, name, a, b, a, a, b)
end

local function note_key(scan, scope, tokens, index)
  local token, before = tokens[index], (tokens[index - 1] or NOTHING).text
  local name, equals = target_at(tokens, index)
  if scope.lines then
    if not find(before, "^[{,;]$") or token.text == "}" then return end
    note_field(scan, scope, name, token.line)
  elseif name and before ~= "," and before ~= "for" then
    scope.key = name
    note(scan, name, token.line)
  else
    if token.text == "return" then scope.key = nil end
    return
  end
  if name then check_comma(scan, tokens, name, equals) end
end

---@return runtime.Scope
local function scope_after(scope, text)
  if text == "{" then
    return { outer = scope, path = scope.path and (scope.key or ""), lines = {}, items = 0 }
  end
  if text == "function" then return { outer = scope } end
  if OPENS[text] then return { outer = scope, path = scope.path } end
  return CLOSES[text] and scope.outer or scope
end

local function scan_tokens(tokens)
  local scan, scope = { lines = {}, order = {}, slips = {} }, { path = "" }
  for index, token in ipairs(tokens) do
    if scope.path then note_key(scan, scope, tokens, index) end
    scope = scope_after(scope, token.text)
  end
  return scan
end

---A table that was built elsewhere in the file matches only by the end of its path.
local function line_of(scan, path)
  if scan.lines[path] then return scan.lines[path] end
  for _, ending in ipairs { "." .. path, match(path, "%.[^.]*$") } do
    for _, written in ipairs(scan.order) do
      if sub("." .. written, -#ending) == ending then return scan.lines[written] end
    end
  end
  local parent = match(path, "^(.+)[.[]")
  return parent and line_of(scan, parent) or 1
end

---Raises for the first such mistake in the text.
---@param file string
---@param text string
---@return runtime.Place
function keys.read(file, text)
  local scan = scan_tokens(lexer.read(file, text))
  local first = scan.slips[1]
  if first then values.fail("", "%s:%d: %s", file, first.line, first.message) end
  return function(path) return string.format("%s:%d: ", file, line_of(scan, path)) end
end

return keys
