-- Distances between bodies and boxes, worked out without Lope's contacts.

local geometry = {}

-- The least of a convex function of a number from -1 to 1, by golden section.
local function least(f, steps)
  local a, b = -1, 1
  local c, d = b - 0.618034 * (b - a), a + 0.618034 * (b - a)
  local fc, fd = f(c), f(d)
  for _ = 1, steps do
    if fc < fd then
      b, d, fd = d, c, fc
      c = b - 0.618034 * (b - a)
      fc = f(c)
    else
      a, c, fc = c, d, fd
      d = a + 0.618034 * (b - a)
      fd = f(d)
    end
  end
  return math.min(fc, fd)
end

-- A body is all that is within its radius of a rectangle: center + a * up + b * forward, where
-- a and b run from -1 to 1.
function geometry.body(mover)
  local radius, frame = mover:get "radius", mover.frame
  local height = mover:get(mover.crouched and "crouch_height" or "height")
  local pitch = math.rad(mover.pitch)
  local forward = frame.forward * math.cos(pitch) + frame.up * math.sin(pitch)
  local up = frame.up * math.cos(pitch) - frame.forward * math.sin(pitch)
  local half_height, half_length = height / 2 - radius, math.max(0, mover:get "length" / 2 - radius)
  return {
    center = mover.position + frame.up * radius + up * half_height,
    up = up * half_height,
    forward = forward * half_length,
    radius = radius,
  }
end

-- A box has a `center`, a `half` size along each of its three `axes`, and maybe a `radius`.
function geometry.box(center, size, frame)
  local axes = { frame.right, frame.up, frame.forward }
  return { center = center, half = { size[1] / 2, size[2] / 2, size[3] / 2 }, axes = axes }
end

function geometry.body_as_box(mover)
  local body, right = geometry.body(mover), mover.frame.right
  local up = body.up:length() > 0 and body.up:unit() or body.forward:unit():cross(right)
  return {
    center = body.center,
    half = { 0, body.up:length(), body.forward:length() },
    axes = { right, up, up:cross(right) },
    radius = body.radius,
  }
end

local function in_box(box, v) return v:dot(box.axes[1]), v:dot(box.axes[2]), v:dot(box.axes[3]) end

-- The room between a body and a box; negative when they overlap. Beyond `far` it is only a bound.
function geometry.gap(body, box, far)
  local cx, cy, cz = in_box(box, body.center - box.center)
  local ux, uy, uz = in_box(box, body.up)
  local fx, fy, fz = in_box(box, body.forward)
  local hx, hy, hz = table.unpack(box.half)
  local max, abs = math.max, math.abs
  local radii = body.radius + (box.radius or 0)
  local bound = max(
    abs(cx) - abs(ux) - abs(fx) - hx,
    abs(cy) - abs(uy) - abs(fy) - hy,
    abs(cz) - abs(uz) - abs(fz) - hz
  )
  if bound - radii > far then return bound - radii end
  local function square(a, b)
    local x, y = abs(cx + a * ux + b * fx) - hx, abs(cy + a * uy + b * fy) - hy
    local z = abs(cz + a * uz + b * fz) - hz
    return (x > 0 and x * x or 0) + (y > 0 and y * y or 0) + (z > 0 and z * z or 0)
  end
  local function along(b)
    return least(function(a) return square(a, b) end, 14)
  end
  return math.sqrt(body.forward:length() > 0 and least(along, 14) or along(0)) - radii
end

return geometry
