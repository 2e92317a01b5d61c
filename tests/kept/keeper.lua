-- Puts one of everything into format-1.snapshot.

local lope = require "lope"

local function furnish(mover, _, state)
  local world = mover.world
  local gaits = { { name = "amble", speed = 2 }, { name = "run", speed = 6 } }
  local tuning = { gaits = gaits, behaviours = { "adaptive_turn" } }
  state.late = world:add_mover { name = "late", tuning = tuning, position = { 0, 0, 2 } }
  state.late:set { max_speed = 1.5, adaptive_turn = { near = 2 } }
  state.late:go_to { 0, 0, -6 }
  local corners = { { 4, 0, 4 }, { 7, 0.5, 4 }, { 4, 0.5, 7 } }
  state.ramp = world:add_mesh { vertices = corners, triangles = { { 1, 2, 3 } } }
  world:add_height_field { heights = { { 0, 1 }, { 1, 0 } }, position = { 20, 0, 20 } }
  world:add_sphere { center = { -2, 0, 5 }, radius = 1 }
  world:add_volume { name = "pond", center = { 20, 0, 0 }, size = { 4, 4, 4 }, water = true }
  world:add_gravity { kind = "sphere", center = { 0, 40, 0 }, range = 5 }
  world:add_camera { target = state.late, distance = 5 }
  world:find("rider"):crouch(true)
  state.kinds = { true, 0.5, "text", lope.vec(1, 2, 3), [state.late] = "key" }
  state.frame, state.path =
    lope.frame(), lope.path { from = { 0, 0, 0 }, to = { 3, 0, 3 }, radius = 1 }
end

return {
  start = function(mover, _, state)
    state.deck = mover.world:raycast({ -6, 3, 0.9 }, { -6, 0, 0.9 }).solid
  end,

  update = function(mover, _, _, state)
    state.deck:move_to { -6, 0.25, (state.ticks or 0) / 100 }
    state.ticks = (state.ticks or 0) + 1
    mover:send("count", { ticks = state.ticks })
  end,

  on = { count = function(_, event, _, state) state.heard = event.data.ticks end },

  initial = "idle",
  states = {
    idle = { update = function(_, _, _, _, seconds) return seconds > 1 and "busy" or nil end },
    busy = { enter = furnish },
  },
}
