-- Packets, written and read by docs/formats.md alone.

local archive = require "archive"
local formats = require "formats"
local snapshot = require "snapshot_reader"

local packets = { PUSH = 0, JUMP = 1, CROUCH = 2, MOVE = 3, LOOK = 6, NAMED = 9 }

local function digest_of(names)
  local digest = 0
  local function take(word)
    digest = (digest ~ word) * 0x9e3779b97f4a7c15
    digest = (digest ~ digest >> 32) * 0xd6e8feb86659fd93 + 1
  end
  for _, name in ipairs(names) do
    for at = 1, #name, 8 do
      take(("<i8"):unpack(name .. ("\0"):rep(8), at))
    end
    take(#name)
  end
  return digest >> 32 & 255
end

local function put_code(bits, difference)
  local code, width = formats.zigzag(difference) + 1, 0
  while code >> width > 1 do
    bits[#bits + 1], width = 0, width + 1
  end
  bits[#bits + 1] = 1
  for place = 0, width - 1 do
    bits[#bits + 1] = code >> place & 1
  end
end

-- False, with nothing put, if it is 0 throughout.
local function put_channel(bits, inputs, channel)
  local values, steady = {}, true
  for index, input in ipairs(inputs) do
    values[index] = input[channel] or 0
    steady = steady and values[index] == values[1]
  end
  if steady and (values[1] or 0) == 0 then return false end
  bits[#bits + 1] = steady and 1 or 0
  for index = 1, steady and 1 or #values do
    local guess = index > 2 and 2 * values[index - 1] - values[index - 2] or values[index - 1] or 0
    put_code(bits, values[index] - guess)
  end
  return true
end

-- `packet` lists inputs, oldest first, each a table by channel. It has the newest's `number` and
-- `stamp`, and may have a `hash` and the role's `names`.
function packets.input(packet)
  local bits, mask, bytes = {}, 0, {}
  for channel = 0, packets.NAMED + 3 do
    if put_channel(bits, packet, channel) then mask = mask | 1 << channel end
  end
  for index, bit in ipairs(bits) do
    local at = (index + 7) // 8
    bytes[at] = (bytes[at] or 0) | bit << (index - 1) % 8
  end
  return archive.seal(table.concat {
    string.char(4, digest_of(packet.names or {})),
    formats.varint(packet.number),
    formats.varint(formats.zigzag(packet.stamp - packet.number)),
    ("<I4"):pack(packet.hash or 0),
    formats.varint(#packet),
    formats.varint(mask),
    string.char(table.unpack(bytes)),
  })
end

function packets.state(bytes)
  local r = formats.open(bytes, "\5")
  local state = { flags = r:varint(), done = r:varint(), more = r:signed(), behind = r:signed() }
  if state.flags == 2 then
    state.hash, state.mover = r:u32(), snapshot.rest_of_mover(r)
  end
  return r:finish(state)
end

function packets.pose(bytes)
  local r = formats.open(bytes, "\6")
  local function number(_, steps) return r:signed() / steps end
  local pose = { flags = r:u8(), placings = r:u8(), age = number(r, 6000) }
  pose.position, pose.rotation = r:times(3, number, 1024), r:times(4, number, 8191)
  pose.velocity, pose.pitch = r:times(3, number, 128), number(r, 256)
  if pose.flags & 32 ~= 0 then pose.ground = 1 << 63 | r:varint() << 32 | r:varint() end
  if pose.flags & 64 ~= 0 then pose.ground = r:varint() end
  pose.mode = formats.kinds["body.mode"][pose.flags % 8 + 1]
  if pose.mode == "custom" then pose.mode = r:string() end
  return r:finish(pose)
end

return packets
