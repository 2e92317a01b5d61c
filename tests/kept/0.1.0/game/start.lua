-- A scene that gives orders and overrides of its own.

return function(world)
  world:add_plane()
  world:add_volume { name = "porch", center = { 0, 1, 0 }, size = { 2, 2, 2 } }
  local sentry = world:add_mover { name = "sentry", tuning = { behaviours = { "sentry.lua" } } }
  sentry:set { max_speed = 2, sentry = { wait = 1 } }
  sentry:go_to { 0, 0, -4 }
  world:add_mover { name = "dropped", position = { 5, 2, 0 }, velocity = { 1, 0, 0 } }
end
