-- A lane, 30 m from the next, for each kind of order.

return function(world)
  world:add_plane()
  world:add_box { center = { 330, 1, -5 }, size = { 10, 2, 1 } }
  local lanes = {
    { "facing", "quadruped" },
    { "within" },
    { "passing" },
    { "hunter" },
    { "curve", "quadruped" },
    { "points" },
    { "looping" },
    { "detour" },
    { "face", "quadruped" },
    { "cart", "cart" },
    { "pivot", { base = "quadruped", behaviours = { "turn_in_place" } } },
    { "walled" },
    { "east" },
    { "arrived" },
    { "bereft" },
  }
  for index, lane in ipairs(lanes) do
    world:add_mover { name = lane[1], tuning = lane[2], position = { 30 * (index - 1), 0, 0 } }
  end
  world:add_mover { name = "prey", position = { 95, 0, -6 } }
  world:add_mover { name = "west", position = { 369, 0, 0.1 } }
  world:add_mover { name = "ghost", position = { 420, 0, -20 } }
  world:add_mover { name = "pusher", position = { 450, 0, 0 } }
  world:add_mover { name = "post", position = { 450, 0, -1.5 } }
end
