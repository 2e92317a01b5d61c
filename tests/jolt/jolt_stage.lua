-- Makes tests/lua/stage.lua build its solids as Jolt's bodies, so that its tests run unchanged.

local lope = require "lope"
local stage = require "stage"

local rig = rawget(_G, "rig")
local vec = lope.vec
local SCENE = arg[0]:gsub("[^/]*$", "scene.lua")
local AXES = lope.frame()

local jolt_stage = {}

local function append(list, v) return table.move({ vec(v):unpack() }, 1, 3, #list + 1, list) end

local function pose(position, frame)
  return append(append(append({}, position), frame.up), frame.forward)
end

local function nearest_floats(point)
  local x, y, z = ("fff"):unpack(("fff"):pack(point:unpack()))
  return vec(x, y, z)
end

-- Stands for a world. What it does not have is the real one's.
local World = {}

local function solid_of(world, id, frame)
  local solid = { id = id }
  function solid.remove() rig.remove(id) end
  function solid.move_to(_, position, turned)
    frame = turned or frame
    world.targets[id] = pose(position, frame)
  end
  return rig.userdata { __index = solid, __eq = function(a, b) return a.id == b.id end }
end

-- A body's position is in floats, so the rest of a far one's goes into its shape.
function World:add(kind, numbers, position, frame)
  local body = nearest_floats(vec(position))
  local rest = pose(frame:to_local(vec(position) - body), AXES)
  return solid_of(self, rig.add(kind, numbers, rest, pose(body, frame)), frame)
end

function World:add_box(def)
  local x, y, z = vec(def.size):unpack()
  return self:add("box", { x, y, z, 0 }, def.center, def.frame or AXES)
end

function World:add_sphere(def)
  local numbers = { 0, 0, 0, def.radius }
  return self:add("sphere", numbers, def.center, AXES)
end

function World:add_capsule(def)
  local along = def.to - def.from
  local numbers = { 0, along:length(), 0, def.radius }
  return self:add("capsule", numbers, def.from + along / 2, lope.frame { up = along })
end

function World:add_plane(def)
  return self:add("plane", { 0, 1, 0, 0 }, def.point, lope.frame { up = def.normal })
end

function World:add_mesh(def)
  local origin, corners = def.position and vec() or self.origin, {}
  for _, triangle in ipairs(def.triangles) do
    for _, index in ipairs(triangle) do
      append(corners, vec(def.vertices[index]) - origin)
    end
  end
  return self:add("mesh", corners, def.position or origin, def.frame or AXES)
end

function World:step(dt)
  for id, target in pairs(self.targets) do
    rig.move(id, target, dt)
  end
  rig.tick(dt)
end

local function forward_to(real)
  return function(_, key)
    local member = World[key] or real[key]
    if World[key] or type(member) ~= "function" then return member end
    return function(_, ...) return member(real, ...) end
  end
end

local plain_new = stage.new

---@diagnostic disable-next-line: duplicate-set-field
function stage.new(hz, place)
  local s = plain_new(hz, place)
  rig.open(append({}, s.world.gravity), SCENE)
  s.world:close()
  local own = { origin = s.place.origin, targets = {} }
  s.world = setmetatable(own, { __index = forward_to(jolt_stage.opened) })
  return s
end

return jolt_stage
