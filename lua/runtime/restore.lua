-- The runtime's share of a restore: the movers whose tuning or overrides differ from the
-- snapshot's, and the cameras. Nothing changes before `finish`; src/script/save/read.c calls these.

local native = require "runtime.native"
local cameras = require "runtime.cameras"
local library = require "runtime.library"
local movers = require "runtime.movers"
local recipes = require "runtime.recipes"
local tuning = require "runtime.tuning"
local values = require "runtime.values"

local restore = {}

local WHERE = "a saved tuning: "

---@class runtime.Plan
---@field context runtime.Context
---@field load runtime.Load
---@field roots table<string, runtime.Root> by recipe
---@field outdated any[] the movers whose tuning has been edited since they were saved
---@field rigs table<any, runtime.Rig|false> by camera

---@param context runtime.Context
---@return runtime.Plan
function restore.begin(context)
  local load = library.begin(context.library)
  return { context = context, load = load, roots = {}, outdated = {}, rigs = {} }
end

local function damaged(what) values.fail("", "the behaviours' state is damaged: %s", what) end

---@param plan runtime.Plan
---@return runtime.Root
local function root_for(plan, recipe)
  local context = plan.context
  local source, old = recipes.source(context, recipe, native.presets)
  local known = not source.layer and context.roots[source.preset or source.path]
  if known then return known end
  local root =
    { source = source, tuning = tuning.resolve(plan.load, source, WHERE), recipe = recipe }
  if not old then recipes.label(context, root) end
  return root
end

local function checked_overrides(context, overrides)
  if overrides == nil then return nil end
  if type(overrides) ~= "table" then damaged "what was set on a mover is wrong" end
  for _, params in pairs(overrides) do
    if type(params) ~= "table" then damaged "what was set on a mover is wrong" end
  end
  return values.copy(overrides, values.at(WHERE), context.world)
end

---@param plan runtime.Plan
---@param from runtime.Member|string|nil its own member, which stays; a recipe; or no behaviours
---@param version integer? of the tuning that it was saved with
---@return runtime.Member?
---@return table[] entries as for native.attach
function restore.mover(plan, mover, from, overrides, version)
  if not from then return nil, {} end
  local root = type(from) == "table" and from.root or plan.roots[from] or root_for(plan, from)
  if type(from) == "string" then plan.roots[from] = root end
  local member =
    { root = root, tuning = root.tuning, version = recipes.version(plan.context, root) }
  member.overrides = checked_overrides(plan.context, overrides)
  if version and version ~= member.version then table.insert(plan.outdated, mover) end
  return member, movers.entries(member)
end

local function checked_numbers(numbers)
  if type(numbers) ~= "table" then damaged "a camera is wrong" end
  for key, value in pairs(numbers) do
    if not values.find(cameras.names, key) or type(value) ~= "number" then
      damaged "a camera is wrong"
    end
  end
  return numbers
end

---@param plan runtime.Plan
---@param applied any the settings of the tuning that it was saved with
function restore.camera(plan, camera, recipe, overrides, applied)
  plan.rigs[camera] = false
  if recipe == nil then return end
  local old = plan.context.rigs[camera]
  local source = old and old.recipe == recipe and old.source
    or recipes.source(plan.context, recipe, {})
  local version = cameras.resolve(plan.load, source, WHERE)
  local settings = values.merge(version.settings, checked_numbers(applied))
  plan.rigs[camera] = {
    camera = camera,
    source = source,
    recipe = recipe,
    tuning = version,
    applied = values.same(settings, version.settings) and version or { settings = settings },
    overrides = checked_numbers(overrides),
  }
end

---A snapshot brings back what happened, and not old numbers: an edited tuning stays in force.
---@param plan runtime.Plan
function restore.finish(plan)
  local context = plan.context
  library.commit(plan.load)
  for _, root in pairs(plan.roots) do
    if not root.source.layer then movers.keep_root(context, root) end
  end
  for _, mover in ipairs(plan.outdated) do
    local version = context.members[mover].tuning
    if not native.check_swap(mover, version.core) then native.swap(mover, version.core) end
    movers.resume_all(mover, version)
  end
  for camera, rig in pairs(plan.rigs) do
    context.rigs[camera] = rig or nil
  end
  if next(plan.rigs) then cameras.update(context) end
end

local function find_same(contents, frozen)
  if not native.is_frozen(frozen) then return nil end
  if values.same(contents, frozen) then return frozen end
  for _, item in pairs(frozen) do
    local found = find_same(contents, item)
    if found then return found end
  end
  return nil
end

---A part of the params that a behaviour has kept in its state is that same table again.
function restore.freeze_again(contents, params)
  return find_same(contents, params) or values.freeze(contents, "params")
end

return restore
