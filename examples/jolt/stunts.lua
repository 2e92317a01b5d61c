-- Over the hill and into the crates, across the see-saw, a fall at the gallop, and home.
-- It tells the game "limp", and the game answers "rested" when the ragdoll has stopped.

local function go_to(goal, options)
  return function(mover) mover:go_to(goal, options) end
end

local function on_arrival(next_state)
  return { arrive = function() return next_state end }
end

---@type lope.Behaviour
return {
  params = { careful_speed = 1.5 },
  initial = "charge",
  states = {
    charge = { enter = go_to { 0, 0, -21 }, on = on_arrival "line_up" },
    line_up = { enter = go_to({ 12, 0, -17 }, { facing = { 0, 0, 1 } }), on = on_arrival "cross" },
    cross = {
      enter = go_to({ 12, 0, -3 }, { stop = false }),
      update = function(mover, dt, params) mover.steering:limit_speed(params.careful_speed) end,
      on = on_arrival "gallop",
    },
    gallop = { enter = go_to({ 12, 0, 5 }, { stop = false }), on = on_arrival "limp" },
    limp = {
      enter = function(mover)
        mover:set_mode "external"
        mover:emit("limp", mover.velocity)
      end,
      exit = function(mover) mover:set_mode "walk" end,
      on = { rested = function() return "go_home" end },
    },
    go_home = {
      enter = go_to { 0, 0, 0 },
      on = { arrive = function(mover) mover:emit "home" end },
    },
  },
}
