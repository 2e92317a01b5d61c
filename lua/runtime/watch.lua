-- Notices saved files. Each poll looks at the stamps of only a few, so that no frame pays for all.
-- Time is measured in rounds: WATCH_ROUND in src/script/world.c.

local native = require "runtime.native"
local reload = require "runtime.reload"

local watch = {}

---@class runtime.Watch
---@field paths string[] of this round
---@field count integer of those
---@field looked integer how many of those have had their look
---@field elapsed number of this round
---@field waited number? since a change was seen

-- Rounds to wait for a file that is missing, or is still being written.
local PATIENCE = 0.8
local MISSING = 0

---@return runtime.Watch
function watch.new() return { paths = {}, count = 0, looked = 0, elapsed = 1 } end

local function add(self, path)
  self.count = self.count + 1
  self.paths[self.count] = path
end

local function begin_round(self, context)
  self.count, self.looked, self.elapsed = 0, 0, 0
  for path in pairs(context.library.texts) do
    reload.sight(context, path)
  end
  for path in pairs(context.sights) do
    add(self, path)
  end
  for path in pairs(context.meshes) do
    add(self, path)
  end
end

---@return boolean suspect its stamp does not vouch for it
---@return boolean? unfinished
local function inspect(context, path)
  local known = context.sights[path] or context.meshes[path]
  local stamp, fresh = native.stamp(path)
  if not known or (stamp and stamp == known.stamp) then return false end
  return true, fresh or stamp == MISSING
end

local function has_changed(context, path)
  if not inspect(context, path) then return false end
  local sight = context.sights[path]
  return not sight or reload.look_at(path, sight) ~= sight
end

local function look_on(self, context, rounds)
  if self.elapsed >= 1 or rounds >= 1 then begin_round(self, context) end
  self.elapsed = self.elapsed + rounds
  while self.looked < self.count * math.min(self.elapsed, 1) do
    self.looked = self.looked + 1
    if has_changed(context, self.paths[self.looked]) then return true end
  end
  return false
end

---Files that were saved together are taken together. A mesh may be written for many seconds.
---@return table<string, true>? suspects nil to wait longer
local function gather(self, context)
  local suspects = {}
  begin_round(self, context)
  for index = 1, self.count do
    local path = self.paths[index]
    local suspect, unfinished = inspect(context, path)
    if unfinished and self.waited < PATIENCE then return nil end
    local exporting = unfinished and context.meshes[path] and native.stamp(path) ~= MISSING
    suspects[path] = suspect and not exporting or nil
  end
  return suspects
end

---@param context runtime.Context
---@param rounds number since the last poll
---@return table<string, true>? suspects the files to read now
function watch.poll(context, rounds)
  local self = context.watch
  if not self.waited and not look_on(self, context, rounds) then return nil end
  self.waited = (self.waited or 0) + rounds
  local suspects = gather(self, context)
  if suspects then self.waited = nil end
  return suspects
end

return watch
