-- Watches a body on open ground from outside, by its frame and position alone, and fails the test
-- when it breaks a limit of its tuning.

local stage = require "stage"

local ROUNDING = 1e-6

-- Returns a function to call after each tick, and a table of what it saw. `rate` is the highest
-- turn rate that anything may put in force. A body that is `jostled` may slide along another,
-- and have its turn or its step cut short by it.
return function(mover, dt, rate, jostled)
  local seen = { turned = 0, fastest = 0, reversals = 0, backed = false }
  local frame, position, last_rate, side = mover.frame:copy(), mover.position, 0, 0
  local acceleration, radius = mover:get "turn_acceleration", mover:get "min_turn_radius"
  local strafes = jostled or mover:get "strafe"
  rate = rate or mover:get "turn_rate"

  local function check()
    local now, step = mover.frame:copy(), mover.position - position
    local yaw_rate, ahead = frame:yaw_to(now.forward) / dt, step:dot(now.forward) / dt
    local backs = ahead < 0 or jostled and mover.steering.speed < 0
    local scale = backs and mover:get "reverse_turn_scale" or 1
    if math.abs(yaw_rate) > math.abs(last_rate) then
      stage.near(yaw_rate, 0, rate * scale + ROUNDING, "the yaw rate")
    end
    local cut_short = jostled
      and math.abs(yaw_rate) < math.abs(last_rate)
      and (yaw_rate * last_rate >= 0 or math.abs(yaw_rate) < ROUNDING)
    if acceleration > 0 and not cut_short then
      stage.near(yaw_rate, last_rate, acceleration * dt + ROUNDING, "the next yaw rate")
    end
    if radius > 0 and not jostled then
      stage.near(math.rad(yaw_rate) * radius, 0, math.abs(ahead) + ROUNDING, "rate times radius")
    end
    if not strafes then stage.near(step:dot(now.right), 0, ROUNDING, "the slip") end
    if math.abs(yaw_rate) > ROUNDING then
      if yaw_rate * side < 0 then seen.reversals = seen.reversals + 1 end
      side = yaw_rate
    end
    seen.turned = seen.turned + math.abs(yaw_rate) * dt
    seen.fastest = math.max(seen.fastest, math.abs(yaw_rate))
    seen.backed = seen.backed or ahead < -ROUNDING
    frame, position, last_rate = now, mover.position, yaw_rate
  end
  return check, seen
end
