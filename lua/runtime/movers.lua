-- Which tuning each mover has, and the overrides of its own.

local native = require "runtime.native"
local behaviour = require "runtime.behaviour"
local chain = require "runtime.chain"
local library = require "runtime.library"
local loadouts = require "runtime.loadouts"
local recipes = require "runtime.recipes"
local settings = require "runtime.settings"
local tuning = require "runtime.tuning"
local values = require "runtime.values"

local movers = {}

---A tuning that movers share. A reload replaces its `tuning`.
---@class runtime.Root
---@field source runtime.Source
---@field tuning runtime.Tuning
---@field identity string? the rest is for snapshots: see recipes.lua
---@field recipe string?
---@field has_handles boolean? in its recipe
---@field number integer? if it holds functions
---@field summarized runtime.Tuning? the version that the next two are of: see loadouts.lua
---@field loadout runtime.Loadout
---@field summary runtime.SavedUse[]
---@field faults table? it was salvaged, and says nothing of settings: see salvage.messages
---@field predecessor runtime.Root? the one that it was made again from, which its number names

---@class runtime.Member
---@field root runtime.Root
---@field tuning runtime.Tuning the version that it has been given
---@field loadout runtime.Loadout? of that version
---@field overrides table<string, table>? params, by behaviour; the core keeps those of settings
---@field baseline table<string, table>? those that the scene gave it; both are copied on write

---@class runtime.RunEntry
---@field name string
---@field program runtime.Program
---@field params table
---@field first_state table? for a restore that has none for it

---What add_mover has read, and will commit once the core has taken the mover.
---@class runtime.Choice
---@field core runtime.Core
---@field root runtime.Root
---@field load runtime.Load?

---A herd that is added in a loop shares one root, and so one copy of each behaviour.
local function known_root(context, source)
  if not source.layer then return context.roots[source.preset or source.path] end
  local last = context.table_roots[source.layer.place ""]
  local old = last and last.source.layer
  local same = old
    and old.file == source.layer.file
    and values.same(old.values, source.layer.values)
  return same and last or nil
end

---@param context runtime.Context
---@return runtime.Choice
function movers.choose(context, given)
  local source, where = chain.source_of_call(given, context.world, native.presets)
  local root = known_root(context, source)
  if root then return { core = root.tuning.core, root = root } end
  local load = library.begin(context.library)
  root = { source = source, tuning = tuning.resolve(load, source, where) }
  return { core = root.tuning.core, root = root, load = load }
end

---@param context runtime.Context
---@param root runtime.Root
function movers.keep_root(context, root)
  local source = root.source
  if source.layer then
    context.table_roots[source.layer.place ""] = root
  else
    context.roots[source.preset or source.path] = root
  end
end

---An override that the behaviour no longer has a param for lies idle, until it has one again.
---@param use runtime.Use
local function params_with(use, overrides)
  if not overrides then return use.params end
  local params = values.merge(use.params, {})
  for key, value in pairs(overrides) do
    local default = use.behaviour.defaults[key]
    if default ~= nil then
      local fitted = behaviour.fit(value, default)
      if fitted ~= nil then params[key] = fitted end
    end
  end
  return values.freeze(params, "params")
end

---@param member runtime.Member
---@return runtime.RunEntry[]
function movers.entries(member)
  local runs = {}
  for index, use in ipairs(member.tuning.uses) do
    local params = params_with(use, member.overrides and member.overrides[use.name])
    runs[index] = { name = use.name, program = use.program, params = params }
  end
  return runs
end

---Gives a mover the behaviours of its root's tuning. Those that it has already keep their state.
---@param context runtime.Context
---@param member runtime.Member
function movers.attach(context, mover, member)
  member.tuning, member.loadout = member.root.tuning, loadouts.of(context, member.root)
  native.attach(mover, movers.entries(member), member.loadout)
end

---@param version runtime.Tuning
function movers.resume_all(mover, version)
  for _, use in ipairs(version.uses) do
    native.resume(mover, use.name)
  end
end

---@param context runtime.Context
---@param choice runtime.Choice
function movers.enrol(context, mover, choice)
  local root = choice.root
  if not root.identity then recipes.label(context, root) end
  native.set_archetype(mover, root.identity)
  if #root.tuning.needs > 0 or #root.tuning.uses > 0 then
    context.members[mover] = { root = root, tuning = root.tuning }
    movers.attach(context, mover, context.members[mover])
  end
  if choice.load then
    library.commit(choice.load)
    movers.keep_root(context, root)
  end
end

-- Overrides

---@return table<string, runtime.Use>
local function uses_by_name(member)
  local uses = {}
  for _, use in ipairs(member and member.tuning.uses or {}) do
    uses[use.name] = use
  end
  return uses
end

local function refuse_key(key, value, uses, place)
  if uses[key] then values.expected(place, key, "a table of params", value) end
  if key == "base" or key == "behaviours" then
    values.fail(place(key), "'%s' belongs in a tuning, and cannot be set for one mover", key)
  end
  settings.unknown(key, value, values.sorted(uses), place)
end

local function override_settings(mover, given, keys, place)
  if #keys == 0 then return end
  local core = native.tuning_of(mover)
  for _, key in ipairs(keys) do
    settings.set(core, key, given[key], place)
  end
  local refusal = native.override(mover, core, keys)
  if refusal then values.fail(place "", "%s", refusal) end
end

---mover:set. All is checked before anything changes.
---@param context runtime.Context
function movers.set(context, mover, given)
  local member, place = context.members[mover], values.at(native.caller() .. "mover:set: ")
  local uses, keys, params = uses_by_name(member), {}, {}
  local overrides = values.merge(member and member.overrides or {}, {})
  given = values.copy(given, place, context.world)
  for _, key in ipairs(values.names(given, place, "")) do
    if uses[key] and type(given[key]) == "table" then
      local checked = behaviour.check_params(uses[key].behaviour, given[key], place)
      overrides[key] = values.merge(overrides[key] or {}, checked)
      params[key] = params_with(uses[key], overrides[key])
    elseif settings.kinds[key] then
      keys[#keys + 1] = key
    else
      refuse_key(key, given[key], uses, place)
    end
  end
  override_settings(mover, given, keys, place)
  for name, frozen in pairs(params) do
    member.overrides = overrides
    native.set_params(mover, name, frozen)
  end
end

---@param context runtime.Context
function movers.unset_params(context, mover, name)
  local member = context.members[mover] --[[@as runtime.Member]]
  local overrides = values.merge(member.overrides or {}, {})
  overrides[name] = nil
  member.overrides = next(overrides) and overrides or nil
  native.set_params(mover, name, uses_by_name(member)[name].params)
end

return movers
