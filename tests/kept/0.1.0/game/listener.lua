-- Notes its input, a roll of the world's dice, and each message.

local function note(_, event, _, state)
  local heard = { data = event.data, time = event.time }
  state[event.name] = heard
end

local on = {}
for name in ("none boolean integer float text vec mover solid table"):gmatch "%S+" do
  on[name] = note
end

return {
  update = function(mover, _, _, state)
    state.spur = (state.spur or 0) + mover.input.spur + 10 * mover.input.rein
    state.roll = math.random(1000000)
  end,
  on = on,
}
