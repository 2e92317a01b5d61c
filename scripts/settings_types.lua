-- Prints lua/types/settings.lua from the library's own tables, and from the stock behaviours.

local lope = require "lope"

local ROOT = (arg[0]:match "^(.*)/" or ".") .. "/.."
local WIDTH = 97 -- of a comment, after its dashes
local TYPES = {
  number = "number",
  boolean = "boolean",
  gaits = "lope.Gait[]",
  costs = "table<string, number|false>",
}
local PARAM_TYPES = { target = "lope.Mover|string|false", points = "lope.VecLike[]" }

local function comment(text)
  local line = ""
  for word in text:gmatch "%S+" do
    if #line + 1 + #word > WIDTH then
      print("---" .. line)
      line = ""
    end
    line = line == "" and word or line .. " " .. word
  end
  print("---" .. line)
end

local function shown(value)
  if value == 0xffffffff then return "0xffffffff" end -- a mask of every bit
  return type(value) == "number" and ("%g"):format(value):gsub("e%+0*", "e") or tostring(value)
end

local function defaults(setting)
  local presets = setting.presets
  if not presets then return ("Default %s."):format(shown(setting.default)) end
  local parts = {}
  for index, name in ipairs { "Biped", "quadruped", "cart", "horse", "dog" } do
    parts[index] = name .. " " .. shown(presets[name:lower()])
  end
  return table.concat(parts, ", ") .. "."
end

local function described(setting)
  if setting.kind == "gaits" or setting.kind == "costs" then return setting.meaning end
  if setting.kind == "boolean" then return setting.meaning .. " " .. defaults(setting) end
  local unit = setting.unit == "" and "" or " " .. setting.unit
  local range = ("From %s to %s%s."):format(shown(setting.min), shown(setting.max), unit)
  return table.concat({ setting.meaning, range, defaults(setting) }, " ")
end

---@return { name: string, type: string, text: string }[]
local function entries_of(settings)
  local entries = {}
  for index, setting in ipairs(settings) do
    entries[index] = { name = setting.name, type = TYPES[setting.kind], text = described(setting) }
  end
  return entries
end

local function print_class(name, entries, others)
  print("\n---@class " .. name)
  for _, entry in ipairs(entries) do
    comment(entry.text)
    print(("---@field %s? %s"):format(entry.name, entry.type))
  end
  if others then print("---@field [string] " .. others) end
end

local function print_names(alias, entries)
  print("\n---@alias " .. alias)
  for _, entry in ipairs(entries) do
    print(('---| "%s"'):format(entry.name))
  end
end

---Prints the class of a stock behaviour's params, whose meanings are the comments in its file.
local function stock_entry(name)
  local path = ("%s/lua/behaviours/%s.lua"):format(ROOT, name)
  local file <close> = assert(io.open(path))
  local source, values, params = file:read "a", dofile(path).params, {}
  local listed = source:match "params = (%b{})"
  for key, default, meaning in listed:gmatch "([%w_]+) = (%S+), %-%- ([^\n]*)" do
    local text = ("%s; default %s"):format(meaning, default)
    params[#params + 1] = { name = key, type = PARAM_TYPES[key] or type(values[key]), text = text }
  end
  local class = "lope." .. ("_" .. name):gsub("_(%l)", string.upper) .. "Params"
  print_class(class, params, "lope.NoSuchKey")
  local heading = source:match("^(.-)\n[^-]"):gsub("%-%- ", "")
  return { name = name, type = class, text = heading }
end

local function stock_entries()
  local entries = {}
  local list <close> = assert(io.popen(("cd '%s/lua/behaviours' && LC_ALL=C ls"):format(ROOT)))
  for file in list:lines() do
    entries[#entries + 1] = stock_entry(file:match "^(.*)%.lua$")
  end
  return entries
end

local function factors_of(entries)
  local factors = { { name = "gravity", type = "number", text = "Multiplies its gravity." } }
  for _, entry in ipairs(entries) do
    local factor = { name = entry.name, type = "number", text = "Multiplies that setting." }
    local scales = entry.type == "number" and entry.name ~= "collides_with"
    factors[#factors + 1] = scales and factor or nil
  end
  return factors
end

---A mover and a camera share some names, and such a global has both meanings.
local function print_globals(...)
  for _, entries in ipairs { ... } do
    for _, entry in ipairs(entries) do
      print ""
      comment((entries.owner or "") .. entry.text)
      print(("---@type %s\n%s = nil"):format(entry.type, entry.name))
    end
  end
end

print "---@meta _"
print "-- Settings, and the params of the stock behaviours. scripts/redraw writes this file."

local mover, camera = entries_of(lope.settings()), entries_of(lope.camera_settings())
local stock = stock_entries()
camera.owner = "For a camera: "
print_class("lope.StockParams", stock)
print_names("lope.StockName", stock)
print_class("lope.Settings: lope.StockParams", mover, "table the params of a behaviour of your own")
print_names("lope.SettingName", mover)
print_class("lope.Factors", factors_of(mover), "lope.NoSuchKey")
print_class("lope.CameraSettings", camera, "lope.NoSuchKey")
print_names("lope.CameraSettingName", camera)
print "\n-- The globals of a tuning file"
print_globals(mover, stock, camera)
