-- Collects what a reload has changed, for the `reload` event.

local native = require "runtime.native"
local settings = require "runtime.settings"
local values = require "runtime.values"

local changes = {}

---Maps a name to " old -> new", or to "" for a value that has no short form.
---@alias runtime.Changes table<string, string>

---@return string?
local function brief(value)
  if type(value) == "number" then
    local format = value % 1 == 0 and "%.10g" or "%.6g" -- a mask needs all of its digits
    return (string.gsub(string.format(format, value), ",", "."))
  end
  if type(value) == "boolean" then return tostring(value) end
  return type(value) == "string" and #value <= 24 and string.format("%q", value) or nil
end

---@param changed runtime.Changes
---@return boolean differs
function changes.note(changed, name, old, new)
  if values.same(old, new) then return false end
  local from, to = brief(old), brief(new)
  local text = from and to and " " .. from .. " -> " .. to or ""
  -- One file may change the same name differently for two tunings.
  changed[name] = (changed[name] or text) == text and text or ""
  return true
end

local function uses_of(version)
  local names, params = {}, {}
  for index, use in ipairs(version.uses) do
    names[index], params[use.name] = use.name, use.params
  end
  return names, params
end

---@param old runtime.Tuning
---@param new runtime.Tuning
---@param changed runtime.Changes
function changes.of_tuning(old, new, changed)
  for _, name in ipairs(settings.names) do
    changes.note(changed, name, native.get(old.core, name), native.get(new.core, name))
  end
  if old.model ~= new.model then changed.model = "" end
  local old_names, old_params = uses_of(old)
  changes.note(changed, "behaviours", old_names, (uses_of(new)))
  for _, use in ipairs(new.uses) do
    local before = old_params[use.name] or use.params
    for key in pairs(values.merge(before, use.params)) do
      changes.note(changed, values.join(use.name, key), before[key], use.params[key])
    end
  end
end

---@param old runtime.CameraTuning
---@param new runtime.CameraTuning
---@param changed runtime.Changes
function changes.of_camera(old, new, changed)
  for key, value in pairs(new.settings) do
    changes.note(changed, key, old.settings[key], value)
  end
end

---Raises the `reload` event of a file.
---@param changed runtime.Changes
function changes.report(world, path, changed)
  local names, parts = values.sorted(changed), {}
  for index, name in ipairs(names) do
    parts[index] = name .. changed[name]
  end
  native.report_reload(world, path, names, table.concat(parts, ", "))
end

return changes
