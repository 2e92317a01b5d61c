-- Hands the turn of each pivot to an animation's root motion. The order stays, so steering takes
-- the horse on to its goal when the clip ends.

local clips = require "clips"

local UP = lope.vec(0, 1, 0) -- in the body's own frame

---The clip's root at a time: stretched to the angle, and mirrored for a turn to the right.
local function root_at(clip, angle, time)
  local position, yaw = clips.sample(clip, time)
  if angle < 0 then position = lope.vec(-position.x, 0, position.z) end
  return position, yaw * angle / clip.angle
end

---@type lope.Behaviour
return {
  params = { slow = 0.3 }, -- m/s below which a clip may start
  initial = "steer",
  states = {
    steer = { on = { pivot_start = function() return "brake" end } },

    brake = {
      update = function(mover, dt, params)
        if not mover.steering.pivoting then return "steer" end
        if mover.speed < params.slow then return "turn" end
      end,
    },

    turn = {
      enter = function(mover, params, state)
        state.angle, state.time = mover.steering.heading_error, 0 -- what is left of the pivot
        state.clip = clips.choose(state.angle)
        mover:emit("play", state.clip) -- for the game's animation system
      end,
      update = function(mover, dt, params, state)
        local clip = clips.by_name[state.clip]
        local from, from_yaw = root_at(clip, state.angle, state.time)
        local to, to_yaw = root_at(clip, state.angle, state.time + dt)
        -- Root motion is in the body's frame as it is now, not as it was when the clip began.
        mover:root_motion((to - from):rotate(UP, -from_yaw), to_yaw - from_yaw)
        state.time = state.time + dt
        if state.time >= clip.seconds then return "steer" end
      end,
      exit = function(mover) mover.steering:cancel_pivot() end,
    },
  },
}
