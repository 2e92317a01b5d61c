-- Takes the files that have changed, and leaves the last good version of those that are wrong.

local native = require "runtime.native"
local assets = require "runtime.assets"
local cameras = require "runtime.cameras"
local chain = require "runtime.chain"
local changes = require "runtime.changes"
local environment = require "runtime.environment"
local library = require "runtime.library"
local meshes = require "runtime.meshes"
local movers = require "runtime.movers"
local parts = require "runtime.parts"
local settings = require "runtime.settings"
local tuning = require "runtime.tuning"
local values = require "runtime.values"

local reload = {}

---A file as it was when it was last looked at.
---@class runtime.Sight
---@field text string|false false if it could not be read
---@field stamp integer?
---@field failure string? why it could not be read
---@field refusal string? what has been said of this version

---One call's work.
---@class runtime.Round
---@field context runtime.Context
---@field roots (runtime.Root|runtime.Rig)[]
---@field holders table<runtime.Root|runtime.Rig, any[]> the movers of each
---@field edits table<string, string> by path: texts that have not been taken yet
---@field refusals table<string, string> by path
---@field tried table<string, string|false> files that only a refused version names
---@field taken { path: string, changed: runtime.Changes }[]

-- Looking

---Gives a sight to each file that has been read since the last look.
function reload.sight_new(context)
  local sights = context.sights
  for path, text in pairs(context.library.texts) do
    sights[path] = sights[path] or { text = text }
  end
  for path, wanted in pairs(context.library.wanted) do
    sights[path] = sights[path] or { text = wanted.text }
  end
end

---@param last runtime.Sight
---@return runtime.Sight sight `last` itself, if the text is the same
function reload.look_at(path, last)
  local stamp = native.stamp(path)
  local text, failure = native.read(path)
  if (text or false) ~= last.text then
    return { text = text or false, failure = failure, stamp = stamp }
  end
  last.stamp = stamp
  return last
end

---@return table<string, runtime.Sight>? sights nil if no file has changed since the last look
local function look(context, suspects)
  local sights, changed = context.sights, nil
  reload.sight_new(context)
  for path, last in pairs(sights) do
    local sight = (not suspects or suspects[path]) and reload.look_at(path, last) or last
    if sight ~= last then
      changed = changed or values.merge(sights, {})
      changed[path] = sight
    end
  end
  return changed
end

-- Trying

local function check_holders(holders, version)
  for _, mover in ipairs(holders) do
    local refusal = native.check_swap(mover, version.core)
    if refusal then
      local where = chain.blame(version.layers, refusal, settings.kinds)
      local is_of_surface = refusal:find "max_nodes"
      values.fail(where, is_of_surface and "%s" or "%s, with what was set on %s", refusal, mover)
    end
  end
end

local function resolve(round, load, root)
  if root.camera then return cameras.resolve_again(load, root) end
  local version = tuning.resolve(load, root.source, "")
  if not root.faults then check_holders(round.holders[root], version) end
  return version
end

---@return table versions by root
local function resolve_stale(round, load)
  local versions = {}
  for _, root in ipairs(round.roots) do
    if library.is_stale(load, root.tuning.needs) then
      versions[root] = resolve(round, load, root)
    end
  end
  return versions
end

local function commit(round, load, versions)
  local changed = {}
  for root, version in pairs(versions) do
    local note_changes = root.camera and changes.of_camera or changes.of_tuning
    note_changes(root.tuning, version, changed)
  end
  library.commit(load)
  for root, version in pairs(versions) do
    root.tuning = version
  end
  for _, path in ipairs(values.sorted(load.edits)) do
    round.edits[path], round.refusals[path] = nil, nil
    if next(versions) then table.insert(round.taken, { path = path, changed = changed }) end
  end
end

---Takes all of `edits`, or none.
---@return string? refusal
local function attempt(round, edits)
  local load = library.begin(round.context.library, edits)
  local ok, result = pcall(resolve_stale, round, load)
  if ok then return commit(round, load, result) end
  if result == "not enough memory" then error(result, 0) end
  round.tried = values.merge(round.tried, load.tried)
  return tostring(result)
end

---@return boolean any whether a file was taken
local function take_singly(round)
  local any = false
  for _, path in ipairs(values.sorted(round.edits)) do
    round.refusals[path] = attempt(round, { [path] = round.edits[path] })
    any = any or not round.refusals[path]
  end
  return any
end

local function culprit(refusal, edits)
  for path in pairs(edits) do
    if string.sub(refusal, 1, #path + 1) == path .. ":" then return path end
  end
  return nil
end

---For files that only work together, such as a behaviour and a tuning with a param renamed in both.
---@return boolean any
local function take_together(round)
  local edits = values.merge(round.edits, {})
  while #values.sorted(edits) > 1 do
    local refusal = attempt(round, edits)
    if not refusal then return true end
    local path = culprit(refusal, edits)
    if not path then break end
    edits[path] = nil
  end
  return false
end

-- A round

local function add_root(round, root)
  if round.holders[root] then return end
  round.holders[root] = {}
  table.insert(round.roots, root)
end

---A file that named a bad one is taken anew when that is saved, so that it tries again.
local function wake_askers(round, sights)
  local files = round.context.library
  for path, wanted in pairs(files.wanted) do
    if sights[path].text ~= wanted.text then
      files.wanted[path], files.revision = nil, files.revision + 1
      for asker in pairs(wanted.askers) do
        if files.texts[asker] and sights[asker].text then
          round.edits[asker] = sights[asker].text
        end
      end
    end
  end
end

---@return runtime.Round
local function begin(context, sights)
  local round = { context = context, roots = {}, holders = {} }
  round.edits, round.refusals, round.tried, round.taken = {}, {}, {}, {}
  for _, name in ipairs(values.sorted(context.roots)) do
    add_root(round, context.roots[name])
  end
  for _, mover in ipairs(context.world:movers()) do
    local member = context.members[mover]
    if member then
      add_root(round, member.root)
      table.insert(round.holders[member.root], mover)
    end
  end
  for _, rig in ipairs(cameras.rigs(context)) do
    add_root(round, rig)
  end
  for path, text in pairs(context.library.texts) do
    local sight = sights[path]
    if not sight.text then
      round.refusals[path] = sight.failure
    elseif sight.text ~= text or context.sights[path].refusal then
      round.edits[path] = sight.text
    end
  end
  wake_askers(round, sights)
  return round
end

---One behaviour's new code may be the cure for another.
local function has_new_code(old, new)
  for index, use in ipairs(new.uses) do
    if not old.uses[index] or old.uses[index].program ~= use.program then return true end
  end
  return false
end

---The parts of their params that its behaviours hold become the edited ones.
---@param member runtime.Member
local function attach_again(context, mover, member)
  local states, old = native.lent_states(mover) or {}, {}
  for name in pairs(states) do
    old[name] = mover:get(name)
  end
  movers.attach(context, mover, member)
  for _, use in ipairs(member.tuning.uses) do
    local before, after = old[use.name], mover:get(use.name)
    if before and before ~= after then
      native.run(environment.SCENE_SHARE, parts.follow_edit, states[use.name], before, after)
    end
  end
end

---Every mover gets its behaviours anew, so that they go on running oldest mover first.
local function update_movers(context)
  for _, mover in ipairs(context.world:movers()) do
    local member = context.members[mover]
    if member then
      local old, new = member.tuning, member.root.tuning
      if old ~= new and not member.root.faults then native.swap(mover, new.core) end
      attach_again(context, mover, member)
      local original = context.originals[mover]
      if original and original.root == member.root then original.tuning = new end
      if has_new_code(old, new) then movers.resume_all(mover, new) end
    end
  end
  native.sweep(context.world)
end

---Lets go of old code, and of files that no tuning names any more.
local function forget_unused(round)
  local context, entries, texts, seen = round.context, {}, {}, {}
  for _, root in ipairs(round.roots) do
    library.any(root.tuning.needs, function(entry)
      entries[entry.key], texts[entry.path] = entry, entry.text
    end, seen)
  end
  context.library.entries, context.library.texts, context.table_roots = entries, texts, {}
end

---@return string[] messages those that have not been given before
local function note_refusals(round, sights)
  local context, messages, kept = round.context, {}, {}
  for path, text in pairs(round.tried) do
    kept[path] = { text = text }
  end
  for _, path in ipairs(values.sorted(context.library.texts)) do
    local sight, refusal = sights[path], round.refusals[path]
    if refusal and refusal ~= sight.refusal and not values.find(messages, refusal) then
      table.insert(messages, refusal)
    end
    if sight and (refusal or sight.text == context.library.texts[path]) then
      sight.refusal, kept[path] = refusal, sight
    else
      kept[path] = nil
    end
  end
  context.sights, context.library.listed = kept, false
  return messages
end

local function take_scripts(context, suspects)
  local sights = look(context, suspects)
  if not sights then return 0, {} end
  local round = begin(context, sights)
  repeat
    local progress = take_singly(round) or take_together(round)
  until not progress
  update_movers(context)
  cameras.update(context)
  forget_unused(round)
  native.review_pauses(context.world)
  local messages = note_refusals(round, sights)
  for _, file in ipairs(round.taken) do
    changes.report(context.world, file.path, file.changed)
  end
  return #round.taken, messages
end

---@param context runtime.Context
---@param suspects table<string, true>? the only files to read
---@return integer taken
---@return string[] messages
function reload.run(context, suspects)
  local taken, messages = take_scripts(context, suspects)
  taken = taken + assets.reload(context, suspects)
  return taken + meshes.reload(context, suspects, messages), messages
end

return reload
