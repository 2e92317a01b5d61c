-- The durable part of snapshots as tables, read by docs/formats.md alone.

local archive = require "archive"
local formats = require "formats"
local part = require "part_reader"

local Reader = formats.Reader
local snapshot = {}

local LISTS = {
  solids = "solid",
  volumes = "volume",
  fields = "field",
  movers = "mover",
  cameras = "camera",
  surfaces = "surface",
  links = "link",
}

local function series(bytes, read, ...)
  local r, items = formats.reader(bytes or ""), {}
  while not r:ended() do
    items[#items + 1] = read(r, ...)
  end
  return items
end

local function sized(r, name) return formats.record(r:raw(r:varint()), name) end

local function gait(r)
  local name, numbers = r:string(), r:masked "nnnnnnnnnnnnnnn"
  return { name = name, speed = numbers[1], turn_rate = numbers[2], stride_length = numbers[3] }
end

local COSTS = 1 << 63

local function costs(r)
  local by_name = {}
  for _ = 1, r:varint() do
    local name = r:string()
    local cost = r:f64()
    by_name[name] = cost < math.huge and cost
  end
  return by_name
end

local function settings(r)
  local mask, values = r:varint(), {}
  assert((mask & ~COSTS) >> #formats.settings <= 1, "it has a setting that the page lacks")
  for row, name in ipairs(formats.settings) do
    if mask >> row & 1 == 1 then values[name] = r:f64() end
  end
  if mask & 1 == 1 then values.gaits = r:list(gait) end
  if mask & COSTS ~= 0 then values.costs = costs(r) end
  return values
end

local function input(saved)
  local scales, named = formats.reader(saved.scales or "\0"), formats.reader(saved.named or "")
  saved.scales, saved.named = {}, {}
  for _ = 1, scales:u8() do
    local row = scales:u8()
    saved.scales[row == 255 and "gravity" or formats.settings[row + 1]] = scales:f64()
  end
  while not named:ended() do
    local name = named:string()
    saved.named[name] = named:f64()
  end
end

local function mover(saved, whole)
  saved.tuning, saved.overrides =
    whole.tunings[saved.tuning + 1], series(saved.overrides, settings)[1] or {}
  saved.path, saved.detour = whole.paths[saved.path], whole.paths[saved.detour]
  if saved.body then saved.body.volumes = series(saved.body.volumes, Reader.varint) end
  if saved.input then input(saved.input) end
  return saved
end

local function items(list, name, mark)
  local found = series(list and list.items, function(r)
    local slot, generation = r:varint(), r:varint() + 1
    local item = sized(r, name)
    item.id, item.of_scene = generation << 32 | slot >> 1 | mark, slot & 1 == 0
    return item
  end)
  assert(#found == (list and list.count or 0))
  return found
end

local function take_lists(saved, record)
  for key, name in pairs(LISTS) do
    saved[key] = items(saved[key], record or name, key == "solids" and 1 << 63 or 0)
  end
  return saved
end

local function message(r)
  local saved = sized(r, "message")
  local data = {
    boolean = saved.whole == 1,
    integer = saved.whole >> 1 ~ -(saved.whole & 1),
    number = ("<d"):unpack(("<i8"):pack(saved.whole)),
    text = saved.text,
    vec = saved.vec,
    mover = saved.whole,
    solid = saved.whole,
  }
  saved.data = data[saved.kind]
  return saved
end

local function whole(r)
  local saved = formats.record(r:raw(#r.bytes - r.at + 1), "world")
  saved.tunings, saved.paths = series(saved.tunings, settings), series(saved.paths, Reader.path)
  saved.messages = series(saved.messages, message)
  return saved
end

local function open(bytes, name) return formats.open(bytes, ("<c8I4"):pack(name, 2)) end

function snapshot.world(bytes)
  local saved = take_lists(whole(open(bytes, "LOPESNAP")))
  saved.manifest = take_lists(formats.record(saved.manifest, "world"), "identity")
  saved.platforms = series(saved.platforms, sized, "platform")
  for _, item in ipairs(saved.movers) do
    mover(item, saved)
  end
  return part.of_world(saved.behaviours, saved)
end

-- From the reader's place to its end, as in a state packet.
function snapshot.rest_of_mover(r)
  local saved = whole(r)
  local own = mover(saved.mover, saved)
  own.messages, own.solids_digest = saved.messages, saved.solids_digest
  return part.of_mover(saved.behaviours, own)
end

function snapshot.mover(bytes) return snapshot.rest_of_mover(open(bytes, "LOPEMOVR")) end

-- The same snapshot as another build would have written it, so that only its durable part is read.
function snapshot.from_another_build(bytes)
  assert(bytes:byte(13) == 1 << 3 | 1)
  return archive.seal(bytes:sub(1, 13) .. string.char(bytes:byte(14) ~ 2) .. bytes:sub(15, -5))
end

return snapshot
