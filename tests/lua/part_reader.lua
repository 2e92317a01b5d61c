-- The behaviours' part of a snapshot, read by docs/formats.md alone.

local formats = require "formats"

local Reader = formats.Reader
local part = {}

local VALUES = {}

-- A handle is such as { mover = its number }.
local function value(r, tree)
  local name = assert(formats.tags[r:u8()], "it has a tag that the page lacks")
  if not VALUES[name] then return { [name] = r:varint() } end
  return VALUES[name](r, tree)
end

local function numbered(r, item)
  table.insert(r.numbered, item)
  return item
end

local function contents(r, into, tree)
  for index = 1, r:varint() do
    into[index] = value(r, tree)
  end
  for _ = 1, r:varint() do
    local key = value(r, tree)
    into[key] = value(r, tree)
  end
  return into
end

VALUES["nil"] = function() return nil end
VALUES["false"] = function() return false end
VALUES["true"] = function() return true end
VALUES.integer, VALUES.float, VALUES.vec = Reader.signed, Reader.f64, Reader.point
function VALUES.string(r) return numbered(r, r:raw(r:varint())) end
function VALUES.again(r) return (assert(r.numbered[r:varint()])) end
function VALUES.table(r, tree) return contents(r, tree and {} or numbered(r, {}), tree) end
function VALUES.frozen(r) return contents(r, numbered(r, {}), true) end
function VALUES.frame(r) return numbered(r, r:times(3, r.point)) end
function VALUES.world() return "the world" end
function VALUES.self() return "itself" end

function VALUES.path(r)
  local own = formats.open(r:raw(r:varint()), "LOPEPATH\1\0\0\0")
  return numbered(r, own:finish(own:path()))
end

function VALUES.part(r)
  local keys, peers = value(r, true), value(r)
  return { keys = keys, peer_count = #peers // 4, part = value(r) }
end

local function shared(r)
  local number = r:varint()
  if number == 0 then table.insert(r.shared, r:raw(r:varint())) end
  return (assert(r.shared[number == 0 and #r.shared or number]))
end

local function shared_tree(r)
  local own = formats.reader(shared(r))
  own.numbered = {}
  return own:finish(value(own, true))
end

local function run(r)
  local flags = r:varint()
  local saved = { flags = flags }
  if flags & 16 ~= 0 then saved.signature = value(r) end
  if flags & 4 ~= 0 then saved.current = value(r) end
  saved.state = value(r)
  if flags & 64 ~= 0 then saved.events = value(r) end
  if flags & 12 ~= 0 then saved.seconds = r:f64() end
  return saved
end

local function mover(r, saved)
  local flags = r:varint()
  if flags & 1 ~= 0 then
    saved.recipe, saved.version = shared_tree(r), r:u64()
  end
  if flags & 2 ~= 0 then saved.summary = shared_tree(r) end
  if flags & 4 ~= 0 then saved.set = value(r, true) end
  if flags & 8 ~= 0 then saved.set_by_scene = value(r, true) end
  if flags & 64 ~= 0 then saved.custom_mode = shared(r) end
  saved.runs = {}
  for _ = 1, r:varint() do
    local name = shared(r)
    saved.runs[name] = run(r)
  end
end

local function camera(r, saved)
  local flags = r:varint()
  if flags & 1 ~= 0 then saved.recipe = shared_tree(r) end
  if flags & 4 ~= 0 then saved.overrides = value(r, true) end
  if flags & 8 ~= 0 then saved.set_by_scene = value(r, true) end
  if flags & 1 ~= 0 then saved.tuning = value(r, true) end
end

local function world_part(r, saved)
  for _, item in ipairs(saved.movers) do
    mover(r, item)
  end
  for _, item in ipairs(saved.cameras) do
    camera(r, item)
  end
  saved.own = r:times(
    r.flags & 2 ~= 0 and r:varint() or 0,
    function() return { removed = r:varint() == 1, label = value(r, true) } end
  )
  for _, item in ipairs(saved.own) do
    if not item.removed then mover(r, item) end
  end
end

local function behaviours(bytes, saved, read)
  local r = formats.reader(bytes)
  r.numbered, r.shared = {}, {}
  if r:ended() then return saved end
  assert(r:u8() == 2)
  r.flags = r:varint()
  if r.flags & 1 ~= 0 then
    saved.seed, saved.dice = r:u64(), r:u64()
  end
  read(r, saved)
  for _, message in ipairs(saved.messages) do
    if message.kind == "token" then message.data = value(r) end
  end
  return r:finish(saved)
end

-- Both add what they read to the rest of the snapshot.
function part.of_world(bytes, saved) return behaviours(bytes, saved, world_part) end
function part.of_mover(bytes, saved) return behaviours(bytes, saved, mover) end

return part
