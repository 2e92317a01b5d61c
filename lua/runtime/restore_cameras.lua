-- Restores a camera's tuning and its overrides. See restore.lua.

local native = require "runtime.native"
local cameras = require "runtime.cameras"
local originals = require "runtime.originals"
local recipes = require "runtime.recipes"
local values = require "runtime.values"

local restore_cameras = {}

local WHERE = recipes.WHERE

---@return runtime.Numbers
local function checked_numbers(numbers)
  if type(numbers) ~= "table" then recipes.damaged "a camera is wrong" end
  for key, value in pairs(numbers) do
    if not values.find(cameras.names, key) or type(value) ~= "number" then
      recipes.damaged "a camera is wrong"
    end
  end
  return numbers
end

---Rebuilds a scene camera's record from today's files, or keeps the last good tuning if they do not
---load.
---@param plan runtime.RestorePlan
---@param original runtime.CameraRecord
---@return runtime.CameraRecord
local function scene_rig(plan, original)
  local ok, version = values.try(cameras.resolve, plan.load, original.source, WHERE)
  return values.merge(original, { tuning = ok and version or nil })
end

---Rebuilds the record of a camera that the scene did not make. If its file does not load, its saved
---settings become its tuning.
---@param plan runtime.RestorePlan
---@param saved runtime.Saved
---@param settings runtime.Numbers
---@return runtime.CameraRecord
---@return string? fault
local function late_rig(plan, saved, settings)
  local context = plan.context
  local recipe = plan.recipes[saved.recipe] or recipes.read(context, saved.recipe)
  plan.recipes[saved.recipe] = recipe
  local source = recipes.source(context, recipe, {}) or {}
  local ok, version = values.try(cameras.resolve, plan.load, source, WHERE)
  local fault = not ok
      and "a camera keeps its saved settings, as its tuning does not load: " .. recipes.cause_of(
        version
      )
    or nil
  if fault then
    source = { layer = { values = settings, place = values.at(WHERE), inline = {} } }
    version = cameras.resolve(plan.load, source, WHERE)
  end
  local bytes = fault and recipes.of_source(context, source) or recipe.bytes
  return { source = source, recipe = bytes, tuning = version, late = saved.late }, fault
end

---@param rig runtime.CameraRecord
---@param old runtime.Numbers the settings that the core is known to give it
---@return runtime.Numbers settings its overrides, and those of its tuning that are not as in `old`
local function settings_to_set(rig, old)
  local settings = values.merge(rig.overrides, {})
  for name, value in pairs(rig.tuning.settings) do
    if value ~= old[name] then settings[name] = settings[name] or value end
  end
  return settings
end

---Returns a message for an edit of the camera's file. The core reports a setting that now has the
---scene's value.
---@param old runtime.Numbers
---@param new runtime.Numbers
---@param original runtime.CameraRecord|false|nil
---@return string?
local function difference(old, new, original)
  local made = original and values.merge(original.tuning.settings, original.baseline or {}) or {}
  for name, value in pairs(new) do
    if value ~= old[name] and value ~= made[name] then return "a camera's file was edited" end
  end
  return nil
end

---@param plan runtime.RestorePlan
---@param saved runtime.Saved
---@param applied any the settings of the tuning that it was saved with
---@return string[] differences
function restore_cameras.saved(plan, saved, applied, camera)
  local context = plan.context
  local original = not saved.late and context.original_rigs[camera]
  plan.rigs[camera] = false
  if not saved.recipe then return {} end
  local overrides = checked_numbers(saved.overrides or {})
  local rig, fault
  if original then
    rig = scene_rig(plan, original)
  else
    rig, fault = late_rig(plan, saved, checked_numbers(applied))
  end
  rig.camera, rig.applied, rig.overrides = camera, rig.tuning, overrides
  if original and saved.knows_baseline then
    local was = checked_numbers(saved.baseline or {})
    rig.overrides = originals.merge(context, overrides, was, original.baseline)
  end
  plan.rigs[camera] = rig
  applied = values.merge(rig.tuning.settings, checked_numbers(applied))
  if values.same(applied, rig.tuning.settings) and values.same(overrides, rig.overrides) then
    return { fault }
  end
  local old = values.merge(applied, overrides)
  plan.camera_settings[camera] = settings_to_set(rig, old)
  return { difference(old, plan.camera_settings[camera], original) }
end

---A camera that the snapshot lacks is as the scene made it.
---@param plan runtime.RestorePlan
function restore_cameras.if_new(plan, camera)
  if plan.rigs[camera] ~= nil then return end
  local original = plan.context.original_rigs[camera]
  local rig = original and scene_rig(plan, original)
  plan.rigs[camera] = rig or false
  if not rig then return end
  plan.camera_settings[camera] = settings_to_set(rig, rig.applied.settings)
  rig.applied = rig.tuning
end

---@param plan runtime.RestorePlan
function restore_cameras.finish(plan)
  for camera, rig in pairs(plan.rigs) do
    plan.context.rigs[camera] = rig or nil
  end
  for camera, settings in pairs(plan.camera_settings) do
    native.tune_camera(camera, settings)
  end
end

return restore_cameras
