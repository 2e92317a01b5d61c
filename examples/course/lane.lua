-- Lays out one lane. It runs along +x, and its floor is at height 0.

local WIDTH, LENGTH, DEPTH = 4.5, 46, 4 -- metres; the blocks reach this far down

---@class course.Lane
---@field world lope.World
---@field name string
---@field z number
local Lane = {}
Lane.__index = Lane

---@return course.Lane
function Lane.new(world, name, z)
  local lane = { world = world, name = name, z = z }
  return setmetatable(lane, Lane)
end

---@param x number along the lane
---@param y? number above its floor
---@param aside? number to the right of its middle
function Lane:at(x, y, aside) return lope.vec(x, y or 0, self.z + (aside or 0)) end

function Lane:finish() return self:at(LENGTH - 2) end

---The `center` and `size` of a box right across the lane.
---@return table
function Lane:span(from, to, bottom, top)
  local center = self:at((from + to) / 2, (bottom + top) / 2)
  return { center = center, size = { to - from, top - bottom, WIDTH } }
end

---Solid ground. By default it is the floor of the whole lane.
function Lane:block(from, to, top)
  return self.world:add_box(self:span(from or 0, to or LENGTH, -DEPTH, top or 0))
end

---@param options { name: string, water?: boolean, flow?: lope.VecLike }
function Lane:volume(from, to, bottom, top, options)
  local volume = self:span(from, to, bottom, top)
  volume.name, volume.water, volume.flow = options.name, options.water, options.flow
  return self.world:add_volume(volume)
end

---The lane's own body, at the start.
---@param tuning? lope.Tuning
function Lane:body(tuning)
  return self.world:add_mover {
    name = self.name,
    tuning = tuning,
    position = self:at(3.5),
    facing = { 1, 0, 0 },
  }
end

return Lane
