-- A mesh must feel like the box of the same shape, however it is cut into triangles.

local cut = require "cut"
local lu = require "luaunit"
local stage = require "stage"

local tests = {}

local SEEDS = tonumber(os.getenv "LOPE_SEEDS") or 60

local function pick(list) return list[math.random(#list)] end
local function number(low, high) return low + (high - low) * math.random() end
local function heading(degrees)
  return { math.sin(math.rad(degrees)), 0, -math.cos(math.rad(degrees)) }
end
local function tilted(degrees)
  return { -math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0 }
end

local FLOOR = { center = { 0, -1, 0 }, size = { 24, 2, 24 } }

-- Each gives its boxes, where the body starts, the stick's heading, and whether it jumps.
local SITUATIONS = {}

local function wall() return { center = { 3, 5, 0 }, size = { 2, 12, 22 } } end

function SITUATIONS.falls_down_a_wall()
  return { FLOOR, wall() }, { number(0, 0.4), number(2, 8), number(-3, 3) }, number(40, 140)
end

function SITUATIONS.jumps_along_a_wall()
  local stick = number(15, 90)
  return { FLOOR, wall() }, { 0, 0, 5 }, stick, true
end

function SITUATIONS.runs_along_a_wall() return { FLOOR, wall() }, { 0, 0, 5 }, number(10, 90) end

function SITUATIONS.jumps_at_a_leaning_wall()
  local leaning = wall()
  leaning.center, leaning.up = { 3.6, 1, 0 }, tilted(number(-25, 25))
  return { FLOOR, leaning }, { 0, 0, 5 }, number(30, 90), true
end

function SITUATIONS.slides_down_a_steep_face()
  local face = { center = { 0, 3, 0 }, size = { 16, 1, 20 }, up = tilted(number(55, 80)) }
  return { FLOOR, face }, { -1.8, 7, number(-2, 2) }, number(0, 180)
end

function SITUATIONS.falls_down_a_corner()
  local other = { center = { 0, 5, -3 }, size = { 12, 12, 2 } }
  return { FLOOR, wall(), other }, { 0.3, number(4, 8), -0.3 }, number(20, 70)
end

function SITUATIONS.jumps_under_a_ceiling()
  local ceiling = { center = { 0, number(2.9, 3.4), 0 }, size = { 22, 1, 22 } }
  ceiling.up = tilted(pick { 0, 0, number(-1.5, 1.5) })
  return { FLOOR, ceiling }, { 0, 0, 0 }, number(0, 360), true
end

function SITUATIONS.runs_over_a_slope()
  local slope = { center = { 0, -1, 0 }, size = { 30, 2, 30 }, up = tilted(number(0, 22)) }
  return { slope }, { 0, 1.2, 0 }, number(0, 360), math.random(2) == 1
end

function SITUATIONS.climbs_a_kerb()
  local kerb = { center = { 7, 0, 0 }, size = { 10, 2 * number(0.05, 0.13), 22 } }
  return { FLOOR, kerb }, { 0, 0, 4 }, number(30, 90)
end

local function choose()
  local tuning = pick { stage.person, stage.person, stage.horse, stage.cart } {
    air_control = pick { 0.1, 0.3, 1 },
    jump_height = 1.2,
  }
  return tuning, pick { 20, 30, 60, 60, 144, 240 }, pick(stage.PLACES)
end

local function play(s, tuning, start, stick, jumps)
  local mover, track = s:mover(tuning, start, heading(stick)), {}
  s:run(1.8, function()
    mover:move(s:way(heading(stick)))
    if jumps and #track == math.floor(0.4 / s.dt) then mover:jump() end
    table.insert(track, { feet = s:feet(mover), velocity = s:plain(mover.velocity) })
  end)
  return track
end

local function compare(situation, seed)
  math.randomseed(seed)
  local tuning, hz, place = choose()
  local boxes, start, stick, jumps = situation()
  local style, cell = pick(cut.STYLES), pick { 0.6, 1, 2.5 }
  local solid, meshed = stage.new(hz, place), stage.new(hz, place)
  for _, box in ipairs(boxes) do
    solid:box(box.center, box.size, box.up)
    cut.add(meshed, box, style, box == FLOOR and 2.5 or cell)
  end
  local wanted = play(solid, tuning, start, stick, jumps)
  local worst, when = 0, 0
  for tick, got in ipairs(play(meshed, tuning, start, stick, jumps)) do
    local apart = got.feet:distance(wanted[tick].feet)
    if apart > 0.01 and worst <= 0.01 then when = tick end
    worst = math.max(worst, apart)
  end
  if worst <= 0.01 then return end
  local text = "seed %d: a %s at %d Hz in the %s world, on a %s mesh, strays %.3f m from tick %d"
  return text:format(seed, tuning.base, hz, place.name, style, worst, when)
end

for name, situation in pairs(SITUATIONS) do
  tests["test_it_" .. name .. "_of_triangles_as_of_boxes"] = function()
    local faults = {}
    for seed = 1, SEEDS do
      faults[#faults + 1] = compare(situation, seed)
    end
    lu.assertEquals(#faults, 0, table.concat(faults, "\n"))
  end
end

-- Walls have no friction, so the time is nearly that of a free fall: sqrt(2 * 7 / 10) = 1.18 s.
function tests.test_it_falls_freely_down_the_edge_or_face_of_a_wall_that_is_nearly_upright()
  for seed = 1, SEEDS do
    math.randomseed(seed)
    local _, hz, place = choose()
    local s = stage.new(hz, place)
    local post = { center = { 1.41, 5, number(0.9, 1.06) }, size = { 2, 12, 2 } }
    post.up = { number(0, 0.03), 1, number(0, 0.03) }
    s:floor()
    if seed % 2 == 0 then s:box(post.center, post.size, post.up) end
    if seed % 2 == 1 then cut.add(s, post, pick(cut.STYLES), 1, pick { 0, 1e-4, 1e-3 }) end
    local mover = s:mover(stage.person { air_control = 0.05 }, { 0, 7, 0 })
    s:push(mover, { 1, 0, 0 }, 3, function() return mover.grounded end)
    stage.between(s.world.time, 1.18, 1.2 + s.dt, "seed " .. seed .. ": the time of its fall")
  end
end

return tests
