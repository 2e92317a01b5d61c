-- Keeps a value of every kind in its state.

return {
  params = { spots = { { 1, 2, 3 }, { 4, 5, 6 } } },
  start = function(mover, params, state)
    local world = mover.world
    state.plain = { true, false, -7, math.mininteger, 0.25, 2.0, -math.huge, 0 / 0, "a\0b", "é" }
    state.keys = { [-1] = "integer", [0.5] = "float", [true] = "boolean", [mover] = "handle" }
    state.shared = { "twice", "twice" }
    state.again = state.shared
    state.frozen = params.spots[2]
    state.vec = lope.vec(1, -2, 3.5)
    state.frame = lope.frame { up = { 1, 0, 0 }, forward = { 0, 1, 0 } }
    state.curve =
      lope.path { to = { 1, 0, 0 }, arrive_facing = { 0, 0, 1 }, radius = 2, reverse = true }
    state.lines = lope.path { points = { { 0, 0, 0 }, { 1, 2, 0 }, { 1, 2, 3 } } }
    state.world, state.self, state.mover = world, mover, world:find "guard"
    state.solid = world:raycast({ 0, 1, 3 }, { 0, -1, 3 }).solid
    state.volume, state.field = world:volumes()[1], world:fields()[1]
    state.camera, state.surface = world:cameras()[1], world:surfaces()[1]
    state.gone = world:add_mover { position = { 0, 0, 20 } }
    state.gone:remove()
  end,
}
