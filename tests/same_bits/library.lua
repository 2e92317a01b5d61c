-- Behaviours that use all of Lua's library that is inside the promise. Their results go into their
-- state, where the hash sees every bit.

local WAYS = { north = 0, east = 1.5, south = 3, west = 4.5, up = 1, down = 2, back = 5, on = 6 }
local EDGES = { 0.0, -0.0, 1, -1, 0.5, 1e-310, 1e300, -1e300, math.huge, -math.huge, 0 / 0 }
local FUNCTIONS =
  { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sqrt", "deg", "rad" }

local function any_number()
  if math.random() < 0.2 then return EDGES[math.random(#EDGES)] end
  return (2 * math.random() - 1) * (1 << math.random(0, 12)) / (1 << math.random(0, 12))
end

local function numbers()
  local x, y, results = any_number(), any_number(), {}
  for _, name in ipairs(FUNCTIONS) do
    results[name] = math[name](x)
  end
  results.pairs = { math.atan(y, x), math.log(x, y), math.log(x, 2), math.log(x, 10) }
  results.arithmetic = { x * y + x, x / y, x // y, x % y, math.fmod(x, y), math.modf(x) }
  results.bounds = { math.min(x, y), math.max(x, y), math.abs(x), math.floor(x), math.ceil(y) }
  results.whole = { math.random(0) * math.random(0), math.random(0) // 7, math.tointeger(x) }
  return results
end

local function texts(mover)
  local x = math.random() * 1000
  local text = ("%a %.17g %5.2f %e %d %x %q"):format(x, x, x, x, x // 1, math.random(0), "é\n")
  return {
    text,
    x .. " " .. mover.position .. " " .. tostring(mover),
    tonumber(("%.17g"):format(x)),
    (text:gsub("%d+", string.reverse)),
    string.pack("<i3df", math.random(1000), x, x),
    utf8.char(math.random(0x80, 0x7ff)):byte(1, -1),
  }
end

-- Keys of every kind that has an order, in a table that is small or large.
local function keys_in_order(mover)
  local world, set, order = mover.world, {}, {}
  local lists = { world:movers(), world:volumes(), world:cameras(), world:fields() }
  lists[5] = { true, false, 2.5, -1, 7, "é", "Z", "a", mover.ground }
  local share = math.random()
  for _, list in ipairs(lists) do
    for _, key in ipairs(list) do
      set[key] = math.random() < share or nil
    end
  end
  for key in pairs(set) do
    order[#order + 1] = key
  end
  for key in next, set do
    order[#order + 1] = key
  end
  return order
end

local function sorted_with_ties()
  local choices = {}
  for name, angle in pairs(WAYS) do
    for tie = 1, 20 do
      choices[#choices + 1] = { name = name, angle = angle + tie, rank = math.random(3) }
    end
  end
  table.sort(choices, function(a, b) return a.rank < b.rank end)
  return choices
end

local function update(mover, _, _, state)
  state.numbers, state.texts, state.keys = numbers(), texts(mover), keys_in_order(mover)
  state.drawn = coroutine.wrap(function() coroutine.yield(math.random(100)) end)()
  for _, data in ipairs { true, 7, math.random(), "é", mover.position, mover, { WAYS, 0.5 } } do
    mover:send("note", data)
  end
  if mover.order then return end
  local angle = sorted_with_ties()[40].angle
  mover:go_to(mover.position + lope.vec(math.sin(angle), 0, math.cos(angle)))
  mover:scale { max_speed = 0.9, turn_rate = 1.1, acceleration = 0.7, braking = 1.3, gravity = 2 }
  for name, value in pairs(WAYS) do
    mover:set_input(name, value)
  end
end

return function(world)
  world:add_plane()
  for index = 1, 6 do
    local position = lope.vec(20 * math.random(), 0, 20 * math.random())
    local tuning = { behaviours = { { name = "library", update = update } } }
    world:add_camera { target = world:add_mover { tuning = tuning, position = position } }
    world:add_volume { center = position, size = { 2, 2, 2 }, name = "volume " .. index }
    world:add_gravity { kind = "sphere", center = position + { 0, 50, 0 }, range = 1 }
  end
end
