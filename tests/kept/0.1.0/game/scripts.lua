-- Behaviours, and each way of giving a tuning. The movers of `spawn` share an inline behaviour.

return function(world)
  local inline = {
    name = "counter",
    update = function(_, _, _, state) state.ticks = (state.ticks or 0) + 1 end,
  }
  local things = { floor = world:add_plane() }
  local function add(name, x, tuning)
    return world:add_mover { name = name, tuning = tuning, position = { x, 0, 0 } }
  end
  local function spawn(name, x)
    world:add_mover { name = name, tuning = { behaviours = { inline } }, position = { x, 0, 0 } }
  end
  add("hoarder", 0, { behaviours = { "hoard.lua" } })
  add("listener", 5, { behaviours = { "listener.lua" } })
  add("sentry", 10, { behaviours = { "sentry.lua" } })
  add("faulty", 15, { behaviours = { "faulty.lua" } })
  add("wary", 20, { base = "quadruped", behaviours = { "wary.lua" } })
  add("guard", 40, {
    max_speed = 3,
    behaviours = { "patrol" },
    patrol = { points = { { 40, 0, -2 }, { 45, 0, -2 }, { 45, 0, 3 } }, wait = 0.5, loop = false },
  })
  spawn("counter", 50)
  world:add_volume { name = "shed", center = { 0, 1, 9 }, size = { 2, 2, 2 } }
  world:add_gravity { kind = "sphere", center = { 0, 50, 0 }, range = 5 }
  world:add_camera { target = world:find "guard" }
  world:build_navigation { tuning = "cart", from = { 0, 0, 50 }, range = 3 }
  return things, { add = add, spawn = spawn }
end
