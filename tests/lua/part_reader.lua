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

local function recipe(r)
  local bytes = value(r)
  if not bytes then return nil end
  local own = formats.reader(bytes)
  own.numbered = {}
  return own:finish(value(own, true))
end

local function runs(r, saved)
  local count = r:varint()
  saved.runs, saved.set = {}, count > 0 and value(r, true) or nil
  for _ = 1, count do
    local name, run = value(r), { flags = r:varint() }
    run.signature, run.current = run.flags & 16 ~= 0 and value(r) or nil, value(r)
    run.seconds, run.state = (run.current or run.flags & 8 ~= 0 or nil) and r:f64(), value(r)
    saved.runs[name] = run
  end
end

local function world_part(r, saved)
  saved.seed, saved.dice = r:u64(), r:u64()
  for _, item in ipairs(saved.movers) do
    local flags = r:varint()
    if flags & 1 ~= 0 then item.identity = r:u64() end
    if flags & 2 ~= 0 then
      item.recipe, item.version = recipe(r), r:u64()
    end
    runs(r, item)
  end
  for _, item in ipairs(saved.cameras) do
    item.recipe = recipe(r)
    if item.recipe then
      item.overrides, item.tuning = value(r, true), value(r, true)
    end
  end
end

local function behaviours(bytes, saved, read)
  local r = formats.reader(bytes)
  r.numbered = {}
  if r:ended() then return saved end
  assert(r:u8() == 1)
  read(r, saved)
  for _, message in ipairs(saved.messages) do
    if message.kind == "table" then message.data = value(r) end
  end
  return r:finish(saved)
end

-- Both add what they read to the rest of the snapshot.
function part.of_world(bytes, saved) return behaviours(bytes, saved, world_part) end
function part.of_mover(bytes, saved) return behaviours(bytes, saved, runs) end

return part
