-- Decides when a behaviour that an error paused has been mended. A pause keeps a signature: a
-- string that lists the files that could fix the error, with a digest of those files and of the
-- behaviour's params and settings. Snapshots hold the signature, so another process gives the same
-- answer.

local native = require "runtime.native"
local assets = require "runtime.assets"
local library = require "runtime.library"
local recipes = require "runtime.recipes"
local settings = require "runtime.settings"
local values = require "runtime.values"

local pauses = {}

---What one text adds to a signature.
---@class runtime.Summary
---@field text string|false false for a file that cannot be read
---@field digest integer
---@field settings string[] those that it names, and so may depend on

---A cached signature, valid while the library stays at `revision`.
---@class runtime.Signed
---@field revision integer
---@field culprit string
---@field signature string
---@field file string? the behaviour's own

---@return runtime.BehaviourUse?
local function use_of(record, name)
  for _, use in ipairs(record and record.tuning.uses or {}) do
    if use.name == name then return use end
  end
  return nil
end

-- The files of a behaviour

local function add_sources(code, found)
  for key, value in pairs(code) do
    local file = type(value) == "function" and native.source_of(value)
    if file then found[file] = true end
    if type(value) == "table" and key ~= "params" then add_sources(value, found) end
  end
end

---The files of an inline behaviour are those in which its functions are defined.
---@param context runtime.Context
---@return table<string, true> paths
local function own_files(context, record, use, culprit)
  if context.library.stock[use.name] == use.behaviour then return {} end
  for _, entry in ipairs(record.tuning.needs) do
    if entry.value == use.behaviour then return { [entry.path] = true } end
  end
  local found = culprit ~= "" and { [culprit] = true } or {}
  add_sources(use.behaviour.code, found)
  for _, path in ipairs(values.sorted(found)) do
    if context.scene_texts[path] then return values.merge(found, context.scene_texts) end
  end
  return found
end

---@param missed table<string, runtime.Wanted|runtime.Asset> by path
---@return table<string, true> paths those that one of `dependents` named
local function asked_for(missed, dependents)
  local paths = {}
  for path, file in pairs(missed) do
    for dependent in pairs(file.dependents) do
      if dependents[dependent] then paths[path] = true end
    end
  end
  return paths
end

---Adds the mover's other behaviours, all their modules, and the files that any of those failed to
---load. Tuning files are left out and only the values that they give count, so that editing an
---unrelated speed lifts no pause.
---@param context runtime.Context
---@return string[] scripts
---@return string[] assets
local function with_needs(context, record, own)
  for _, use in ipairs(record.tuning.uses) do
    own = values.merge(own, own_files(context, record, use, ""))
  end
  local found, entries = values.merge(own, {}), {}
  for _, entry in pairs(context.library.entries) do
    if own[entry.path] then table.insert(entries, entry) end
  end
  library.any(entries, function(entry) found[entry.path] = true end)
  local scripts = values.merge(found, asked_for(context.library.wanted, found))
  return values.sorted(scripts), values.sorted(asked_for(context.assets, found))
end

-- The digest of those files

---A saved game may name a file that this process has not loaded yet. It is watched from now on.
---@param context runtime.Context
---@param home string? the behaviour's own file
---@return string|false
local function text_in_force(context, path, home)
  local files = context.library
  local text = files.texts[path] or context.scene_texts[path]
  if text then return text end
  if not files.texts[home] then
    local known = context.summaries[path]
    if known then return known.text end
    return native.read(path) or false
  end
  local wanted = files.wanted[path]
  library.want(files, path, not wanted and native.read(path) or false, home)
  return files.wanted[path].text
end

---@return runtime.Summary
local function summarize(text)
  local code, named = string.gsub(text or "", "\r", ""), {}
  for _, name in ipairs(settings.names) do
    local word = settings.kinds[name] == "gaits" and "gait" or name
    if string.find(code, word, 1, true) then table.insert(named, name) end
  end
  return { text = text, digest = text and native.digest(code) or 0, settings = named }
end

---@param context runtime.Context
---@return integer
local function digest_of(context, record, paths, asset_paths, home)
  local parts = { release = native.lope.version, params = {}, settings = {} }
  for _, use in ipairs(record.tuning.uses) do
    parts.params[use.name] = recipes.encoded(context, use.params) or false
  end
  for index, path in ipairs(paths) do
    local text, summary = text_in_force(context, path, home), context.summaries[path]
    if not summary or summary.text ~= text then summary = summarize(text) end
    context.summaries[path], parts[index] = summary, summary.digest
    for _, name in ipairs(summary.settings) do
      parts.settings[name] = native.get(record.tuning.core, name)
    end
  end
  for _, path in ipairs(asset_paths) do
    table.insert(parts, assets.digest(context, path))
  end
  return native.digest(native.encode(parts, context.world))
end

---@return runtime.Named[]
local function names_of(context, paths)
  local named = {}
  for index, path in ipairs(paths) do
    named[index] = recipes.name_of(context, path)
  end
  return named
end

---@return string[]? paths nil if the list is damaged
local function paths_of(context, named)
  if type(named) ~= "table" then return nil end
  local paths = {}
  for index, name in ipairs(named) do
    paths[index] = recipes.path_of(context, name)
    if not paths[index] or string.find(paths[index], "\0", 1, true) then return nil end
  end
  return paths
end

-- For C

---@param context runtime.Context
---@param culprit string the file in which the error arose, or ""
---@return string? signature
---@return string? file the behaviour's own
function pauses.sign(context, mover, name, culprit)
  local record, files = context.records[mover], context.library
  local use = use_of(record, name)
  if not use then return nil end
  local last = use.signed
  if not last or last.revision ~= files.revision or last.culprit ~= culprit then
    local own = own_files(context, record, use, culprit)
    local paths, asset_paths = with_needs(context, record, own)
    local named = names_of(context, paths) --[[@as table]]
    local home = values.sorted(own)[1]
    named.assets = names_of(context, asset_paths)
    named.digest = digest_of(context, record, paths, asset_paths, home)
    local signature = native.encode(named, context.world)
    last = { revision = files.revision, culprit = culprit, signature = signature, file = home }
    use.signed = last
  end
  return last.signature, last.file
end

local function matches(context, record, use, signature)
  local ok, named = pcall(native.decode, signature, context.world)
  if not ok and named == "not enough memory" then error(named, 0) end
  local paths = ok and paths_of(context, named)
  local asset_paths = paths and paths_of(context, named.assets)
  if not asset_paths then return false end
  local home = values.sorted(own_files(context, record, use, ""))[1]
  return named.digest == digest_of(context, record, paths, asset_paths, home)
end

---@param context runtime.Context
---@param verdicts table<runtime.BehaviourUse, table<string, boolean>> those of this review so far
---@return boolean
function pauses.is_mended(context, signature, mover, name, verdicts)
  local record = context.records[mover]
  local use = use_of(record, name)
  if not use then return false end
  local known = verdicts[use] or {}
  if known[signature] == nil then
    known[signature] = not matches(context, record, use, signature)
  end
  verdicts[use] = known
  return known[signature]
end

return pauses
