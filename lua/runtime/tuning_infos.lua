-- A tuning info is what a snapshot stores about a mover's tuning: its recipe, its version, and a
-- summary of its behaviours. A restore uses the summary to report edits, and to find the behaviours
-- of a tuning whose file is gone. See src/script/snapshot/tuning_info.h.

local native = require "runtime.native"
local library = require "runtime.library"
local recipes = require "runtime.recipes"

local tuning_infos = {}

---One behaviour in a summary. The last three are there only for a tuning that is read from files.
---@class runtime.SavedUse
---@field name string
---@field code integer a digest, which comments and spacing do not change
---@field params integer a digest
---@field stock boolean?
---@field file runtime.Named?
---@field given table? the params that the tuning gives it

---@alias runtime.CodeDigests table<integer|"whole", integer> of the functions on each line; of all

-- Digests of code

---@param context runtime.Context
---@return runtime.CodeDigests
local function digests_of(context, path, text)
  local known = context.code_digests[path]
  if not known or known.text ~= text then
    known = { text = text, digests = native.digest_code(text) }
    context.code_digests[path] = known
  end
  return known.digests
end

local function mix(digest, word) return native.digest(string.pack("<i8", word), digest) end

---A module that a callback requires is left out, since another process may not have asked for it.
---@param entry runtime.Entry
local function add_file(context, digest, entry, seen)
  if seen[entry] then return digest end
  seen[entry], digest = true, mix(digest, digests_of(context, entry.path, entry.text).whole)
  for index = 1, entry.needed_at_load do
    digest = add_file(context, digest, entry.needs[index], seen)
  end
  return digest
end

---@param texts table<string, string> by path
---@return integer sum so that the order of the keys does not matter
local function sum_of_functions(context, code, texts)
  local sum = 0
  for key, item in pairs(code) do
    if type(item) == "table" and key ~= "params" then
      sum = sum + sum_of_functions(context, item, texts)
    elseif type(item) == "function" then
      local file, line = native.source_of(item)
      local text = texts[file] or context.scene_texts[file]
      sum = sum + (text and digests_of(context, file, text)[line] or 0)
    end
  end
  return sum
end

---For an inline behaviour only the callbacks count, since the rest of the file is not its code.
---@param context runtime.Context
---@param version runtime.Tuning
---@param use runtime.BehaviourUse
---@return integer
local function code_digest(context, version, use)
  if use.entry then return add_file(context, 0, use.entry, {}) end
  if use.stock then return digests_of(context, use.name, native.stock[use.name]).whole end
  local texts, code = {}, use.behaviour.code
  library.any(version.needs, function(entry) texts[entry.path] = entry.text end)
  return mix(native.digest_value(code), sum_of_functions(context, code, texts))
end

-- Writing

---@param template runtime.Template
local function is_read_from_files(template)
  local base = template.tuning.layers[1]
  return template.faults ~= nil or base ~= nil and not base.from_call
end

---@param template runtime.Template
---@param use runtime.BehaviourUse
---@return runtime.SavedUse
local function summary_of(context, template, use)
  local found = use.behaviour
  found.digest = found.digest or code_digest(context, template.tuning, use)
  local saved = { name = use.name, code = found.digest, params = native.digest_value(use.params) }
  if is_read_from_files(template) then
    saved.stock, saved.file = use.stock, recipes.name_of(context, use.entry and use.entry.path)
    saved.given = next(use.given) and recipes.writable(context, use.given) or nil
  end
  return saved
end

---@param context runtime.Context
---@param template runtime.Template
---@return runtime.TuningInfo
function tuning_infos.of(context, template)
  local version = template.tuning
  if template.summarized == version then return template.tuning_info end
  local uses = {}
  for index, use in ipairs(version.uses) do
    uses[index] = summary_of(context, template, use)
  end
  local summary, digest = native.encode(uses, context.world), recipes.version(context, template)
  template.tuning_info = native.tuning_info(
    template.recipe,
    summary,
    template.number and template,
    digest,
    template.has_handles
  )
  template.summary, template.summarized = uses, version
  return template.tuning_info
end

-- Reading

---@param context runtime.Context
---@param bytes string?
---@return table<integer|string, runtime.SavedUse> summary in order, and by name
function tuning_infos.read_summary(context, bytes)
  local list, summary = bytes and native.decode(bytes, context.world) or {}, {}
  if type(list) ~= "table" then recipes.damaged "a tuning is wrong" end
  for index, use in ipairs(list) do
    if type(use) ~= "table" or type(use.name) ~= "string" then
      recipes.damaged "a tuning is wrong"
    end
    summary[index], summary[use.name] = use, use
  end
  return summary
end

---@param context runtime.Context
---@param template runtime.Template
---@param saved table<integer|string, runtime.SavedUse>
---@param saved_values table? of the table that the tuning was, since a digest leaves out handles
---@return table<string, string> edits a message for each behaviour that has been edited, by name
function tuning_infos.edits(context, template, saved, saved_values)
  local edits, layer = {}, not template.faults and saved_values and template.source.layer
  tuning_infos.of(context, template)
  for _, use in ipairs(template.summary) do
    local name, old = use.name, saved[use.name]
    local given = layer and type(layer.values[name]) == "table" and layer.values[name]
    local old_given = given and saved_values and saved_values[name]
    if old and old.code ~= use.code then
      edits[name] = string.format("the behaviour '%s' was edited", name)
    elseif
      old and old.params ~= use.params
      or old_given and recipes.names_other_handles(given, old_given)
    then
      edits[name] = string.format("the params of '%s' were edited", name)
    end
  end
  return edits
end

return tuning_infos
