-- Reads a behaviour's `when`, such as "heading_error > angle or would_orbit", into tests for C.

local native = require "runtime.native"
local values = require "runtime.values"

local when = {}

local MOST_TESTS = 4 -- as in src/script/behaviour/when.h

---@class runtime.Test
---@field fact string
---@field sign string? "<", ">" or "not"
---@field other string? the fact that it is compared with
---@field limit number|string? or else the number, or the name of a param

local function check_name(name, names, what, where)
  if values.find(names, name) then return end
  values.fail(where, "in 'when', '%s' is not %s%s", name, what, values.suggest(name, names))
end

local function limit_names(params)
  local names = { table.unpack(native.number_facts) }
  for _, name in ipairs(values.sorted(params)) do
    if type(params[name]) == "number" then names[#names + 1] = name end
  end
  return names
end

---@return runtime.Test
local function comparison(fact, sign, limit, params, where)
  check_name(fact, native.number_facts, "a fact that is a number", where)
  local whole, fraction = string.match(limit, "^(%d+)%.?(%d*)$")
  if whole then
    -- The number is written without a point, which tonumber would read by the locale.
    return { fact = fact, sign = sign, limit = tonumber(whole .. fraction .. "e-" .. #fraction) }
  end
  check_name(limit, limit_names(params), "a number, or a param or a fact that is one", where)
  if type(params[limit]) == "number" then return { fact = fact, sign = sign, limit = limit } end
  return { fact = fact, sign = sign, other = limit }
end

---@return runtime.Test
local function test_of(text, params, where)
  local fact, sign, limit = string.match(text, "^%s*([%w_]+)%s*([<>])%s*([%w_.]+)%s*$")
  if fact then return comparison(fact, sign, limit, params, where) end
  local denied = string.match(text, "^%s*not%s+([%w_]+)%s*$")
  fact = denied or string.match(text, "^%s*([%w_]+)%s*$")
  if not fact then
    local forms = "FACT, not FACT, FACT > LIMIT or FACT < LIMIT, joined by 'or'"
    values.fail(where, "cannot read '%s' in 'when'; write %s", text, forms)
  end
  check_name(fact, native.flag_facts, "a fact that is true or false", where)
  return { fact = fact, sign = denied and "not" }
end

---@param code table a behaviour's, whose types have been checked
---@param where string
---@return runtime.Test[] tests none without a `when`
function when.read(code, where)
  local tests = {}
  if not code.when then return tests end
  if code.initial then values.fail(where, "'when' cannot be used with 'states'") end
  if not code.update then values.fail(where, "'when' needs an 'update' to run") end
  for text in string.gmatch(code.when .. " or ", "(.-)%sor%s") do
    if #tests == MOST_TESTS then values.fail(where, "'when' may have at most %d tests", #tests) end
    tests[#tests + 1] = test_of(text, code.params or {}, where)
  end
  return tests
end

return when
