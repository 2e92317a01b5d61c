-- Helpers for the tests of the Lua layer: scripts in temporary files, worlds, and refusals.

local lu = require "luaunit"
local lope = require "lope"
local system = require "system"

local files = {}

files.TICK = 1 / 60

-- A temporary folder. `folder "a.lua"` is the path of a file in it, and `folder("a.lua", text)`
-- writes that file first. Hold it in a `<close>` variable.
function files.folder(texts)
  local held = system.folder()
  local function file(_, name, text)
    local path = held.path .. "/" .. name
    if text and name:find "/" then system.output { "mkdir", "-p", path:match "^(.*)/" } end
    return text and system.write(path, text) or path
  end
  for name, text in pairs(texts or {}) do
    file(nil, name, text)
  end
  return setmetatable({}, { __call = file, __close = function() local _ <close> = held end })
end

-- A world with a floor.
function files.world(options)
  local world = lope.world(options)
  world:add_plane()
  return world
end

-- Steps the world, and returns the events of all those ticks: only those of one `name`, if given.
function files.run(world, ticks, name)
  local events = {}
  for _ = 1, ticks do
    world:step(files.TICK)
    for _, event in ipairs(world:events()) do
      if event.name == (name or event.name) then events[#events + 1] = event end
    end
  end
  return events
end

-- A world, and in it a mover with one behaviour, which is named "test".
function files.scripted(behaviour, params)
  local world = files.world()
  behaviour.name = "test"
  return world, world:add_mover { tuning = { behaviours = { behaviour }, test = params } }
end

function files.contains(text, ...)
  for _, part in ipairs { ... } do
    lu.assertStrContains(text, part)
  end
  return text
end

-- `action` must raise an error whose message holds each of the texts.
function files.refused(action, ...)
  local ok, message = pcall(action)
  lu.assertFalse(ok, "it should have been refused: " .. table.concat({ ... }, " "))
  return files.contains(message, ...)
end

function files.reloaded(world, count) lu.assertEquals({ world:reload() }, { count, {} }) end

-- A reload must refuse one file, once, with a message that holds each of the texts.
function files.refusal(world, ...)
  local taken, messages = world:reload()
  lu.assertEquals({ taken, #messages }, { 0, 1 })
  files.contains(messages[1], ...)
  files.reloaded(world, 0)
end

-- Steps until such an event comes, for a few seconds of processor time at most.
function files.wait_for(world, name)
  local deadline = os.clock() + 5
  repeat
    local event = files.run(world, 1, name)[1]
    if event then return event end
  until os.clock() > deadline
  lu.fail("no event " .. name)
end

-- An OBJ file of a square floor.
function files.floor(height, half)
  local corners = "v -A H -A\nv A H -A\nv A H A\nv -A H A\nf 1 2 3 4\n"
  return (corners:gsub("[AH]", { H = height or 0, A = half or 10 }))
end

function files.near(actual, expected, margin)
  local close = actual:distance(expected) <= (margin or 1e-9)
  lu.assertTrue(close, ("%s should be %s"):format(actual, lope.vec(expected)))
end

local function cells(line)
  local list = {}
  for cell in line:gmatch "[^,\r]+" do
    list[#list + 1] = tonumber(cell) or cell
  end
  return list
end

-- The rows of a CSV file that has a header and no quotes.
function files.rows(path)
  local lines, rows = system.read(path):gmatch "[^\n]+", {}
  local header = cells(lines())
  for line in lines do
    local row = {}
    for index, cell in ipairs(cells(line)) do
      row[header[index]] = cell
    end
    rows[#rows + 1] = row
  end
  return rows
end

-- The bytes that `action` leaves for the collector, once it has been warmed up.
function files.garbage(action)
  collectgarbage()
  collectgarbage "stop"
  action()
  local before = collectgarbage "count"
  for _ = 1, 100 do
    action()
  end
  local bytes = (collectgarbage "count" - before) * 1024
  collectgarbage "restart"
  return bytes
end

return files
