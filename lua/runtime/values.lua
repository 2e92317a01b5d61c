-- Copying, comparing and checking the values that designers write.
--
-- The runtime calls string.find(s), never s:find(): the methods of strings are a host's to change.

local native = require "runtime.native"

local values = {}

local DEEPEST = 32 -- tables within tables; more is nearly always a table that holds itself
local MOST = 100000 -- values in all; one that is reached in two ways counts twice

---Where a value was written: "file:line: " for the key at a path such as "gaits[2].speed".
---@alias runtime.Place fun(path: string): string

---@param where string
---@param format string
function values.fail(where, format, ...) error(where .. string.format(format, ...), 0) end

local function unless_out_of_memory(ok, ...)
  if not ok and ... == "not enough memory" then error(..., 0) end
  if ok then return true, ... end
  return false, (string.match(tostring((...)), "^[^\n]*"))
end

---As pcall, but it passes on a lack of memory, and gives only the first line of another error.
---@param action function
---@return boolean ok
---@return any ...
function values.try(action, ...) return unless_out_of_memory(pcall(action, ...)) end

---Returns the Place of a table that a script passed in: the line of the call, for every key.
---@return runtime.Place
function values.at(where)
  return function() return where end
end

---@param place runtime.Place
function values.expected(place, path, expected, value)
  local quoted = type(value) == "string"
    and (expected == "a number" and tonumber(value) or value == "true" or value == "false")
  local got = native.describe(value) .. (quoted and "; leave out the quotes" or "")
  values.fail(place(path), "expected %s for '%s', got %s", expected, path, got)
end

---@return string path of `key` in the table at `path`
function values.join(path, key)
  if type(key) ~= "string" then return string.format("%s[%s]", path, key) end
  return path == "" and key or path .. "." .. key
end

---The keys in order, so that a file with two mistakes always reports the same one.
---@param place runtime.Place
---@return string[]
function values.names(map, place, path)
  local names = {}
  for key in pairs(map) do
    if type(key) ~= "string" then
      local within = path == "" and "" or " in '" .. path .. "'"
      local where = place(values.join(path, key))
      values.fail(where, "expected name = value%s, got a value with no name", within)
    end
    names[#names + 1] = key
  end
  table.sort(names)
  return names
end

---@return string[] keys which must all be strings, in order
function values.sorted(map) return values.names(map, values.at "", "") end

---@param place runtime.Place
function values.check_list(list, place, path, expected)
  if type(list) ~= "table" then values.expected(place, path, expected, list) end
  local keys = 0
  for _ in pairs(list) do
    keys = keys + 1
  end
  for index = 1, keys do
    if list[index] == nil then
      local got = "a table with gaps or named keys"
      values.fail(place(path), "expected %s for '%s', got %s", expected, path, got)
    end
  end
end

---@return string hint the nearest of `names`, or else all of them
function values.suggest(word, names)
  local hint = native.hint(word, names)
  if hint ~= "" or #names == 0 then return hint end
  return "; expected one of " .. table.concat(names, ", ")
end

local function copy(value, place, path, world, depth, count)
  count[1] = count[1] + 1
  if count[1] > MOST then values.fail(place "", "there are more than %d values in this", MOST) end
  if type(value) == "table" then
    if depth > DEEPEST then
      local top = string.match(path, "^[^.[]*")
      values.fail(place(top), "'%s' holds itself, or is more than %d tables deep", top, DEEPEST)
    end
    local result = {}
    for key, item in pairs(value) do
      result[key] = copy(item, place, values.join(path, key), world, depth + 1, count)
    end
    return result
  elseif type(value) == "number" and value - value ~= 0 then
    values.expected(place, path, "a finite number", value)
  elseif world and type(value) == "userdata" and native.is_foreign(value, world) then
    values.fail(place(path), "'%s' belongs to another world", path)
  end
  return value
end

---A deep copy, which later changes to the original cannot reach. It refuses NaN and infinity, and
---the handles of any world but `world`.
---@param place runtime.Place
function values.copy(value, place, world) return copy(value, place, "", world, 1, { 0 }) end

---A deep read-only view.
function values.freeze(value, what)
  if type(value) ~= "table" or native.is_frozen(value) then return value end
  local contents = {}
  for key, item in pairs(value) do
    contents[key] = values.freeze(item, what)
  end
  return native.freeze(contents, what)
end

---@return table both with the keys of `over` winning
function values.merge(under, over)
  local both = {}
  for key, value in pairs(under) do
    both[key] = value
  end
  for key, value in pairs(over) do
    both[key] = value
  end
  return both
end

function values.same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do
    if not values.same(item, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---@return integer? index
function values.find(list, wanted)
  for index, item in ipairs(list) do
    if item == wanted then return index end
  end
  return nil
end

return values
