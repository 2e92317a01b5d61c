-- A server, its player's machine and an onlooker's, joined by wires that delay, lose and reorder.

local lope = require "lope"
local lu = require "luaunit"

local wire = {}
local Wire, Game = {}, {}
Wire.__index, Game.__index = Wire, Game

local DT = 1 / 60

-- 150 ms there and back, each way up to 50 ms late, which reorders them, and one in ten lost.
wire.BAD = { delay = 0.075, jitter = 0.05, loss = 0.1 }
wire.PERFECT = { delay = 0, jitter = 0, loss = 0 }

local function new_wire(quality)
  return setmetatable({ quality = quality, flying = {}, bytes = 0, last = 0, reordered = 0 }, Wire)
end

function Wire:send(now, bytes)
  local quality = self.quality
  self.bytes = self.bytes + #bytes
  if math.random() < quality.loss or self.stall == "drop" then return end
  local due = now + quality.delay + math.random() * quality.jitter
  table.insert(self.flying, { due = due, sent = now, bytes = bytes })
end

function Wire:deliver(now, mover)
  table.sort(self.flying, function(a, b) return a.due < b.due end)
  while self.stall ~= "hold" and self.flying[1] and self.flying[1].due <= now + 1e-9 do
    local packet = table.remove(self.flying, 1)
    self.reordered = self.reordered + (packet.sent < self.last and 1 or 0)
    self.last = math.max(self.last, packet.sent)
    lu.assertEquals({ mover:read_packet(packet.bytes) }, { true })
  end
end

-- `build(world)` returns the player's mover, and may return a function to call before each step.
function wire.game(build, quality, options)
  local game = setmetatable({ now = 0 }, Game)
  for name, role in pairs { server = "authority", client = "predicted", onlooker = "remote" } do
    local world = lope.world { seed = 7 }
    local mover, before = build(world)
    local own = { client = name == "server" }
    for key, value in pairs(options or {}) do
      own[key] = value
    end
    mover:set_role(role, own)
    game[name] = { world = world, mover = mover, before = before, events = {} }
  end
  game.up, game.down, game.out = new_wire(quality), new_wire(quality), new_wire(quality)
  return game
end

local function step(side)
  if side.frozen then return end
  if side.before then side.before(side.world.time + DT) end
  side.world:step(DT)
  for _, event in ipairs(side.world:events()) do
    lu.assertNotEquals(event.name, "error", event.message)
    table.insert(side.events, event)
  end
end

-- `play(mover, time)` gives the player's input.
function Game:frame(play)
  local client, server = self.client.mover, self.server.mover
  if not self.client.frozen then
    if play then play(client, self.now) end
    self.down:deliver(self.now, client)
    step(self.client)
    self.up:send(self.now, client:write_packet "input")
  end
  self.up:deliver(self.now, server)
  step(self.server)
  self.down:send(self.now, server:write_packet "state")
  self.out:send(self.now, server:write_packet "pose")
  self.out:deliver(self.now, self.onlooker.mover)
  step(self.onlooker)
  self.now = self.now + DT
end

function Game:run(seconds, play, after)
  for _ = 1, math.floor(seconds / DT + 0.5) do
    self:frame(play)
    if after then after() end
  end
end

-- "drop" loses what is sent, "hold" delivers it all at the end, and nil ends it.
function Game:stall(kind)
  self.up.stall, self.down.stall, self.out.stall = kind, kind, kind
end

function wire.count(side, name, replayed)
  local count = 0
  for _, event in ipairs(side.events) do
    count = count + (event.name == name and event.replayed == replayed and 1 or 0)
  end
  return count
end

return wire
