-- Tracks each camera's tuning and its overrides.

local native = require "runtime.native"
local chain = require "runtime.chain"
local library = require "runtime.library"
local recipes = require "runtime.recipes"
local values = require "runtime.values"

local cameras = {}

---@alias runtime.Numbers table<string, number> by setting

---@class runtime.CameraTuning
---@field settings runtime.Numbers all of them
---@field needs runtime.Entry[] the files that it came from
---@field layers runtime.Layer[] base first

---What the runtime knows of one camera. A reload replaces its `tuning`.
---@class runtime.CameraRecord
---@field camera any
---@field source runtime.Source
---@field tuning runtime.CameraTuning
---@field recipe string?
---@field applied { settings: runtime.Numbers } the version that the camera has been given
---@field overrides runtime.Numbers replaced, never changed
---@field baseline runtime.Numbers? the overrides that the scene gave it
---@field late boolean? it was added after the scene was built

local NO_PRESETS = {}

local names, defaults = {}, {}
for index, setting in ipairs(native.lope.camera_settings()) do
  names[index], defaults[setting.name] = setting.name, setting.default
end

---@type string[]
cameras.names = names

-- Reading

local function check_setting(key, value, place, others)
  if not defaults[key] then
    local hint = values.suggest(key, table.move(names, 1, #names, #others + 1, others))
    values.fail(place(key), "unknown camera setting '%s'%s", key, hint)
  end
  if type(value) ~= "number" then values.expected(place, key, "a number", value) end
  local refusal = native.check_camera_setting(key, value)
  if refusal then values.fail(place(key), "%s", refusal) end
  return value
end

---@return runtime.CameraTuning
function cameras.resolve(load, source, where)
  local needs, settings = {}, values.merge(defaults, {})
  local layers = chain.read(load, source, where, needs, NO_PRESETS)
  for _, from in ipairs(layers) do
    for _, key in ipairs(values.names(from.values, from.place, "")) do
      if key ~= "base" then
        settings[key] = check_setting(key, from.values[key], from.place, { "base" })
      end
    end
  end
  local refusal = native.check_camera(settings)
  if refusal then values.fail(chain.blame(layers, refusal, defaults), "%s", refusal) end
  return { settings = settings, needs = needs, layers = layers }
end

-- Adding

---What add_camera has read, and will commit once the core has taken the camera.
---@param context runtime.Context
---@param overrides runtime.Numbers
---@return { settings: runtime.Numbers, rig: runtime.CameraRecord, load: runtime.Load }
function cameras.choose(context, given, overrides)
  local source, where = chain.source_of_call(given, context.world, NO_PRESETS)
  local load = library.begin(context.library)
  local tuning = cameras.resolve(load, source, where)
  local rig = { source = source, tuning = tuning, applied = tuning, overrides = overrides }
  rig.recipe, rig.late = recipes.of_source(context, source), not native.is_building(context.world)
  if not rig.late then rig.baseline = overrides end
  return { settings = values.merge(tuning.settings, overrides), rig = rig, load = load }
end

---@param context runtime.Context
function cameras.register(context, camera, choice)
  choice.rig.camera, context.rigs[camera] = camera, choice.rig
  library.commit(choice.load)
end

-- Overrides

---Implements camera:set. Every value is checked before anything changes.
---@param context runtime.Context
function cameras.set(context, camera, given)
  local place, changes = values.at(native.caller() .. "camera:set: "), {}
  given = values.copy(given, place, context.world)
  for _, key in ipairs(values.names(given, place, "")) do
    changes[key] = check_setting(key, given[key], place, {})
  end
  local refusal, rig = native.tune_camera(camera, changes), context.rigs[camera]
  if refusal then values.fail(place "", "%s", refusal) end
  if rig then rig.overrides = values.merge(rig.overrides, changes) end
end

---A camera that the host added directly to the core has no record, and goes back to the default.
---@param context runtime.Context
function cameras.unset(context, camera, key)
  local rig = context.rigs[camera]
  local settings = rig and rig.applied.settings or defaults
  local refusal = native.tune_camera(camera, { [key] = settings[key] })
  if refusal then values.fail(native.caller() .. "camera:unset: ", "%s", refusal) end
  if not rig then return end
  rig.overrides = values.merge(rig.overrides, {})
  rig.overrides[key] = nil
end

-- Reloading

---@param context runtime.Context
---@return runtime.CameraRecord[] rigs oldest first
function cameras.rigs(context)
  local rigs = {}
  for _, camera in ipairs(context.world:cameras()) do
    rigs[#rigs + 1] = context.rigs[camera]
  end
  return rigs
end

---Only the settings that the file has changed are applied, so those that a C host has set stay.
---@param rig runtime.CameraRecord
---@return runtime.Numbers
local function settings_under(rig, version)
  local settings = {}
  for key, value in pairs(version.settings) do
    local takes = value ~= rig.applied.settings[key] and not rig.overrides[key]
    settings[key] = takes and value or rig.camera:get(key)
  end
  return settings
end

---@param rig runtime.CameraRecord
---@return runtime.CameraTuning
function cameras.resolve_again(load, rig)
  local version = cameras.resolve(load, rig.source, "")
  local refusal = native.check_camera(settings_under(rig, version))
  if refusal then
    local where = chain.blame(version.layers, refusal, defaults)
    values.fail(where, "%s, with what was set on %s", refusal, rig.camera)
  end
  return version
end

---@param context runtime.Context
function cameras.update(context)
  for _, rig in ipairs(cameras.rigs(context)) do
    if rig.applied ~= rig.tuning then
      native.tune_camera(rig.camera, settings_under(rig, rig.tuning))
      rig.applied = rig.tuning
    end
  end
end

return cameras
