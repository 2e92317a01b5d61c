local posts = require "posts"

return {
  start = function(mover, _, state)
    state.visits = 0
    mover:go_to(posts[1])
  end,
  on = {
    arrive = function(mover, _, _, state)
      state.visits = state.visits + 1
      mover:go_to(posts[state.visits % #posts + 1])
    end,
  },
}
