-- Reads lua/types/, so that a new call or option is fuzzed as soon as it is declared.

local signatures = {}

-- The choices of the type that `text` starts with. A function's is only "fun".
local function choices(text)
  if text:find "^fun%(" then return { "fun" } end
  local list = {}
  text = text:gsub("%b{}", "lope.Vec"):gsub("table%b<>", "table"):gsub("^%b()%[%]", "Behaviours")
  for choice in text:match("^%S*"):gsub("%?$", "|nil"):gmatch "[^|]+" do
    table.insert(list, choice)
  end
  return list
end

local function slot(name, optional, text)
  return { name = name, optional = optional == "?", choices = choices(text) }
end

-- `calls` lists { owner, name, params }. By name, `classes` holds { parent, fields } and `aliases`
-- holds choices.
function signatures.read(text)
  local calls, classes, aliases = {}, {}, {}
  local class, alias
  local params = {}
  local readers = {
    ["^%-%-%-@class ([%w.]+):? ?(.*)"] = function(name, parent)
      classes[name] = classes[name] or { parent = parent, fields = {} }
      class = classes[name]
    end,
    ["^%-%-%-@field ([%w_]+)(%??) (.*)"] = function(...) table.insert(class.fields, slot(...)) end,
    ["^%-%-%-@param ([%w_]+)(%??) (.*)"] = function(...) table.insert(params, slot(...)) end,
    ["^%-%-%-@alias (%S+) ?(.*)"] = function(name, rest)
      alias = choices(rest)
      aliases[name] = alias
    end,
    ["^%-%-%-| (.*)"] = function(rest) table.insert(alias, choices(rest)[1]) end,
    ["^function (%w+)[.:]([%w_]+)"] = function(owner, name)
      table.insert(calls, { owner = owner, name = name, params = params })
      params = {}
    end,
  }
  for line in text:gmatch "[^\n]+" do
    for pattern, read in pairs(readers) do
      if line:find(pattern) then read(line:match(pattern)) end
    end
  end
  return { calls = calls, classes = classes, aliases = aliases }
end

return signatures
