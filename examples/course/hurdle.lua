-- Jumps on entering a volume named "gap", and crouches while it is in one named "low".

---@type lope.Behaviour
return {
  on = {
    enter = function(mover, event)
      if event.volume.name == "gap" then mover:jump() end
      if event.volume.name == "low" then mover:crouch(true) end
    end,
    exit = function(mover, event)
      if event.volume.name == "low" then mover:crouch(false) end
    end,
  },
}
