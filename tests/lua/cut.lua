-- Boxes as meshes, cut into triangles in the ways that modelling tools cut them.

local lope = require "lope"

local cut = {}

-- Each takes the number of cells that would be about `size` wide along each side of a face, and
-- gives triangles whose corners are { u, v } from 0 to 1.
local STYLES = {}

local function split(triangles, a, b, c, d)
  if math.random(2) == 1 then
    a, b, c, d = b, c, d, a
  end
  table.insert(triangles, { a, b, c })
  table.insert(triangles, { a, c, d })
end

local function grid(columns, rows, jitter)
  local points, triangles = {}, {}
  local function along(index, count)
    local inner = index > 0 and index < count
    return (index + (inner and (math.random() - 0.5) * jitter or 0)) / count
  end
  for i = 0, columns do
    points[i] = {}
    for j = 0, rows do
      points[i][j] = { along(i, columns), along(j, rows) }
      if i > 0 and j > 0 then
        split(triangles, points[i - 1][j - 1], points[i][j - 1], points[i][j], points[i - 1][j])
      end
    end
  end
  return triangles
end

function STYLES.quad() return grid(1, 1, 0) end
function STYLES.grid(columns, rows) return grid(columns, rows, 0) end
function STYLES.scattered(columns, rows) return grid(columns, rows, 0.45) end
function STYLES.strips(columns, rows)
  return math.random(2) == 1 and grid(1, 4 * rows, 0.5) or grid(4 * columns, 1, 0.5)
end

function STYLES.fan(columns, rows)
  local hub, triangles = { 0.1 + 0.8 * math.random(), 0.1 + 0.8 * math.random() }, {}
  for side = 0, 1 do
    for i = 1, columns do
      table.insert(triangles, { hub, { (i - 1) / columns, side }, { i / columns, side } })
    end
    for j = 1, rows do
      table.insert(triangles, { hub, { side, (j - 1) / rows }, { side, j / rows } })
    end
  end
  return triangles
end

cut.STYLES = { "quad", "grid", "scattered", "strips", "fan" }

local function shuffle(list)
  for index = #list, 2, -1 do
    local other = math.random(index)
    list[index], list[other] = list[other], list[index]
  end
end

-- The vertices and triangles of a box round the origin. The faces share no vertex, and are wound
-- either way.
function cut.box(size, style, cell)
  local vertices, triangles = {}, {}
  for axis = 1, 3 do
    local u, v = axis % 3 + 1, (axis + 1) % 3 + 1
    for side = -0.5, 0.5 do
      local face = STYLES[style](math.ceil(size[u] / cell), math.ceil(size[v] / cell))
      for _, corners in ipairs(face) do
        for _, corner in ipairs(corners) do
          local point = {}
          point[axis] = side * size[axis]
          point[u], point[v] = (corner[1] - 0.5) * size[u], (corner[2] - 0.5) * size[v]
          table.insert(vertices, lope.vec(point[1], point[2], point[3]))
        end
        table.insert(triangles, { #vertices - 2, #vertices - 1, #vertices })
      end
    end
  end
  shuffle(triangles)
  return vertices, triangles
end

-- Moves each vertex by up to `most`, and those that are at one place alike.
local function roughen(vertices, most)
  local shifts = {}
  for index, vertex in ipairs(vertices) do
    local key = ("%.6f %.6f %.6f"):format(vertex.x, vertex.y, vertex.z)
    shifts[key] = shifts[key] or lope.vec(math.random(), math.random(), math.random())
    vertices[index] = vertex + (shifts[key] - { 0.5, 0.5, 0.5 }) * most
  end
end

-- As Stage:box, but a mesh, which may be `rough` by that many metres.
function cut.add(s, box, style, cell, rough)
  local vertices, triangles = cut.box(box.size, style, cell)
  if rough then roughen(vertices, rough) end
  return s.world:add_mesh {
    vertices = vertices,
    triangles = triangles,
    position = s:at(box.center),
    frame = s:frame(box.up, box.forward),
  }
end

return cut
