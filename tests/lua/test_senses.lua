-- What a behaviour with states relies on: sight, the time in a state, and a cap on the gait.

local files = require "files"
local lu = require "luaunit"
local stage = require "stage"

local near, refused = stage.near, files.refused
local tests = {}

function tests.test_a_wall_hides_a_mover_when_it_is_above_the_line_between_their_eyes()
  stage.everywhere(function(s)
    s:floor()
    local tall = s:mover(stage.person { height = 2 })
    local short = s:mover(stage.person { height = 1, crouch_height = 0.8 }, { 0, 0, -10 })
    -- Eyes at 1.8 and 0.9, so the line is at 1.35 half way.
    for height, seen in pairs { [1.33] = true, [1.37] = false } do
      local wall = s:box({ 0, height / 2, -5 }, { 4, height, 0.01 })
      lu.assertEquals({ tall:sees(short), short:sees(tall) }, { seen, seen })
      wall:remove()
    end
    s:box({ 0, 0.65, -5 }, { 4, 1.3, 0.01 })
    short:crouch(true)
    s:step()
    lu.assertFalse(tall:sees(short))
  end)
end

function tests.test_sight_ends_at_its_range_and_its_angle()
  stage.everywhere(function(s)
    local eye = s:mover(stage.person())
    for _, side in ipairs { -1, 1 } do
      local other = s:mover(stage.person(), { 3 * side, 0, -4 }) -- 5 m away, and 36.87 degrees off
      lu.assertEquals({ eye:sees(other, 5.01), eye:sees(other, 4.99) }, { true, false })
      lu.assertEquals({ eye:sees(other, nil, 36.9), eye:sees(other, nil, 36.8) }, { true, false })
    end
    lu.assertTrue(eye:sees(s:at { 0, 0, 500 }) and eye:sees(eye, 0, 0))
  end)
end

function tests.test_a_point_on_the_ground_is_seen_and_one_under_it_is_not()
  stage.everywhere(function(s)
    s:floor()
    local eye = s:mover(stage.person())
    lu.assertEquals({ eye:sees(s:at { 9, 0, 3 }), eye:sees(s:at { 9, -0.1, 3 }) }, { true, false })
  end)
end

function tests.test_sight_refuses_nonsense()
  local world = files.world()
  local eye, gone = world:add_mover(), world:add_mover()
  gone:remove()
  refused(function() eye:sees(gone) end, "'target' is a mover that was removed")
  refused(function() eye:sees "hare" end, "target")
  refused(function() eye:sees(eye, -1) end, "range")
  refused(function() eye:sees(eye, 1, 200) end, "angle is 200, but must be from 0 to 180 degrees")
end

local GAITS = { { "walk", 1.5 }, { "trot", 3 }, { "gallop", 6 } }

function tests.test_the_lowest_gait_asked_for_holds_for_its_tick()
  local s = stage.meadow()
  local horse = s:mover(stage.horse { gaits = GAITS })
  horse:go_to { 0, 0, -900 }
  for _, gait in ipairs { GAITS[2], GAITS[1], GAITS[3] } do
    s:run(1, function()
      horse.steering:limit_gait(gait[1])
      horse.steering:limit_gait "gallop"
    end)
    lu.assertEquals(horse.gait, gait[1])
    near(horse.speed, gait[2], 1e-9)
  end
end

function tests.test_an_unknown_gait_is_refused()
  local s = stage.meadow()
  local steering = s:mover(stage.horse { gaits = GAITS }).steering
  refused(function() steering:limit_gait "trott" end, "unknown gait 'trott'; did you mean 'trot'?")
  refused(function() s:mover().steering:limit_gait "trot" end, "the tuning has no gaits")
end

function tests.test_sight_and_the_gait_make_no_garbage()
  local s = stage.meadow()
  local horse, other = s:mover(stage.horse { gaits = GAITS }), s:mover(nil, { 0, 0, -5 })
  local function look()
    if horse:sees(other, 9, 45) then horse.steering:limit_gait "walk" end
  end
  lu.assertEquals(files.garbage(look), 0)
end

function tests.test_a_state_is_told_its_time_which_a_reload_keeps_and_a_change_resets()
  local text = [[
    local function update(_, _, _, state, seconds) state.seconds = seconds end
    local on = { go = function(_, event) return event.data end }
    local a = { update = update, on = on }
    return { initial = "a", states = { a = a, %s = { update = update } } }]]
  local folder <close> = files.folder { ["timed.lua"] = text:format "b" }
  local world = files.world()
  local mover = world:add_mover { tuning = { behaviours = { folder "timed.lua" } } }
  local function after(ticks, expected)
    files.run(world, ticks)
    near(mover:state("timed").seconds, expected * files.TICK, 1e-9)
  end
  local function reload(other)
    folder("timed.lua", text:format(other))
    files.reloaded(world, 1)
  end
  after(30, 30)
  mover:send("go", "a") -- the present name changes nothing
  after(5, 35)
  reload "c"
  after(5, 40)
  mover:set_mode "none"
  after(5, 40)
  mover:set_mode "walk"
  mover:send("go", "c")
  after(3, 3)
  reload "d"
  after(2, 2)
end

return tests
