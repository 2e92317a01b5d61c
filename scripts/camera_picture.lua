-- Prints docs/camera.svg. All three cameras are simulated: the two that fail are Lope's own, with
-- its yaw overwritten each tick as the usual repairs do.

local lope = require "lope"

local DT = 1 / 60
local RADIUS = 9 -- of the planet
local NORTH = lope.vec(0, 1, 0)
local RIGHT, FORWARD = { 1, 0 }, { 0, 1 } -- the stick
local BAD, GOOD = "#c8372d", "#15805a"

-- Each rule gives the direction that the camera's yaw is made to face.

local function inherit(body) return body.frame.forward end
local function from_north() return NORTH end
local function carry(_, camera) return camera.frame.forward end

-- Simulation

local function film(world, body, rule, stick, seconds)
  local camera = world:add_camera { target = body, distance = 3, height = 1, pitch = -25, lag = 0 }
  local shots = {}
  for _ = 0, math.floor(seconds / DT + 0.5) do
    camera:orbit(camera.frame:yaw_to(rule(body, camera)), 0)
    shots[#shots + 1] =
      { feet = body.position, frame = body.frame:copy(), eye = camera.position, look = camera.look }
    body:move(camera:input(stick[1], stick[2]))
    world:step(DT)
  end
  return shots
end

local function on_the_flat(rule, seconds)
  local world <close> = lope.world()
  world:add_plane()
  local body = world:add_mover { tuning = { max_speed = 4, turn_rate = 90, strafe = false } }
  return film(world, body, rule, RIGHT, seconds)
end

local function over_the_pole(rule, seconds)
  local world <close> = lope.world()
  world:add_sphere { radius = RADIUS }
  world:add_gravity { kind = "sphere" }
  local start = NORTH:rotate({ 0, 0, 1 }, 42) * RADIUS
  local body = world:add_mover { tuning = { max_speed = 4 }, position = start, facing = NORTH }
  return film(world, body, rule, FORWARD, seconds)
end

-- Drawing. A view turns a point of the world into a vec on the page.

local function put(format, ...) print(format:format(...)) end

local function text(x, y, class, words)
  put("<text x='%.1f' y='%.1f' class='%s'>%s</text>", x, y, class, words)
end

local function path(class, points)
  local words = {}
  for index, point in ipairs(points) do
    words[index] = ("%.1f %.1f"):format(point.x, point.y)
  end
  put("<path class='%s' d='M%s'/>", class, table.concat(words, " "))
end

local function from_above(x, y, scale)
  return function(point) return lope.vec(x + point.x * scale, y + point.z * scale, 0) end
end

local function from_the_side(x, y, scale)
  return function(point) return lope.vec(x + point.x * scale, y - point.y * scale, 0) end
end

local function aside(along, width) return lope.vec(-along.y, along.x, 0) * width end

local function draw_camera(eye, along)
  local mouth = eye + along * 22
  path("camera", { eye, mouth + aside(along, 8), mouth - aside(along, 8), eye })
  put("<circle cx='%.1f' cy='%.1f' r='3.5' fill='currentColor'/>", eye.x, eye.y)
end

local function draw_body(feet, along)
  local tail = feet - along * 6
  path("body", { feet + along * 10, tail + aside(along, 6), tail - aside(along, 6) })
end

local function draw_shot(view, shot)
  local feet, eye = view(shot.feet), view(shot.eye)
  path("arm", { eye, feet })
  draw_camera(eye, (view(shot.eye + shot.look) - eye):unit())
  draw_body(feet, (view(shot.feet + shot.frame.forward) - feet):unit())
end

local function draw_film(view, shots, colour, ticks)
  local trail = {}
  for index = 1, #shots, 3 do
    trail[#trail + 1] = view(shots[index].feet)
  end
  path("trail", trail)
  put("<g color='%s'>", colour)
  for _, tick in ipairs(ticks) do
    draw_shot(view, shots[tick + 1])
  end
  put "</g>"
end

local function draw_planet(view)
  local pole, radius = view(NORTH * RADIUS), view(lope.vec(RADIUS, 0, 0)).x - view(lope.vec()).x
  local left, right = NORTH:rotate({ 0, 0, 1 }, 62), NORTH:rotate({ 0, 0, 1 }, -62)
  local from, to = view(left * RADIUS), view(right * RADIUS)
  local format = "<path class='planet' d='M%.1f %.1fA%.1f %.1f 0 0 1 %.1f %.1f'/>"
  put(format, from.x, from.y, radius, radius, to.x, to.y)
  path("arm", { pole, pole + { 0, 22, 0 } })
  text(pole.x, pole.y + 36, "note", "pole")
end

local function open_panel(x, width, title, caption)
  put("<rect class='panel' x='%d' y='34' width='%d' height='270' rx='6'/>", x, width)
  text(x, 22, "title", title)
  text(x, 326, "caption", caption)
end

-- The panels

local function draw_inherited()
  open_panel(
    10,
    290,
    "(a) It inherits the body's yaw",
    "The stick turns both, so they spin for ever."
  )
  text(155, 54, "note", "stick held right, from above")
  draw_film(from_above(92, 180, 24), on_the_flat(inherit, 4.4), BAD, { 30, 90, 150, 210 })
end

-- The first tick at which the camera faces away from where it did.
local function tick_of_flip(shots)
  for index = 2, #shots do
    if shots[index].look.x * shots[index - 1].look.x < 0 then return index - 1 end
  end
  error "the camera never flipped"
end

local function draw_rebuilt()
  open_panel(
    316,
    290,
    "(b) Its yaw is rebuilt from north",
    "At the pole it flips, and the body is stuck."
  )
  text(461, 54, "note", "stick held forward, from the side")
  local view, shots = from_the_side(470, 326, 15), over_the_pole(from_north, 4)
  local flip = tick_of_flip(shots)
  draw_planet(view)
  draw_film(view, shots, BAD, { 0, flip // 2, flip - 1, flip })
  local before, after = view(shots[flip].eye), view(shots[flip + 1].eye)
  local format = "<path class='leap' d='M%.1f %.1fQ%.1f %.1f %.1f %.1f'/>"
  local middle = before:lerp(after, 0.5)
  put(format, before.x + 3, before.y - 9, middle.x, middle.y - 48, after.x - 3, after.y - 9)
  text(middle.x, middle.y - 38, "note", "180&#176; in one tick")
end

local function draw_carried()
  local caption = "A quarter turn and then a straight line; smoothly over the pole."
  open_panel(622, 508, "(c) It carries a frame of its own", caption)
  text(726, 54, "note", "stick held right")
  draw_film(from_above(646, 190, 22), on_the_flat(carry, 2.3), GOOD, { 0, 54, 96, 138 })
  text(980, 54, "note", "stick held forward")
  local view = from_the_side(992, 326, 15)
  draw_planet(view)
  draw_film(view, over_the_pole(carry, 3.6), GOOD, { 0, 56, 108, 162, 216 })
end

local function draw_key()
  local along = lope.vec(1, 0, 0)
  draw_body(lope.vec(18, 352, 0), along)
  text(36, 356, "key", "the body, and the way that it faces")
  put "<g color='#69717d'>"
  draw_camera(lope.vec(270, 352, 0), along)
  put "</g>"
  text(300, 356, "key", "the camera at the same moment. The stick is read from its view.")
end

print [[
<svg xmlns='http://www.w3.org/2000/svg' width='1140' height='372' viewBox='0 0 1140 372'>
<title>Two cameras that fail, and one that works</title>
<style>
text{font:13px system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:#23282f}
.title{font-size:15px;font-weight:600}.note,.key{font-size:12px;fill:#69717d}
.note{text-anchor:middle}.panel{fill:#f3f5f7;stroke:#cfd4da}
path{stroke-linejoin:round;stroke-linecap:round}
.planet{fill:#d5e2cb;stroke:#6f8580}.trail{fill:none;stroke:#f9a416;stroke-width:3}
.body{fill:#1f5fbf}.camera{fill:currentColor;fill-opacity:.25;stroke:currentColor}
.arm{fill:none;stroke:#69717d;stroke-dasharray:1 3}
.leap{fill:none;stroke:#c8372d;stroke-width:1.5;marker-end:url(#head)}
</style>
<marker id='head' viewBox='-6 -3 7 6' markerWidth='7' markerHeight='6' orient='auto'>
<path d='M-6-3 1 0-6 3z' fill='#c8372d'/></marker>
<rect width='1140' height='372' fill='#ffffff'/>]]
draw_inherited()
draw_rebuilt()
draw_carried()
draw_key()
print "</svg>"
