-- A recipe is a string that says where a tuning came from. A snapshot holds it, so that a mover or
-- a camera that is not in the world can be given its tuning again.

local native = require "runtime.native"
local paths = require "runtime.paths"
local values = require "runtime.values"

local recipes = {}

---@alias runtime.Named { near: string?, path: string? } a file: beside the scene, or anywhere

---A saved game must open wherever the game is installed.
---@param context runtime.Context
---@return runtime.Named?
function recipes.name_of(context, path)
  local folder = string.match(context.home or "", "^.*[/\\]") or ""
  if not path then return nil end
  if string.sub(path, 1, #folder) ~= folder then return { path = path } end
  return { near = string.sub(path, #folder + 1) }
end

---@return string?
function recipes.path_of(context, named)
  if type(named) ~= "table" then return nil end
  if type(named.near) == "string" then return paths.beside(named.near, context.home) end
  return type(named.path) == "string" and named.path or nil
end

---@return string? bytes nil if they hold a function, or the like
function recipes.encoded(context, value)
  local ok, result = pcall(native.encode, value, context.world)
  if not ok and result == "not enough memory" then error(result, 0) end
  return ok and result or nil
end

---@param context runtime.Context
---@param source runtime.Source
---@return string?
function recipes.of_source(context, source)
  local layer = source.layer
  return recipes.encoded(context, {
    preset = source.preset,
    file = recipes.name_of(context, source.path),
    values = layer and layer.values,
    caller = layer and recipes.name_of(context, layer.file),
  })
end

---What a scene's mover is, in a way that editing the numbers does not change.
---@param root runtime.Root
---@return string
local function identity_of(root)
  local source = root.source
  if not source.layer then return source.preset or paths.stem(source.path) end
  local names = { paths.stem(source.layer.values.base or native.presets[1]) }
  for _, item in ipairs(source.layer.values.behaviours or {}) do
    names[#names + 1] = type(item) == "table" and item.name or paths.stem(item)
  end
  return table.concat(names, " ")
end

---A tuning that cannot be written is numbered instead, and kept once a snapshot has named it.
---@param context runtime.Context
---@param root runtime.Root
function recipes.label(context, root)
  local identity = identity_of(root)
  root.identity = identity
  root.recipe = recipes.of_source(context, root.source)
  if root.recipe then return end
  context.numbered = context.numbered + 1
  context.unwritten[context.numbered], root.pin = root, context.pinned
  root.recipe = native.encode({ number = context.numbered, identity = identity }, context.world)
end

---It changes with each file that the tuning needs, and with the table that it was given as.
---@param context runtime.Context
---@param root runtime.Root
---@return integer
function recipes.version(context, root)
  local version, layer = root.tuning, root.source.layer
  if version.digest then return version.digest end
  local digest = native.digest(layer and recipes.encoded(context, layer.values) or "")
  for _, entry in ipairs(version.needs) do
    digest = native.digest((string.gsub(entry.text, "\r", "")), digest)
  end
  version.digest = digest | 1
  return version.digest
end

local function unwritten(context, written, recipe)
  local root = context.unwritten[written.number]
  if root and root.recipe == recipe then return root.source, root end
  values.fail(
    "",
    "the snapshot has a mover (%s) that was added after the first tick, with a behaviour written "
      .. "out in a table; only the world that saved it can restore that, so put it in a file",
    string.sub(tostring(written.identity), 1, 100)
  )
end

---@param context runtime.Context
---@param presets string[]
---@return runtime.Source
---@return runtime.Root? root the one that it names by number
function recipes.source(context, recipe, presets)
  local written = type(recipe) == "string" and native.decode(recipe, context.world)
  if type(written) ~= "table" then written = { preset = false } end
  if written.number then return unwritten(context, written, recipe) end
  if type(written.values) == "table" then
    local place, file = values.at "a saved tuning: ", recipes.path_of(context, written.caller)
    local given = values.copy(written.values, place, context.world)
    return { layer = { values = given, place = place, file = file, from_call = true, inline = {} } }
  end
  local path = recipes.path_of(context, written.file)
  if path then return { path = path } end
  if written.preset ~= presets[1] and not values.find(presets, written.preset) then
    values.fail("", "the behaviours' state is damaged: a tuning is wrong")
  end
  return { preset = written.preset }
end

return recipes
