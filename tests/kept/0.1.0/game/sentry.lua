-- Waits in one state after another.

local function wait(following)
  return {
    enter = function(mover, _, state)
      state.entered = (state.entered or 0) + 1
      mover:emit "next"
    end,
    update = function(_, _, params, _, seconds)
      if seconds > params.wait then return following end
    end,
  }
end

return {
  params = { wait = 9, friend = false },
  start = function(_, _, state) state.starts = (state.starts or 0) + 1 end,
  initial = "first",
  states = { first = wait "second", second = wait "third", third = wait() },
}
