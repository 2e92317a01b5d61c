-- The library that scripts see gives the same results in every run.

local lope = require "lope"
local lu = require "luaunit"
local command = require "command"
local files = require "files"
local stage = require "stage"
local system = require "system"

local tests = {}

-- The globals of a behaviour file in a world.
local function globals_in(world)
  local folder <close> = files.folder {
    ["leak.lua"] = "return { start = function(_, _, state) state.globals = _G end }",
  }
  local mover = world:add_mover { tuning = { behaviours = { folder "leak.lua" } } }
  world:step(1 / 60)
  return mover:state("leak").globals
end

local G = globals_in(lope.world())

local function keys_by(...)
  local keys = {}
  for key in ... do
    keys[#keys + 1] = key
  end
  return keys
end

local function shuffled_set(keys)
  local pool, set = table.move(keys, 1, #keys, 1, {}), {}
  while #pool > 0 do
    set[table.remove(pool, math.random(#pool))] = true
  end
  return set
end

function tests.test_keys_come_in_order_of_value_however_they_went_in()
  math.randomseed(1)
  local world = lope.world()
  local all = { math.mininteger, -3, 0, 1, 2, 3, 70, math.maxinteger, -math.huge, -2.5, 0.5, 1e100 }
  local rest = { "", "Z", "a", "a\0", "a\0b", "ab", "é", false, true }
  table.move(rest, 1, #rest, #all + 1, all)
  for _ = 1, 5 do
    all[#all + 1] = world:add_mover {}
  end
  for _ = 1, 200 do
    local keys, share = {}, math.random()
    for _, key in ipairs(all) do
      if math.random() < share then keys[#keys + 1] = key end
    end
    local set = shuffled_set(keys)
    lu.assertEquals(keys_by(G.pairs(set)), keys)
    lu.assertEquals(keys_by(G.next, set), keys)
  end
end

function tests.test_keys_may_be_cleared_and_changed_during_a_loop()
  for _, count in ipairs { 4, 40 } do
    for _, form in ipairs { "%d", "key %03d" } do
      local set, seen = {}, {}
      local function name(index) return tonumber(form:format(index)) or form:format(index) end
      for index = 1, count do
        set[name(index)] = index
      end
      for key, index in G.pairs(set) do
        seen[#seen + 1] = index
        set[key], set[name(index + 1)] = nil, nil
      end
      lu.assertEquals({ #seen, seen[2], next(set) }, { count // 2, 3 })
    end
  end
end

function tests.test_tables_as_keys_are_each_visited_once()
  local set = { first = true }
  for _ = 1, 30 do
    set[{}] = true
  end
  lu.assertEquals({ #keys_by(G.pairs(set)), #keys_by(G.next, set) }, { 31, 31 })
  lu.assertEquals(G.next(set), "first")
end

function tests.test_read_only_tables_and_own_pairs_are_walked_too()
  local names = keys_by(G.pairs(G.table))
  lu.assertEquals(names, { "concat", "insert", "move", "pack", "remove", "sort", "unpack" })
  local own = setmetatable({}, { __pairs = function() return ipairs { "x", "y" } end })
  lu.assertEquals(keys_by(G.pairs(own)), { 1, 2 })
  files.refused(function() G.pairs(nil) end, "table expected")
end

function tests.test_sorting_keeps_ties_in_their_order()
  math.randomseed(2)
  for _, count in ipairs { 0, 1, 2, 3, 7, 64, 65, 1000 } do
    local list = {}
    for place = 1, count do
      list[place] = { rank = math.random(5), place = place }
    end
    local expected = table.move(list, 1, count, 1, {})
    table.sort(expected, function(a, b) return a.rank * 1e4 + a.place < b.rank * 1e4 + b.place end)
    G.table.sort(list, function(a, b) return a.rank < b.rank end)
    lu.assertEquals(list, expected)
  end
  local words, mixed = { "b", "é", "B", "a" }, { 2, "x", 1 }
  G.table.sort(words)
  lu.assertEquals(words, { "B", "a", "b", "é" })
  files.refused(function() G.table.sort(mixed) end, "attempt to compare")
  lu.assertEquals(mixed, { 2, "x", 1 })
end

function tests.test_the_trigonometry_is_as_good_as_the_c_librarys()
  math.randomseed(3)
  for _ = 1, 5000 do
    local angle, sine, x = 40 * math.random() - 20, 2 * math.random() - 1, math.random() - 0.5
    stage.near(G.math.sin(angle), math.sin(angle), 1e-14)
    stage.near(G.math.cos(angle), math.cos(angle), 1e-14)
    stage.near(G.math.tan(sine), math.tan(sine), 1e-14)
    stage.near(G.math.asin(sine), math.asin(sine), 1e-14)
    stage.near(G.math.acos(sine), math.acos(sine), 1e-14)
    stage.near(G.math.atan(sine, x), math.atan(sine, x), 1e-14)
  end
  local edges = { 0.0, -0.0, 1, -1, math.huge, -math.huge }
  for _, y in ipairs(edges) do
    for _, x in ipairs(edges) do
      stage.near(G.math.atan(y, x), math.atan(y, x), 1e-15, ("atan(%s, %s)"):format(y, x))
    end
  end
  for _, name in ipairs { "sin", "cos", "tan", "asin", "acos" } do
    lu.assertNaN(G.math[name](math.huge))
  end
end

function tests.test_exp_and_log_agree_with_the_c_librarys_at_the_edges()
  local function same(got, expected)
    if expected ~= expected then return lu.assertNaN(got) end
    if got ~= expected then stage.near(got / expected, 1, 1e-15) end
  end
  local edges =
    { 0, -0.0, 1, -1, 2, 10, 0.3, 709.7, 710, -746, 5e-324, math.huge, -math.huge, 0 / 0 }
  for _, x in ipairs(edges) do
    same(G.math.exp(x), math.exp(x))
    same(G.math.log(x), math.log(x))
    for _, base in ipairs(edges) do
      same(G.math.log(x, base), math.log(x, base))
    end
  end
  lu.assertEquals({ G.math.log(1000, 10), G.math.log(1024, 2), G.math.exp(0) }, { 3, 10, 1 })
  lu.assertFalse(G.math.exp == math.exp or G.math.log == math.log)
end

-- A restored table has the same keys as the saved one, but was filled in another order.
function tests.test_a_loop_that_adds_keys_does_not_depend_on_how_the_list_was_filled()
  local function visits(list)
    local count = 0
    for index in G.pairs(list) do
      count, list[9] = count + 1, index
    end
    return count
  end
  local backward = { [8] = 8, [7] = 7, [6] = 6, [5] = 5, [4] = 4, [3] = 3, [2] = 2, [1] = 1 }
  lu.assertEquals(visits(backward), visits { 1, 2, 3, 4, 5, 6, 7, 8 })
end

function tests.test_the_order_of_scales_leaves_no_trace()
  local function hash_after(first, second)
    local world <close> = lope.world()
    local mover = world:add_mover {}
    mover:scale(first)
    mover:scale(second)
    return world:hash()
  end
  local slow, heavy = { max_speed = 0.5 }, { gravity = 2, braking = 3 }
  lu.assertEquals(hash_after(slow, heavy), hash_after(heavy, slow))
  lu.assertNotEquals(hash_after(slow, heavy), hash_after(slow, slow))
end

function tests.test_random_numbers_are_even_over_their_range()
  local counts = {}
  for _ = 1, 50000 do
    local number = G.math.random(-2, 2)
    counts[number] = (counts[number] or 0) + 1
    stage.between(G.math.random(), 0, 1)
  end
  lu.assertEquals(keys_by(G.pairs(counts)), { -2, -1, 0, 1, 2 })
  for _, count in pairs(counts) do
    stage.near(count, 10000, 4 * math.sqrt(50000 * 0.2 * 0.8)) -- four standard deviations
  end
  lu.assertEquals({ G.math.random(1), math.type(G.math.random(0)) }, { 1, "integer" })
  files.refused(function() G.math.random(2, 1) end, "interval is empty")
end

function tests.test_outside_a_behaviour_they_follow_the_worlds_seed()
  local function first(seed) return globals_in(lope.world { seed = seed }).math.random() end
  lu.assertEquals(first(5), first(5))
  lu.assertNotEquals(first(5), first(6))
  G.math.randomseed(5)
  lu.assertEquals(G.math.random(), first(5))
end

function tests.test_a_behaviour_draws_from_its_own_movers_stream()
  local folder <close> = files.folder {
    ["dice.lua"] = "return { update = function(_, _, _, state) state.last = math.random() end }",
    ["seeds.lua"] = "return { update = function() math.randomseed(1) end }",
  }
  local world, twin = lope.world { seed = 9 }, lope.world { seed = 9 }
  for _ = 1, 3 do
    world:add_mover { tuning = { behaviours = { folder "dice.lua" } } }
    twin:add_mover {}
  end
  for _ = 1, 4 do
    world:step(1 / 60)
    for index, mover in ipairs(world:movers()) do
      lu.assertEquals(mover:state("dice").last, twin:movers()[index]:random())
    end
  end
  world:add_mover { tuning = { behaviours = { folder "seeds.lua" } } }
  world:step(1 / 60)
  files.contains(world:events()[1].message, "seeds.lua:1:", "its mover's own stream")
end

local RESTLESS = [[
local WAYS = { north = 0, east = 1.5, south = 3, west = 4.5, up = 1, down = 2, back = 5, on = 6 }
return { update = function(mover)
  if mover.order then return end
  local choices = {}
  for _, angle in pairs(WAYS) do
    for tie = 1, 30 do table.insert(choices, { angle = angle + tie, rank = math.random(3) }) end
  end
  table.sort(choices, function(a, b) return a.rank < b.rank end)
  local angle = choices[40].angle
  mover:go_to(mover.position + lope.vec(math.sin(angle), 0, math.cos(angle)) * 3)
end }]]

local SCENE = [[
return function(world)
  world:add_plane()
  for _ = 1, 5 do
    local position = { 20 * math.random(), 0, 20 * math.random() }
    world:add_mover { tuning = { behaviours = { "restless.lua" } }, position = position }
  end
end]]

function tests.test_two_runs_of_a_scene_that_uses_them_all_are_the_same()
  local folder <close> = files.folder { ["restless.lua"] = RESTLESS, ["scene.lua"] = SCENE }
  local function trail(name)
    system.run({ command.path, "run", "scene.lua", "--seconds", "5", "--csv", name }, folder "")
    return system.read(folder(name))
  end
  local first = trail "first.csv"
  stage.between(#first, 50000, 1e6, "the table's size")
  lu.assertTrue(first == trail "second.csv")
end

return tests
