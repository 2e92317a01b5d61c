-- The types and records of docs/formats.md. The lists come from the page itself.

local archive = require "archive"
local lope = require "lope"
local system = require "system"

local PAGE = system.read(system.root .. "/docs/formats.md")
local WIDTHS = { flag = 1, varint = 1, f64 = 1, vec = 3, quat = 4, frame = 9 }

local formats = { records = {}, kinds = {}, tags = {}, settings = {} }

local function quoted(text)
  local names = {}
  for name in text:gmatch "`([%w_.]+)`" do
    names[#names + 1] = name
  end
  return names
end

local listing = PAGE:match "all the records:\n\n```text\n(.-)```":gsub("\n +", " ")
for name, groups in listing:gmatch "([%w_]+):([^\n]*)" do
  local record = { bits = 0 }
  for kind, members in groups:gmatch " *(%w+)([^;]*);?" do
    for member in members:gmatch "%S+" do
      record[#record + 1] = { name = member, kind = kind }
      record.bits = record.bits + WIDTHS[kind]
    end
  end
  formats.records[name] = record
end
for name, list in PAGE:match "| member | from 0 |(.-)\n\n":gmatch "| `(%S+)` | ([^;|]*)" do
  formats.kinds[name] = quoted(list)
end
for tag, name in PAGE:match "| tag | value |(.-)\n\n":gmatch "| (%d+) | `(%a+)`" do
  formats.tags[tonumber(tag)] = name
end
formats.reasons = quoted(PAGE:match "0 for none, then(.-)\n\n")
formats.state = quoted(PAGE:match "| state | (.-), and")
local settings = system.read(system.root .. "/docs/settings.md"):match "^(.-)\n| `gaits`"
for name in settings:gmatch "\n| `([%w_]+)`" do
  formats.settings[#formats.settings + 1] = name
end

local Reader = {}
Reader.__index = Reader
formats.Reader = Reader

-- `found` lists where the records were.
function formats.reader(bytes)
  local reader = { bytes = bytes, at = 1, found = {} }
  return setmetatable(reader, Reader)
end

-- A reader of what lies between a head and a checksum.
function formats.open(bytes, head)
  assert(archive.seal(bytes:sub(1, -5)) == bytes, "the checksum is wrong")
  local reader = formats.reader(bytes:sub(1, -5))
  assert(reader:raw(#head) == head, "it is of another kind")
  return reader
end

function Reader:take(format)
  local value
  value, self.at = string.unpack("<" .. format, self.bytes, self.at)
  return value
end

function Reader:raw(size) return self:take("c" .. size) end
function Reader:u8() return self:take "B" end
function Reader:u32() return self:take "I4" end
function Reader:u64() return self:take "i8" end
function Reader:f64() return self:take "d" end
function Reader:point() return lope.vec(self:f64(), self:f64(), self:f64()) end
function Reader:ended() return self.at > #self.bytes end

function Reader:finish(result)
  assert(self:ended(), "bytes are left over")
  return result
end

function Reader:varint()
  local byte = self:u8()
  return byte < 128 and byte or byte & 127 | self:varint() << 7
end

function Reader:signed()
  local zigzag = self:varint()
  return zigzag >> 1 ~ -(zigzag & 1)
end

function Reader:string()
  local size = self:varint()
  return size > 0 and self:raw(size - 1) or nil
end

function Reader:times(count, read, ...)
  local list = {}
  for index = 1, count do
    list[index] = read(self, ...)
  end
  return list
end

function Reader:list(read, ...) return self:times(self:varint(), read, ...) end

-- Each item starts with a varint that is not 0.
function Reader:until_zero(read)
  local list = {}
  while self.bytes:byte(self.at) ~= 0 do
    list[#list + 1] = read(self)
  end
  self:u8()
  return list
end

-- A vec, a quat or a frame is a list of its numbers.
function Reader:record(name)
  local place, record = { name = name, from = self.at }, {}
  local mask = self:varint()
  place.mask, place.members = mask, self.at
  local function number(kind)
    local present = mask & 1 == 1
    mask = mask >> 1
    if kind == "flag" then return present end
    return present and self[kind](self) or 0
  end
  for _, member in ipairs(formats.records[name]) do
    local width = WIDTHS[member.kind]
    local value = width == 1 and number(member.kind)
    if width > 1 then value = self:times(width, function() return number "f64" end) end
    local kinds = formats.kinds[name .. "." .. member.name]
    record[member.name] = kinds and assert(kinds[value + 1]) or value
  end
  assert(mask == 0, name .. " has members that the page lacks")
  place.after = self.at
  table.insert(self.found, place)
  return record
end

function formats.varint(value)
  if value >> 7 == 0 then return string.char(value) end
  return string.char(value & 127 | 128) .. formats.varint(value >> 7)
end

function formats.zigzag(value) return value < 0 and ~(value << 1) or value << 1 end

return formats
