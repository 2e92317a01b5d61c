-- Plays a random level, saves, edits the level at random, and restores. The test knows which object
-- is which by a number that Lope never sees. LOPE_SEEDS=1000 tries more.

local lope = require "lope"
local lu = require "luaunit"
local files = require "files"

local vec = lope.vec
local tests = {}

local CELL = 12 -- metres; farther than an unnamed object is followed
local KINDS = { "mover", "mover", "solid", "solid", "volume", "field" }
local MIND = { name = "mind" }

local function pick(list) return list[math.random(#list)] end

-- Each is in a cell that no object has had.
local function fresh_place(level)
  level.cells = level.cells + 1
  return vec(level.cells % 9 * CELL, 0, level.cells // 9 * CELL)
end

local function new_spec(level, kind)
  level.made = level.made + 1
  local name = math.random() < 0.4 and "n" .. level.made or nil
  local base = pick { "biped", "biped", "quadruped" }
  return {
    kind = kind,
    uid = level.made,
    name = name,
    place = fresh_place(level),
    size = math.random(2),
    base = base,
  }
end

-- A row that no edit touches, so that no other object is the only one of its kind.
local function random_level()
  local level = { cells = 0, made = 0, fixed = {} }
  for _, kind in ipairs { "solid", "solid", "volume", "volume", "field" } do
    local spec = new_spec(level, kind)
    spec.name, spec.size = nil, #level.fixed % 2 + 1
    table.insert(level.fixed, spec)
  end
  for index = 1, 24 do
    level[index] = new_spec(level, pick(KINDS))
  end
  return level
end

local MAKERS = {}

function MAKERS.mover(world, spec)
  local tuning = { base = spec.base, max_speed = 2 + spec.size, behaviours = { MIND } }
  return world:add_mover { name = spec.name, position = spec.place, tuning = tuning }
end

function MAKERS.solid(world, spec)
  return world:add_box { name = spec.name, center = spec.place, size = { spec.size, 1, 1 } }
end

function MAKERS.volume(world, spec)
  return world:add_volume { name = spec.name, center = spec.place, size = { spec.size, 1, 1 } }
end

function MAKERS.field(world, spec)
  return world:add_gravity {
    kind = "sphere",
    name = spec.name,
    center = spec.place,
    range = 0.1,
    strength = spec.size,
  }
end

local function build(level)
  local world, things = files.world { level = "town" }, {}
  for _, list in ipairs { level.fixed, level } do
    for _, spec in ipairs(list) do
      things[spec.uid] = MAKERS[spec.kind](world, spec)
    end
  end
  return world, things
end

--- Play

local function play_mover(level, things, spec)
  local mover, state = things[spec.uid], things[spec.uid]:state "mind"
  local friend = pick(level)
  state.uid, state.friend_uid, state.friend = spec.uid, friend.uid, things[friend.uid]
  mover:set { mass = 100 + spec.uid }
  mover:teleport(spec.place + vec(0, 0, 3))
  mover:crouch(spec.uid % 3 == 0)
  if spec.uid % 2 == 0 then mover:go_to(spec.place + vec(4, 0, 3)) end
end

local function play(world, level, things)
  files.run(world, 1)
  for _, spec in ipairs(level) do
    if spec.kind == "mover" then play_mover(level, things, spec) end
    if (spec.kind == "solid" or spec.kind == "field") and math.random() < 0.5 then
      things[spec.uid]:move_to(spec.place + vec(0, 5, 0))
    end
  end
  for _, spec in ipairs(level) do
    if math.random() < 0.2 then things[spec.uid]:remove() end
  end
  local pet = world:add_mover { name = "pet", position = { -20, 1, 0 } }
  world:add_box { name = "bed", center = { -20, 0.5, 0 }, size = { 2, 1, 2 } }
  pet:set { mass = 7 }
  files.run(world, math.random(5, 40))
end

-- What play has made of an object.
local function progress(spec, thing)
  if not thing.valid then return "removed" end
  if spec.kind == "field" then return thing.center.y > 0 and thing.center or "at home" end
  if spec.kind == "solid" then return thing.position.y > 0 and thing.position or "at home" end
  if spec.kind == "volume" then return "there" end
  local uid = thing:state("mind").uid
  return uid
    and { uid, thing:get "mass", thing.position, thing.velocity, thing.order, thing.crouched }
end

local UNPLAYED = { field = "at home", solid = "at home", volume = "there" }

--- Edits

local EDITS = {
  function(level, index) table.remove(level, index) end,
  function(level, index) table.insert(level, index, new_spec(level, pick(KINDS))) end,
  function(level, index) table.insert(level, math.random(#level), table.remove(level, index)) end,
  function(level, index)
    local spec = level[index]
    spec.place, spec.changed = spec.place + vec(0.2, 0, 0), true
  end,
  function(level, index)
    local spec = level[index]
    spec.size, spec.changed = 3 - spec.size, true
    -- It may now be just like another that was edited.
    spec.in_doubt = spec.in_doubt or not spec.name
  end,
  function(level, index)
    local spec = level[index]
    spec.place, spec.changed, spec.in_doubt =
      fresh_place(level), true, spec.in_doubt or not spec.name
  end,
  function(level, index)
    level[index].name, level[index].renamed = "r" .. level[index].uid, true
  end,
}

local function check_edit_holds(spec, thing)
  if spec.kind == "mover" then
    lu.assertEquals(thing:get "max_speed", 2 + spec.size)
  elseif spec.kind == "volume" then
    lu.assertEquals({ thing.center, thing.size.x }, { spec.place, spec.size })
  elseif spec.kind == "field" then
    lu.assertEquals(thing.strength, spec.size)
    if thing.center.y == 0 then lu.assertEquals(thing.center, spec.place) end
  elseif thing.position.y == 0 then
    lu.assertEquals(thing.position, spec.place)
  end
  lu.assertEquals(thing.name, spec.name)
end

local function same(a, b) return pcall(lu.assertEquals, a, b) end

local function check_object(spec, thing, before, things)
  local now = progress(spec, thing)
  if thing.valid then check_edit_holds(spec, thing) end
  local may_be_lost = spec.in_doubt or spec.renamed and spec.changed
  if before == nil or may_be_lost and not same(now, before) then
    lu.assertEquals(now, UNPLAYED[spec.kind])
    if spec.kind == "mover" then lu.assertEquals(thing.position, spec.place) end
    return
  end
  lu.assertEquals(now, before)
  if spec.kind ~= "mover" or not thing.valid then return end
  local state = thing:state "mind"
  if state.friend.valid then lu.assertIs(state.friend, things[state.friend_uid]) end
  return state
end

local function try(seed)
  math.randomseed(seed)
  local level = random_level()
  local old, old_things = build(level)
  play(old, level, old_things)
  local saved, before = old:save(), {}
  for _, spec in ipairs(level) do
    before[spec.uid] = progress(spec, old_things[spec.uid])
  end
  for _ = 1, math.random(12) do
    pick(EDITS)(level, math.random(#level))
  end
  local new, things = build(level)
  if seed % 2 == 0 then play(new, level, things) end -- the player has begun another game
  new:restore(saved)
  local sure, states, orders = {}, {}, 0
  for _, spec in ipairs(level) do
    states[#states + 1] = check_object(spec, things[spec.uid], before[spec.uid], things)
    sure[spec.uid] = things[spec.uid].valid and not spec.in_doubt and not spec.renamed
    orders = orders
      + (spec.kind == "mover" and things[spec.uid].valid and things[spec.uid].order and 1 or 0)
  end
  for _, state in ipairs(states) do
    lu.assertTrue(state.friend.valid or not sure[state.friend_uid])
  end
  local pet = new:find "pet"
  lu.assertEquals(
    { pet:get "mass", pet.position, pet.ground.name },
    { 7, old:find("pet").position, "bed" }
  )
  local again, hash = new:save(), new:hash()
  lu.assertEquals(#files.run(new, 300, "arrive"), orders)
  local third = build(level)
  third:restore(saved)
  lu.assertEquals(third:hash(), hash, "what was played before the restore has left a trace")
  third:close()
  third = build(level)
  lu.assertEquals({ third:restore(again, { exact = true }), third:hash() }, { {}, hash })
  for _, world in ipairs { old, new, third } do
    world:close()
  end
end

function tests.test_no_state_is_lost_or_swapped()
  for seed = 1, tonumber(os.getenv "LOPE_SEEDS") or 150 do
    local ok, problem = pcall(try, seed)
    lu.assertTrue(ok, ("seed %d: %s"):format(seed, problem))
  end
end

return tests
