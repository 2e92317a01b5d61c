-- Prints docs/settings.md from the library's own table.

local lope = require "lope"

local function shown(value)
  if value == 0xffffffff then return "0xffffffff" end -- a mask of every bit
  return type(value) == "number" and ("%g"):format(value) or value == nil and "" or tostring(value)
end

local function range(setting)
  if setting.kind ~= "number" then return "" end
  return ("%s to %s"):format(shown(setting.min), shown(setting.max)):gsub("e%+0*", "e")
end

print [[
# Settings

A [tuning](behaviours.md#tunings) gives a value to each of these, starting from one of the
presets; `horse` and `dog` are [real animals](animals.md).
`mover:get(key)` reads one, and `mover:set { key = value }` overrides it for one mover.
`scripts/redraw` writes this page from the tables in `src/tuning/`.

| key | biped | quadruped | cart | horse | dog | unit | range | meaning |
| --- | --- | --- | --- | --- | --- | --- | --- | --- |]]

for _, setting in ipairs(lope.settings()) do
  local cells = { "`" .. setting.name .. "`" }
  for _, preset in ipairs { "biped", "quadruped", "cart", "horse", "dog" } do
    local value = setting.presets[preset]
    table.insert(cells, type(value) == "table" and "" or shown(value))
  end
  table.insert(cells, setting.unit)
  table.insert(cells, (range(setting)))
  table.insert(cells, setting.meaning)
  print("| " .. table.concat(cells, " | ") .. " |")
end

print [[

## Camera

For `world:add_camera`, `camera:set`, and a camera's tuning file.

| key | default | unit | range | meaning |
| --- | --- | --- | --- | --- |]]

for _, setting in ipairs(lope.camera_settings()) do
  local cells = { shown(setting.default), setting.unit, range(setting), setting.meaning }
  print(("| `%s` | %s |"):format(setting.name, table.concat(cells, " | ")))
end
