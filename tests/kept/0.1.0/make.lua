-- Writes saved/, but for the files of make.c. README.md says how to run it.

local lope = require "lope"
local observe = require "observe"

assert(lope.version == "0.1.0", "only Lope 0.1.0 may make these")

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function replace(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
end

local function write(name, bytes) replace("saved/" .. name, bytes) end

local function source(value, depth)
  if math.type(value) == "float" then
    return (("%.7f"):format(value):gsub("%.?0+$", ""):gsub("^%-0$", "0"))
  end
  if type(value) ~= "table" then return ("%q"):format(value) end
  local parts, named = {}, {}
  for index, item in ipairs(value) do
    parts[index] = source(item, depth + 1)
  end
  for key, item in pairs(value) do
    if type(key) == "string" then
      local name = key:find "^[%a_]+$" and key or ("[%q]"):format(key)
      named[#named + 1] = name .. "=" .. source(item, depth + 1)
    end
  end
  table.sort(named)
  table.move(named, 1, #named, #parts + 1, parts)
  return "{" .. table.concat(parts, depth < 3 and #named > 0 and ",\n" or ",") .. "}"
end

local function write_seen(name, seen)
  local text = source(seen, 0)
  write(name .. ".seen", "return " .. text .. "\n")
end

local function open(scene)
  local world = lope.world { seed = 7 }
  return world, world:run_scene(("game/%s.lua"):format(scene))
end

local function look(scene, world, things)
  local observer = observe.new(world, things)
  return { scene = scene, now = observer:now(), future = observer:future() }
end

-- Surfaces

local function make_surface(name, options)
  local world = open "yard"
  local surface = world:build_navigation(options)
  write(name .. ".surface", surface:save())
  local route = assert(world:route({ -2, 0, 2 }, { 1, 0, 2 }, options.tuning))
  local seen = { range = options.range, snap = surface.snap, islands = surface.island_count }
  seen.length = route.length
  write_seen(name .. ".surface", seen)
end

make_surface("cart", { tuning = "cart", from = { { -1, 0, 2 }, { 1, 0, 2 } }, range = 2, snap = 4 })
make_surface("walker", { tuning = "game/walker.lua" })

-- Worlds and movers

-- Each is restored alone into a new world, onto the mover of its name.
local MOVERS = {
  modes = { "swimmer", "climber", "ambler" },
  orders = { "detour", "hunter" },
  input = { "air_jump", "scale" },
  routes = { "following" },
  scripts = { "hoarder", "listener", "sentry" },
}

local function make_mover(scene, name, bytes)
  write(name .. ".mover", bytes)
  local world, things = open(scene)
  world:step(observe.TICK)
  world:find(name):restore(bytes)
  write_seen(name .. ".mover", observe.only(look(scene, world, things), name))
end

-- Swaps the texts of files with those in the table.
local function swap(texts)
  for path, text in pairs(texts) do
    texts[path] = read(path)
    replace(path, text)
  end
end

for _, play in ipairs(require "plays") do
  local name, scene, action, earlier = table.unpack(play)
  swap(earlier)
  local world, things, makers = open(scene)
  swap(earlier)
  action(world, things, makers, swap)
  write(name .. ".snapshot", world:save())
  for _, mover in ipairs(MOVERS[name] or {}) do
    make_mover(scene, mover, world:find(mover):save())
  end
  write_seen(name .. ".snapshot", look(scene, world, things))
end

-- Recordings

local function crc32(bytes)
  local crc = 0xffffffff
  for index = 1, #bytes do
    crc = crc ~ bytes:byte(index)
    for _ = 1, 8 do
      crc = crc >> 1 ~ (crc & 1) * 0xedb88320
    end
  end
  return ("<I4"):pack(crc ~ 0xffffffff)
end

local function run(words) return os.execute(("'%s' %s"):format(arg[1], words)) end

-- Keeps the last row of each mover, from the table of 0.1.0's own replay.
local function replay(name)
  local table_file = os.tmpname()
  run(("replay saved/%s.recording --csv %s"):format(name, table_file))
  local text, last = read(table_file), {}
  for line, mover in text:gmatch "\n([^,]*,([^,]*)[^\n]*)" do
    last[mover] = line
  end
  local lines = {}
  for _, line in pairs(last) do
    lines[#lines + 1] = line .. "\n"
  end
  table.sort(lines)
  write(name .. ".csv", text:match "^.-\n" .. table.concat(lines))
  os.remove(table_file)
end

assert(run "run game/start.lua --seconds 1.5 --hz 30 --seed 7 --record saved/run.recording")
replay "run"

-- The window's kinds of entry are written by the layout in 0.1.0's docs/formats.md. It has no
-- hashes, which run.recording has.
local function window_recording()
  local function text(words) return ("s1"):pack(words) end
  local function call(kind, who, ...)
    return ("<BB" .. ("d"):rep(select("#", ...))):pack(kind, who, ...)
  end
  local parts = {
    ("<c8I4I8dB"):pack("LOPERCRD", 1, 7, 60, 0) .. text "0.1.0" .. text "../game/stage.lua",
    "\9\5\2" .. text "stage.lua" .. crc32(read "game/stage.lua"),
    text "grip.lua" .. crc32(read "game/grip.lua"),
    call(5, 3, 30, 0, -1.5) .. call(6, 4) .. call(8, 6) .. call(9, 7),
    call(10, 8) .. text "spur" .. ("<d"):pack(2.5),
    call(11, 1) .. "\12\5\1\13\1" .. text "distance" .. ("<d"):pack(7),
    call(14, 1, 30, -5) .. call(15, 1),
  }
  for tick = 1, 30 do
    parts[#parts + 1] = call(3, 1, 1, 0, 0)
      .. call(4, 2, 0, 0, 1)
      .. (tick == 10 and call(7, 5) or "")
    parts[#parts + 1] = tick > 20 and call(3, 6, 0, 0, -1) .. call(3, 7, 0, 0, -1) or ""
    parts[#parts + 1] = tick % 2 == 0 and "\1" or "\2\x80\4\2\x80\4" -- a step, or two half ticks
  end
  local bytes = table.concat(parts)
  return bytes .. crc32(bytes)
end

write("window.recording", window_recording())
replay "window"
