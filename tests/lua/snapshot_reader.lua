-- Snapshots as tables, read by docs/formats.md alone.

local formats = require "formats"

local Reader = formats.Reader
local snapshot = {}

local function open(bytes, name) return formats.open(bytes, ("<c8I4"):pack(name, 1)) end

--- Paths

local function path(r)
  local pieces, saved = r:varint() + 1, r:record "path"
  saved.pieces = r:times(pieces, r.record, "piece")
  return saved
end

--- A mover

-- A tuning or a path: written out, or the nth last that was.
local function shared(r, read)
  r[read] = r[read] or {}
  local back, written = r:varint(), r[read]
  if back == 0 then table.insert(written, (read(r))) end
  return assert(written[#written + 1 - math.max(back, 1)])
end

local function gait(r)
  local name, saved = r:string(), r:record "gait"
  saved.name = name
  return saved
end

local function settings(r)
  local mask, values = r:varint(), {}
  assert(mask >> #formats.settings <= 1, "it has a setting that the page lacks")
  for row, name in ipairs(formats.settings) do
    if mask >> row & 1 == 1 then values[name] = r:f64() end
  end
  if mask & 1 == 1 then values.gaits = r:list(gait) end
  return values
end

local function scales(r)
  local factors = {}
  for _ = 1, r:u8() do
    local row = r:u8()
    factors[row == 255 and "gravity" or formats.settings[row + 1]] = r:f64()
  end
  return factors
end

local function course(r)
  local saved = r:record "course"
  saved.path = r:u8() == 1 and shared(r, path) or nil
  return saved
end

local function input(r)
  local saved = r:record "input"
  for index, name in ipairs { "jump", "forces", "root_motion", "drive" } do
    if saved[formats.records.input[index].name] then saved[name] = r:record(name) end
  end
  saved.scales, saved.named = scales(r), {}
  for name in r.string, r do
    saved.named[name] = r:f64()
  end
  return saved
end

local function reason(r) return formats.reasons[r:varint()] end

local function mode(r, name) return name == "custom" and r:string() or name end

local function mover(r, saved)
  saved.tuning, saved.overrides = shared(r, settings), settings(r)
  saved.scaled = r:u8() == 1 and settings(r) or nil
  for _, name in ipairs(formats.state) do
    saved[name] = r:record(name)
  end
  saved.blocks = r:times(saved.mover.block_count, r.record, "block")
  saved.mode = mode(r, saved.mover.mode)
  saved.reported = mode(r, formats.kinds["mover.mode"][r:varint() + 1])
  saved.blocked, saved.volumes, saved.scales = reason(r), r:times(3, r.list, r.varint), scales(r)
  saved.order, saved.course, saved.detour = r:record "order", course(r), course(r)
  saved.routing, saved.route, saved.shortfall = r:record "routing", course(r), reason(r)
  saved.flags = r:varint()
  if saved.flags & 4 ~= 0 then
    saved.foothold = r:record "foothold"
    saved.mishaps = r:times(saved.foothold.count, r.record, "mishap")
    saved.last_order =
      { r:record "order", course(r), course(r), r:record "routing", course(r), reason(r) }
  end
  saved.input, saved.held = input(r), input(r)
  return saved
end

--- The rest of a world

local function roster(r, read, mark)
  local generations = r:list(r.varint)
  local free = r:until_zero(r.varint)
  local items = r:list(function()
    local slot = r:varint()
    local item = read(r)
    item.slot, item.handle = slot, generations[slot + 1] << 32 | slot | (mark or 0)
    return item
  end)
  assert(#items + #free == #generations)
  return items
end

local function solid(r)
  local saved = { origin = r:varint() }
  if saved.origin > 0 then return saved end
  saved.digest, saved.kind, saved.home = r:u64(), r:varint(), r:record "home"
  if saved.kind == 3 then
    local _, vertices, triangles = r:point(), r:varint(), r:varint()
    saved.vertices, saved.indices = r:times(vertices, r.point), r:times(3 * triangles, r.u32)
  elseif saved.kind == 4 then
    saved.spacing = r:times(2, r.f64)
    saved.heights = r:times(r:varint() * r:varint(), r.f64)
  else
    saved.shape = r:record(({ "plane", "box", "capsule" })[saved.kind + 1])
  end
  return saved
end

local function platform(r) return { slot = r:varint() - 1, motion = r:record "motion" } end
local function volume(r) return { volume = r:record "volume", name = r:string() } end
local function field(r) return r:record "field" end
local function camera(r)
  return { settings = r:record "camera_settings", camera = r:record "camera" }
end

local function node(r)
  local saved = { gap = r:varint(), tile = r:varint(), next = r:varint() }
  if saved.tile == 0 then return saved end
  local links = r:u8()
  saved.feet = r:point()
  r:raw(3 * 12 + 2 + 4 * links)
  saved.room, saved.seed, saved.bits = r:take "f", r:varint(), r:u8()
  return saved
end

local function image(r, saved)
  if saved.digest == 0 then
    saved.head, saved.max_nodes, saved.from = r:times(7, r.f64), r:u32(), r:times(r:u32(), r.point)
  end
  saved.tiles, saved.stale = r:list(r.times, 3, r.signed), r:list(r.times, 2, r.varint)
  saved.nodes, saved.first_free, saved.queue = r:until_zero(node), r:varint(), r:list(r.varint)
  if #saved.queue > 0 then saved.chore = r:varint() end
  return r:finish(saved)
end

local function surface(r)
  local saved = r:record "surface"
  saved.changes, saved.digest = r:times(saved.change_count, r.record, "bounds"), r:u64()
  return image(formats.reader(r:raw(r:varint())), saved)
end

local function listed_mover(r) return mover(r, { serial = r:varint(), name = r:string() }) end

local DATA = { "varint", "signed", "f64", "string", "point", "varint", "varint" }

local function messages(r, addressed)
  return r:until_zero(function()
    local saved = { name = r:string() }
    if addressed then
      saved.to, saved.time = r:varint(), r:f64()
    end
    saved.kind = r:varint()
    saved.data = DATA[saved.kind] and r[DATA[saved.kind]](r)
    return saved
  end)
end

--- The behaviours' part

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
  local own = open(r:raw(r:varint()), "LOPEPATH")
  return numbered(r, own:finish(path(own)))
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

local function behaviours(r, saved, read)
  r.numbered, saved.found = {}, r.found
  if r:ended() then return saved end
  assert(r:u8() == 1)
  read(r, saved)
  for _, message in ipairs(saved.messages) do
    if message.kind == 8 then message.data = value(r) end
  end
  return r:finish(saved)
end

--- Whole files

function snapshot.world(bytes)
  local r = open(bytes, "LOPESNAP")
  local saved = { scene = r:record "scene", world = r:record "world" }
  saved.solids, saved.platforms = roster(r, solid, 1 << 63), r:until_zero(platform)
  saved.volumes, saved.fields, saved.cameras =
    roster(r, volume), roster(r, field), roster(r, camera)
  saved.surfaces, saved.movers = roster(r, surface), roster(r, listed_mover)
  saved.messages = messages(r, true)
  return behaviours(r, saved, world_part)
end

-- From the reader's place to its end, as in a state packet.
function snapshot.rest_of_mover(r, saved)
  mover(r, saved).messages = messages(r)
  return behaviours(r, saved, runs)
end

function snapshot.mover(bytes)
  local r = open(bytes, "LOPEMOVR")
  return snapshot.rest_of_mover(r, { scene_solids = r:u64() })
end

return snapshot
