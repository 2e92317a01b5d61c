-- Takes a ferry and then a turntable. On each it just stands, and is carried.

---@type lope.Behaviour
return {
  params = { ferry = false, landing = lope.vec(), turntable = false, goal = lope.vec() },
  initial = "board",
  states = {
    board = {
      enter = function(mover, params) mover:go_to(params.ferry.position) end,
      on = { arrive = function() return "sail" end },
    },
    sail = {
      update = function(mover, dt, params)
        if mover:distance_to(params.landing) < 0.5 then return "cross" end
      end,
    },
    cross = {
      enter = function(mover, params) mover:go_to(params.turntable.position) end,
      update = function(mover, dt, params)
        if mover.ground == params.turntable then return "spin" end
      end,
    },
    spin = {
      enter = function(mover) mover:stop() end,
      update = function(mover, dt, params)
        if (mover.position - params.turntable.position):unit().x > 0.9 then return "leave" end
      end,
    },
    leave = { enter = function(mover, params) mover:go_to(params.goal) end },
  },
}
