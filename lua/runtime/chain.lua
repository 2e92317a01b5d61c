-- Follows a tuning's `base` from file to file, for a mover or a camera. A camera has no presets.

local native = require "runtime.native"
local layer = require "runtime.layer"
local paths = require "runtime.paths"
local values = require "runtime.values"

local chain = {}

---Where a tuning comes from: a preset, a file or a table. With none, it is a camera's defaults.
---@alias runtime.Source { preset: string?, path: string?, layer: runtime.Layer? }

---@param naming { file: string?, from_call: boolean? } where the name was written
function chain.path_from(naming, name)
  return (naming.from_call and paths.for_call or paths.beside)(name, naming.file)
end

---@return runtime.Source
local function source_of(name, naming, where, presets)
  if name == nil or values.find(presets, name) then return { preset = name or presets[1] } end
  local path = chain.path_from(naming, name)
  if not paths.is_file(name) and (name == "" or not native.exists(path)) then
    local near = native.exists(path .. ".lua") and string.format("; did you mean '%s.lua'?", name)
    local hint = presets[1] and values.suggest(name, presets) or "; a camera has none: name a file"
    values.fail(where, "unknown preset '%s'%s", name, near or hint)
  end
  return { path = path }
end

---@param given any what the user's code passed as a tuning
---@param presets string[]
---@return runtime.Source source
---@return string where
function chain.source_of_call(given, world, presets)
  local where, file = native.caller()
  if type(given) == "table" then return { layer = layer.from_call(given, world) }, where end
  if given ~= nil and type(given) ~= "string" then
    local expected = presets[1] and "a preset, a file or a table" or "a file or a table"
    values.expected(values.at(where), "tuning", expected, given)
  end
  return source_of(given, { file = file, from_call = true }, where, presets), where
end

local function base_of(top, presets)
  local base = top.values.base
  if base ~= nil and type(base) ~= "string" then
    values.expected(top.place, "base", presets[1] and "a preset or a file" or "a file", base)
  end
  return source_of(base, top, top.place "base", presets)
end

---@param source runtime.Source
---@param needs runtime.Entry[] gets the files
---@param presets string[]
---@return runtime.Layer[] layers base first
---@return string? preset under them all
function chain.read(load, source, where, needs, presets)
  local layers, files = {}, {}
  while source.layer or source.path do
    local top = source.layer
    if not top then
      local again = values.find(files, source.path)
      table.insert(files, source.path)
      if again then
        values.fail(where, "base goes round in a cycle: %s", table.concat(files, " -> ", again))
      end
      table.insert(needs, layer.from_file(load, source.path, where))
      top = needs[#needs].value
    end
    table.insert(layers, 1, top)
    source, where = base_of(top, presets), top.place "base"
  end
  return layers, source.preset
end

---Finds the line to blame for a broken rule between settings: the last one that sets a setting
---which the message names.
---@param layers runtime.Layer[]
---@param known table<string, any> has each setting's name as a key
---@return string
function chain.blame(layers, refusal, known)
  for index = #layers, 1, -1 do
    for word in string.gmatch(refusal, "[%w_]+") do
      if known[word] and layers[index].values[word] ~= nil then return layers[index].place(word) end
    end
  end
  return layers[#layers].place ""
end

return chain
