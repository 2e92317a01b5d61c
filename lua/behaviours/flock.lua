-- Keeps with the others that have this behaviour, grazes when left alone, and shies from a threat.

local THINKS_EVERY = 0.1 -- seconds
local STIRS, SETTLES = 0.14, 0.07 -- the urges at which it sets off, and stops

-- Filled before each use, so that a tick makes no garbage.
local rules, way = { behaviour = "flock" }, {}

---@param mover lope.Mover
local function think(mover, params, state)
  local threat = params.threat
  if type(threat) == "string" then threat = mover.world:find(threat) end
  rules.threat = threat and threat.valid and threat or nil
  rules.fear = (rules.threat or not params.threat) and params.fear or 0
  rules.spacing, rules.cohesion, rules.range = params.spacing, params.cohesion, params.range
  rules.speed, rules.amble = params.speed, state.rest < 0 and 0.17 or 0

  local urge
  urge, state.speed, state.alarm, way[1], way[2], way[3] = mover:sense_flock(rules)
  local moves = urge > (state.moves and SETTLES or STIRS)
  if moves then mover:go_along(way) end
  if state.moves and not moves then mover:stop() end
  state.moves = moves
end

---@type lope.Behaviour
return {
  params = {
    threat = false, -- a mover, or its name; by default every mover that is not of the flock
    fear = 8, -- metres within which it shies from a threat
    speed = 4, -- m/s at which it runs
    spacing = 0.8, -- metres that it likes between itself and the next
    cohesion = 0.5, -- how strongly it is drawn to the others, where 1 is at a run
    range = 30, -- metres within which it sees the others
    graze = 8, -- seconds between a few steps, on average
  },
  -- stylua: ignore
  ranges = {
    fear = { 0, 1000 }, speed = { 0.001, 1000 }, spacing = { 0, 1000 }, cohesion = { 0, 10 },
    range = { 0, 1000 }, graze = { 0, 1000000 },
  },

  start = function(mover, params, state)
    state.wait, state.rest = THINKS_EVERY * mover:random(), 2 * params.graze * mover:random()
    state.speed, state.alarm, state.moves = 0, 0, false
  end,

  update = function(mover, dt, params, state)
    if mover.order and not state.moves then return end -- the game has sent it somewhere
    state.wait, state.rest = state.wait - dt, state.rest - dt
    if state.rest < -1.5 then state.rest = 2 * params.graze * mover:random() end
    if state.wait <= 0 then
      state.wait = state.wait % THINKS_EVERY
      think(mover, params, state)
    end
    if state.moves then mover.steering:limit_speed(state.speed) end
  end,
}
