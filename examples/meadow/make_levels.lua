-- Writes meadow.obj and hills.obj in the working directory: `lua5.4 make_levels.lua`

---@class Mesh
---@field vertices string[]
---@field numbers table<string, integer>
---@field faces string[]
local Mesh = {}
Mesh.__index = Mesh

function Mesh.new() return setmetatable({ vertices = {}, numbers = {}, faces = {} }, Mesh) end

local function centimetres(value) return math.floor(value * 100 + 0.5) / 100 end

---@param corners number[][] anticlockwise, seen from outside
function Mesh:face(corners)
  local numbers = {}
  for index, p in ipairs(corners) do
    local vertex = ("v %g %g %g"):format(p[1], centimetres(p[2]), p[3])
    if not self.numbers[vertex] then
      table.insert(self.vertices, vertex)
      self.numbers[vertex] = #self.vertices
    end
    numbers[index] = self.numbers[vertex]
  end
  table.insert(self.faces, "f " .. table.concat(numbers, " "))
end

---@param height fun(x: number, z: number): number
function Mesh:ground(half_width, half_depth, cell, height)
  local function at(x, z) return { x, height(x, z), z } end
  for x = -half_width, half_width - cell, cell do
    for z = -half_depth, half_depth - cell, cell do
      self:face { at(x, z), at(x, z + cell), at(x + cell, z + cell), at(x + cell, z) }
    end
  end
end

-- Its top may slope from west to east. It is sunk into the ground, unless it has a `bottom`.
function Mesh:block(west, east, north, south, top, east_top, bottom)
  east_top, bottom = east_top or top, bottom or -0.5
  local roof = {
    { west, top, north },
    { west, top, south },
    { east, east_top, south },
    { east, east_top, north },
  }
  local base = {}
  for index, a in ipairs(roof) do
    local b = roof[index % 4 + 1]
    base[5 - index] = { a[1], bottom, a[3] }
    self:face { a, { a[1], bottom, a[3] }, { b[1], bottom, b[3] }, b }
  end
  self:face(roof)
  self:face(base)
end

function Mesh:write(name)
  local file <close> = assert(io.open(name, "w"))
  file:write("# Written by make_levels.lua\n", table.concat(self.vertices, "\n"), "\n")
  file:write(table.concat(self.faces, "\n"), "\n")
end

-- A smooth mound, which is exactly 0 beyond its radius.
local function mound(x, z, centre_x, centre_z, radius, height)
  local share = ((x - centre_x) ^ 2 + (z - centre_z) ^ 2) / radius ^ 2
  return height * math.max(1 - share, 0) ^ 2
end

local meadow = Mesh.new()
meadow:ground(
  12,
  8,
  1,
  function(x, z) return mound(x, z, -8, -3, 6, 0.9) + mound(x, z, 10, 5, 5, 0.6) end
)
meadow:block(-2, 7, -3.4, -3, 1.1) -- a stone wall
meadow:write "meadow.obj"

local hills = Mesh.new()
hills:ground(32, 20, 2, function(x, z)
  local north = mound(x, z, -20, -9, 16, 2.6)
  return north + mound(x, z, -6, 11, 11, 1.4) + mound(x, z, -3, -2, 7, -0.7)
end)
hills:block(6, 16, -13, -7, 0, 2) -- the ramp
hills:block(16, 28, -16, -4, 2) -- the terrace
for step = 1, 9 do
  hills:block(19, 25, -4.5 + step / 2, -4 + step / 2, 2 - step / 5)
end
hills:block(16, 28.6, -16.6, -16, 3.4) -- the terrace's walls
hills:block(28, 28.6, -16, 16, 3.4)
hills:block(10, 28.6, 16, 16.6, 2.4) -- the yard's walls
hills:block(10, 10.6, -3, 7, 2.4)
hills:block(10, 10.6, 13, 16, 2.4)
hills:block(9.5, 11.1, 6.5, 13.5, 3, 3, 2.4) -- the lintel over the gate
hills:write "hills.obj"
