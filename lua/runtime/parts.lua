-- A behaviour may keep a part of its params in its state. This finds that part again after the
-- params have been edited, for a restore and for a reload.
--
-- A part's peers are the tables that its path leads to when each index may be any index. Their
-- digests tell which of today's peers are new or edited, and only those can be the part.

local native = require "runtime.native"
local values = require "runtime.values"

local parts = {}

local DIGEST = "<I4"
local MOST_DELETED = 256 -- peers; it bounds the work for a forged list of them

---@class runtime.PartIndex
---@field links table<table, { parent: table?, key: any }> by part
---@field paths table<table, any[]> by part; those that have been asked for
---@field peers table<table, string> likewise

---@type table<table, runtime.PartIndex> by params
local indexes = setmetatable({}, { __mode = "k" })

---@type table<table, table<table, table|false>> by saved copy, and then by params
local matches = setmetatable({}, { __mode = "k" })

local function is_index(key) return math.type(key) == "integer" end

local function short_digest(part) return native.digest_value(part) & 0xffffffff end

-- Where a part is

local function add_links(links, parent)
  for key, item in pairs(parent) do
    if native.is_frozen(item) and (is_index(key) or type(key) == "string") then
      links[item] = { parent = parent, key = key }
      add_links(links, item)
    end
  end
  return links
end

---@return table[] peers in the order of their lists
local function peers_at(params, path)
  local found = { params }
  for _, key in ipairs(path) do
    local inner = {}
    for _, parent in ipairs(found) do
      for index = 1, is_index(key) and #parent or 1 do
        local item = parent[is_index(key) and index or key]
        if native.is_frozen(item) then inner[#inner + 1] = item end
      end
    end
    found = inner
  end
  return found
end

---@param index runtime.PartIndex
local function note_peers(index, params, part, path)
  local peers, digests = peers_at(params, path), {}
  for place, peer in ipairs(peers) do
    digests[place] = string.pack(DIGEST, short_digest(peer))
  end
  local text = table.concat(digests)
  for _, peer in ipairs(peers) do
    index.peers[peer] = text
  end
  index.peers[part] = text
end

---@param params table
---@param part table a frozen one
---@return any[]? path its keys from `params` down; nil if it is no part of them
---@return string? peers their digests
function parts.place(params, part)
  local index = indexes[params]
    or { links = add_links({ [params] = {} }, params), paths = {}, peers = {} }
  indexes[params] = index
  local link = index.links[part]
  if not link then return nil end
  if not index.paths[part] then
    local path = {}
    while link.parent do
      table.insert(path, 1, link.key)
      link = index.links[link.parent]
    end
    if not index.peers[part] then note_peers(index, params, part, path) end
    index.paths[part] = path
  end
  return index.paths[part], index.peers[part]
end

-- Finding a part after an edit

local function part_at(params, path)
  for _, key in ipairs(path) do
    params = params[key]
    if not native.is_frozen(params) then return nil end
  end
  return params
end

local function find_equal(contents, frozen)
  if not native.is_frozen(frozen) then return nil end
  if values.same(contents, frozen) then return frozen end
  for _, item in pairs(frozen) do
    local found = find_equal(contents, item)
    if found then return found end
  end
  return nil
end

local function name_of(part) return part.name or part.id end

---@return number share of the keys of either, but for a name, under which both have the same value
local function likeness(a, b)
  local keys, equal = 0, 0
  for key in pairs(values.merge(a, b)) do
    if key ~= "name" and key ~= "id" then
      keys, equal = keys + 1, equal + (values.same(a[key], b[key]) and 1 or 0)
    end
  end
  return equal / math.max(keys, 1)
end

---@param digests string those of the old peers
---@return table[] edited the peers that are like none of those
---@return integer missing how many of those are like no peer
local function compare_peers(peers, digests)
  local unmatched, edited, missing = {}, {}, #digests // 4
  for at = 1, 4 * math.min(missing, #peers + MOST_DELETED), 4 do
    local digest = string.unpack(DIGEST, digests, at)
    unmatched[digest] = (unmatched[digest] or 0) + 1
  end
  for _, peer in ipairs(peers) do
    local digest = short_digest(peer)
    if (unmatched[digest] or 0) > 0 then
      unmatched[digest], missing = unmatched[digest] - 1, missing - 1
    else
      edited[#edited + 1] = peer
    end
  end
  return edited, missing
end

---Returns the edited peers with the old part's name or, if there are none, those that differ from
---it only by name.
local function candidates_for(old, edited)
  local namesakes, others, name = {}, {}, name_of(old)
  for _, peer in ipairs(edited) do
    if values.same(name_of(peer), name) then
      namesakes[#namesakes + 1] = peer
    elseif likeness(old, peer) == 1 then
      others[#others + 1] = peer
    end
  end
  return #namesakes > 0 and namesakes or others, name ~= nil and #namesakes == 1
end

---@return table<table, true> best those that no other is more alike than
---@return number likeness
local function most_alike(old, candidates)
  local best, most = {}, 0
  for _, peer in ipairs(candidates) do
    local share = likeness(old, peer)
    if share > most then
      best, most = {}, share
    end
    best[peer] = share == most or nil
  end
  return best, most
end

local function find_edited(old, in_place, peers, digests)
  local edited, missing = compare_peers(peers, digests)
  local candidates, is_named = candidates_for(old, edited)
  if is_named then return candidates[1] end
  if missing > #edited then return nil end -- some were deleted, and it may be one of those
  local best, share = most_alike(old, candidates)
  if missing == #edited and best[in_place] then return in_place end
  local first = next(best)
  return first and not next(best, first) and share >= 0.5 and first or nil
end

local function has_index(path)
  for _, key in ipairs(path) do
    if is_index(key) then return true end
  end
  return false
end

---A digest cannot tell handles apart, and frames are equal only by digest, so both tests are made.
---@return table? part nil when in doubt
local function find(old, path, digests, params)
  local in_place, peers = part_at(params, path), peers_at(params, path)
  if in_place and (not has_index(path) or values.same(old, in_place)) then return in_place end
  for _, peer in ipairs(peers) do
    if values.same(old, peer) then return peer end
  end
  if in_place and native.digest_value(old) == native.digest_value(in_place) then return in_place end
  return find_edited(old, in_place, peers, digests) or find_equal(old, params)
end

---Finds a saved part in today's params, when the table at its path is no longer the same.
---@param path any[]
---@param digests string
---@param contents table what it held
---@param params table? nil for a behaviour that is gone
---@return table part today's, or else `copy`
---@return table copy the contents, frozen
---@return boolean lost
function parts.restore(path, digests, contents, params)
  local copy = values.freeze(contents, "params")
  if not params then return copy, copy, false end
  local known = matches[copy] or setmetatable({}, { __mode = "k" })
  if known[params] == nil then known[params] = find(copy, path, digests, params) or false end
  matches[copy] = known
  return known[params] or copy, copy, not known[params]
end

---For a frozen table that was saved with no place: an equal part of the params, or else a copy.
---@param contents table
---@param params table?
---@return table
function parts.freeze_again(contents, params)
  return find_equal(contents, params) or values.freeze(contents, "params")
end

---For a reload: replaces each part of the `old` params that a state holds by that of the `new`.
---@param state table
---@param old table
---@param new table
function parts.follow_edit(state, old, new)
  local waiting, seen = { state }, { [state] = true }
  while #waiting > 0 do
    local holder = table.remove(waiting)
    for key, item in next, holder do
      if type(item) == "table" and native.is_frozen(item) then
        local path, digests = parts.place(old, item)
        if path and digests then rawset(holder, key, (parts.restore(path, digests, item, new))) end
      elseif type(item) == "table" and not seen[item] then
        waiting[#waiting + 1], seen[item] = item, true
      end
    end
  end
end

return parts
