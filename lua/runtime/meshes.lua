-- Which solids came from which mesh file, and giving them its new triangles.

local native = require "runtime.native"
local changes = require "runtime.changes"
local values = require "runtime.values"

local meshes = {}

---@class runtime.MeshFile
---@field solids table<any, true> weakly
---@field digest integer of the bytes that they all have; 0 if they differ
---@field stamp integer? when it was last read
---@field refusal string? what has been said of it since it was last good

---@param context runtime.Context
function meshes.enrol(context, path, solid, digest)
  local file = context.meshes[path]
    or { solids = setmetatable({}, { __mode = "k" }), digest = digest }
  if file.digest ~= digest then
    file.digest, file.stamp = 0, nil
  end
  file.solids[solid], context.meshes[path] = true, file
  context.library.listed = false
end

---@return any[] solids in an order that is the same in every run
local function living(file)
  local solids = {}
  for solid in pairs(file.solids) do
    solids[#solids + 1] = solid.valid and solid or nil
  end
  table.sort(solids, function(a, b) return a.id < b.id end)
  return solids
end

---@param file runtime.MeshFile
---@return boolean taken
local function take(world, path, file, solids, messages)
  local stamp, before = native.stamp(path), solids[1].triangle_count
  if stamp and stamp == file.stamp then return false end
  local digest, refusal = native.reload_mesh(world, path, file.digest, solids)
  if refusal and refusal ~= file.refusal then table.insert(messages, refusal) end
  local taken = not refusal and (digest ~= file.digest or file.refusal ~= nil)
  file.stamp, file.refusal = stamp, refusal
  if not taken then return false end
  local changed = {}
  file.digest = digest
  changes.note(changed, "triangle_count", before, solids[1].triangle_count)
  changes.report(world, path, changed)
  return true
end

---@param context runtime.Context
---@param suspects table<string, true>?
---@param messages string[] gets the refusals that are new
---@return integer taken
function meshes.reload(context, suspects, messages)
  local taken = 0
  for _, path in ipairs(values.sorted(context.meshes)) do
    local file = context.meshes[path]
    if not suspects or suspects[path] then
      local solids = living(file)
      if #solids == 0 then
        context.meshes[path] = nil
      elseif take(context.world, path, file, solids, messages) then
        taken = taken + 1
      end
    end
  end
  return taken
end

return meshes
