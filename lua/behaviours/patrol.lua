-- Walks from point to point, and waits at each.

local STOP, PASS = { stop = true }, { stop = false }

-- Compares the parts of a table, since making a vec of it would be garbage in every tick.
local function is_at(point, goal)
  if type(point) ~= "table" then return point == goal end
  local x, y, z = point[1] or point.x, point[2] or point.y, point[3] or point.z
  return x == goal.x and y == goal.y and z == goal.z
end

-- After an edit of the points, finds the goal among them again, or else gives it up.
local function follow_edit(mover, points, state)
  for index, point in ipairs(points) do
    if is_at(point, state.goal) then
      state.index = index
      return
    end
  end
  if mover.order == "go_to" and mover.steering.goal == state.goal then
    mover:stop()
    state.index, state.rest = state.index - 1, 0
  end
  state.goal = nil
end

---@type lope.Behaviour
return {
  params = {
    points = {}, -- where to go, in order
    wait = 0, -- seconds at each; at 0 it does not stop there
    loop = true, -- start again after the last
  },

  update = function(mover, dt, params, state)
    if state.goal and not is_at(params.points[state.index], state.goal) then
      follow_edit(mover, params.points, state)
    end
    if mover.order or #params.points == 0 then return end
    state.rest = (state.rest or 0) - dt
    if state.rest > 0 then return end

    local index = (state.index or 0) + 1
    if index > #params.points then
      if not params.loop then return end
      index = 1
    end
    local last = index == #params.points and not params.loop
    state.index, state.rest = index, params.wait
    mover:go_to(params.points[index], (params.wait > 0 or last) and STOP or PASS)
    local goal = mover.steering.goal
    state.goal = goal and is_at(params.points[index], goal) and goal or nil
  end,
}
