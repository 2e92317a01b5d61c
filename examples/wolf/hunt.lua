-- Patrols a route, chases the prey that it sees, and gives up when it tires or loses it.

---@param mover lope.Mover
local function prey_in_sight(mover, params)
  local prey = mover.world:find(params.prey)
  return prey and mover:sees(prey, params.sight, params.view) and prey
end

---@type lope.Behaviour
return {
  params = {
    route = {}, -- the points of its round, from its den
    prey = "hare",
    sight = 15, -- metres
    view = 80, -- degrees to either side
    stamina = 4, -- seconds that it can chase
    rest = 3, -- seconds that it then stands
  },

  initial = "patrol",
  states = {
    patrol = {
      update = function(mover, dt, params)
        if prey_in_sight(mover, params) then return "chase" end
        mover:follow(params.route, { loop = true, within = 1 })
        mover.steering:limit_gait "trot"
      end,
    },

    -- When the prey is out of sight, the last order stands: it runs to where it last saw it.
    chase = {
      update = function(mover, dt, params, state, seconds)
        local prey = prey_in_sight(mover, params)
        if prey then mover:go_to(prey.position) end
        if seconds > params.stamina or mover.order ~= "go_to" then return "give_up" end
      end,
    },

    -- It stands a while, then trots to its den with no eye for the prey.
    give_up = {
      enter = function(mover) mover:stop() end,
      update = function(mover, dt, params, state, seconds)
        if seconds > params.rest then mover:go_to(params.route[1]) end
        mover.steering:limit_gait "trot"
      end,
      on = { arrive = function() return "patrol" end, blocked = function() return "patrol" end },
    },
  },
}
