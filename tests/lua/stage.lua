-- A world for a test, laid out in plain coordinates with +y up, but placed anywhere: as written,
-- turned by an odd rotation, or 100 km from the origin.

local lope = require "lope"
local lu = require "luaunit"

local stage = {}
local Stage = {}
Stage.__index = Stage

local function vec(v) return type(v) == "table" and lope.vec(v[1], v[2], v[3]) or v end

local ORIGIN = lope.vec(0, 0, 0)
local ODD = lope.frame { up = { 0.37, -0.58, 0.73 }, forward = { 0.9, 0.4, 0.1 } }
local PLACES = {
  { name = "plain", frame = lope.frame(), origin = ORIGIN },
  { name = "turned", frame = ODD, origin = ORIGIN },
  { name = "far", frame = lope.frame(), origin = lope.vec(70000.3, 20000.7, -68000.9) },
}

stage.PLACES = PLACES

function stage.with(base, changes)
  local merged = {}
  for _, from in ipairs { base, changes or {} } do
    for key, value in pairs(from) do
      merged[key] = value
    end
  end
  return merged
end

function stage.person(changes)
  return stage.with({ base = "biped", radius = 0.4, height = 1.8, step_height = 0.3 }, changes)
end

function stage.horse(changes) return stage.with({ base = "quadruped" }, changes) end

function stage.cart(changes) return stage.with({ base = "cart" }, changes) end

function stage.new(hz, place)
  place = place or PLACES[1]
  local world = lope.world { gravity = place.frame:to_world { 0, -10, 0 } }
  return setmetatable({ world = world, place = place, dt = 1 / (hz or 60), log = {} }, Stage)
end

function stage.meadow(hz)
  local s = stage.new(hz)
  s:floor()
  return s
end

-- Runs a case in each place, and at each tick rate if some are given.
function stage.everywhere(case, rates)
  for _, place in ipairs(PLACES) do
    for _, hz in ipairs(rates or { 60 }) do
      local ok, problem = pcall(case, stage.new(hz, place), hz)
      if not ok then error(("%s\n  (%s world, %g Hz)"):format(problem, place.name, hz), 0) end
    end
  end
end

function stage.between(value, low, high, what)
  if value >= low and value <= high then return end
  lu.fail(("%s is %.6g, not from %.6g to %.6g"):format(what or "it", value, low, high))
end

function stage.near(value, expected, tolerance, what)
  stage.between(value, expected - tolerance, expected + tolerance, what)
end

function stage.flat_distance(a, b)
  a, b = vec(a), vec(b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

-- From the test's coordinates to the world's, and back.
function Stage:way(v) return self.place.frame:to_world(v) end
function Stage:at(p) return self.place.origin + self:way(p) end
function Stage:plain(v) return self.place.frame:to_local(v) end
function Stage:feet(mover) return self:plain(mover.position - self.place.origin) end

function Stage:frame(up, forward)
  up, forward = up or { 0, 1, 0 }, forward or { 0, 0, -1 }
  return lope.frame { up = self:way(up), forward = self:way(forward) }
end

function Stage:plane(point, normal)
  return self.world:add_plane { point = self:at(point), normal = self:way(normal) }
end

function Stage:floor() return self:plane({ 0, 0, 0 }, { 0, 1, 0 }) end

function Stage:box(center, size, up, forward)
  local frame = self:frame(up, forward)
  return self.world:add_box { center = self:at(center), size = size, frame = frame }
end

function Stage:mesh(vertices, triangles)
  local placed = {}
  for index, vertex in ipairs(vertices) do
    placed[index] = self:at(vertex)
  end
  return self.world:add_mesh { vertices = placed, triangles = triangles }
end

-- A strip of triangles from x = -half to half, through a profile of { z, y } pairs.
function Stage:profile(points, half)
  local vertices, triangles = {}, {}
  for index, point in ipairs(points) do
    local last = 2 * index
    vertices[last - 1] = { -(half or 5), point[2], point[1] }
    vertices[last] = { half or 5, point[2], point[1] }
    if index > 1 then
      table.insert(triangles, { last - 3, last - 2, last })
      table.insert(triangles, { last - 3, last, last - 1 })
    end
  end
  return self:mesh(vertices, triangles)
end

function Stage:mover(tuning, position, facing, velocity)
  return self.world:add_mover {
    tuning = tuning,
    position = self:at(position or { 0, 0, 0 }),
    facing = self:way(facing or { 0, 0, -1 }),
    velocity = self:way(velocity or { 0, 0, 0 }),
  }
end

function Stage:step()
  self.world:step(self.dt)
  for _, event in ipairs(self.world:events()) do
    if event.name == "error" then error(event.message) end
    self.log[event.name] = self.log[event.name] or {}
    table.insert(self.log[event.name], event)
  end
end

function Stage:count(name) return #(self.log[name] or {}) end

-- Steps for a time. `each` is called before each tick, and stops the run by returning true.
function Stage:run(seconds, each)
  for _ = 1, math.floor(seconds / self.dt + 0.5) do
    if each and each() then return true end
    self:step()
  end
  return false
end

-- Holds a direction for a time. `after` is called after each tick, and may stop it likewise.
function Stage:push(mover, direction, seconds, after)
  direction = self:way(direction)
  for _ = 1, math.floor(seconds / self.dt + 0.5) do
    mover:move(direction)
    self:step()
    if after and after() then return true end
  end
  return false
end

-- Steps until the mover's order has ended, and returns how long that took.
function Stage:finish(mover, seconds, after)
  local start = self.world.time
  while mover.order do
    local late = self.world.time - start >= seconds
    if late then lu.fail(("the order is not done; it is at %s"):format(self:feet(mover))) end
    self:step()
    if after then after() end
  end
  return self.world.time - start
end

return stage
