-- Mode external, as a host with its own controller uses it.

local lu = require "luaunit"
local stage = require "stage"

local function external(s, tuning)
  local mover = s:mover(tuning)
  mover:set_mode "external"
  s:run(0.1)
  return mover
end

local function nose_to_tail(mover) return mover:spine(0):distance((mover:spine(1))) end

local tests = {}

function tests.test_it_takes_a_new_size_where_the_host_has_put_it()
  local s = stage.meadow()
  s:box({ 0, 1, -2 }, { 9, 2, 1 }) -- the longer body's nose is in this
  local horse = external(s, stage.horse { length = 2 })
  for _, length in ipairs { 4, 1 } do
    horse:set { length = length }
    s:run(0.1)
    stage.near(nose_to_tail(horse), length, 1e-9)
    stage.near(horse.position:length(), 0, 0)
  end
end

function tests.test_it_crouches_and_stands_up_when_it_is_told_to()
  local s = stage.meadow()
  s:box({ 0, 0.65, -1 }, { 9, 1.3, 0.2 }) -- between the heights of its eyes
  local person = external(s, stage.person())
  for _, crouch in ipairs { true, false } do
    person:crouch(crouch)
    s:run(0.1)
    lu.assertEquals({ person.crouched, person:sees { 0, 1.3, -5 } }, { crouch, not crouch })
  end
end

function tests.test_it_wanders()
  local s = stage.meadow()
  local horse = external(s, stage.horse { behaviours = { "wander" }, wander = { wait = 0 } })
  s:run(30, function()
    local velocity = horse.wanted_velocity
    horse:place(horse.position + velocity * s.dt, velocity)
  end)
  lu.assertTrue(s:count "arrive" >= 2)
end

return tests
