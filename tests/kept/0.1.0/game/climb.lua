return {
  params = { speed = 1, top = 10 },
  modes = {
    climb = function(mover, _, params)
      if mover.position.y > params.top then return mover:set_mode "walk" end
      return mover.frame.up * params.speed
    end,
  },
}
