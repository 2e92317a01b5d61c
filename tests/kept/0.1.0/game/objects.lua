-- Solids, volumes, fields and cameras, most of which are changed in play.

return function(world)
  local things = {
    floor = world:add_plane(),
    crate = world:add_box { center = { 0, 0.5, -3 }, size = { 1, 1, 1 } },
    door = world:add_box { center = { 5, 1, -3 }, size = { 2, 2, 0.2 } },
    deck = world:add_box { center = { 10, 0.25, 0 }, size = { 3, 0.5, 3 } },
    ball = world:add_sphere { center = { 15, 1, 0 }, radius = 1, dynamic = true },
    rail = world:add_capsule { from = { 20, 1, -1 }, to = { 20, 1, 1 }, radius = 0.3 },
    ramp = world:add_mesh { file = "ramp.obj", position = { 25, 0, 0 } },
    dune = world:add_height_field { heights = { { 0, 1 }, { 1, 2 } }, position = { 30, 0, 0 } },
    trap = world:add_volume { name = "trap", center = { 0, 1, 5 }, size = { 2, 2, 2 } },
    yard = world:add_volume { name = "yard", center = { 5, 1, 5 }, size = { 2, 2, 2 } },
    moon = world:add_gravity { kind = "sphere", center = { 0, 50, 0 }, radius = 3, range = 9 },
    pipe = world:add_gravity { kind = "line", from = { 50, 50, 0 }, to = { 60, 50, 0 }, range = 5 },
    cube = world:add_gravity {
      kind = "box",
      center = { 90, 50, 0 },
      size = { 4, 4, 4 },
      range = 5,
    },
    lift = world:add_gravity {
      kind = "uniform",
      center = { 120, 50, 0 },
      size = { 6, 6, 6 },
      direction = { 1, 0, 0 },
    },
  }
  world:add_sphere { center = { 0, 50, 0 }, radius = 3 }
  local rider = world:add_mover { name = "rider", position = { 10, 0.5, 0 } }
  world:add_mover { name = "astronaut", position = { 3, 50, 0 } }
  world:add_mover { name = "trapped", position = { 0, 0, 5 } }
  world:add_mover { position = { 5, 0, 5 } }
  things.leaver = world:add_mover { name = "leaver", position = { -5, 0, 0 } }
  things.plain = world:add_camera { target = rider, distance = 7 }
  things.tuned = world:add_camera { target = rider, tuning = "camera.lua", height = 2 }
  things.dropped = world:add_camera { target = rider }
  return things
end
