-- Reads the editor's definitions in lua/types/.

local system = require "system"

local FOLDER = system.root .. "/lua/types/"

-- `classes` holds { parent, members, closed } by name, and `members` gives the type of each field,
-- or "function" for a method. `options` gives the class of the table that a call takes.
local definitions = { classes = {}, options = {}, globals = {}, text = "" }

for _, file in ipairs(system.list(FOLDER)) do
  definitions.text = definitions.text .. system.read(FOLDER .. file)
end

local function class_named(name)
  definitions.classes[name] = definitions.classes[name] or { members = {} }
  return definitions.classes[name]
end

local class, last_param
for line in definitions.text:gmatch "[^\n]+" do
  local name, parent = line:match "^%-%-%-@class ([%w.]+):? ?(.*)"
  local field, kind = line:match "^%-%-%-@field ([%w_]+)%?? (.*)"
  local owner, method = line:match "^function (%w+)[.:]([%w_]+)"
  if name then
    class = class_named(name)
    class.parent = parent
  elseif field then
    class.members[field] = kind
  elseif line:find "^%-%-%-@field %[string%] lope.NoSuchKey" then
    class.closed = true
  elseif owner then
    owner = owner == "lope" and owner or "lope." .. owner
    class_named(owner).members[method] = "function"
    definitions.options[owner .. "." .. method] = last_param
  elseif line:find "^[%w_]+ = nil$" then
    definitions.globals[line:match "^[%w_]+"] = true
  end
  last_param = line:match "^%-%-%-@param %S+ (%S+)" or not owner and last_param or nil
end

-- With those that it inherits.
function definitions.members(name)
  local found = assert(definitions.classes[name], name .. " is not declared")
  local members = found.parent ~= "" and definitions.members(found.parent) or {}
  for key, kind in pairs(found.members) do
    members[key] = kind
  end
  return members
end

-- The set of texts that an alias allows.
function definitions.choices(alias)
  local choices = {}
  for choice in definitions.text:match("@alias " .. alias .. "(%s.-)\n\n"):gmatch '"([%w_]+)"' do
    choices[choice] = true
  end
  return choices
end

return definitions
