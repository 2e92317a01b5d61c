-- A mover in each mode, and one with each thing that can be changed about a body.

return function(world)
  world:add_plane()
  world:add_volume { name = "pond", center = { 10, 1, 0 }, size = { 6, 6, 30 }, water = true }
  world:add_volume { name = "gale", center = { 20, 1, 0 }, size = { 4, 4, 9 }, flow = { 0, 0, -1 } }
  world:add_volume { name = "hall", center = { 0, 1, 0 }, size = { 2, 2, 2 } }
  world:add_box { center = { 30, 1.5, -3 }, size = { 3, 0.4, 3 } }
  world:add_box { center = { 35, 1, -2 }, size = { 3, 2, 1 } }
  local tilt = lope.frame { up = { 0, 4, 1 } }
  world:add_box { center = { 75, 0, 0 }, size = { 4, 1, 9 }, frame = tilt }
  world:add_box { center = { 85, 1, 3 }, size = { 2, 2, 2 } }
  local tunings = { climber = "climber.lua", ambler = "quadruped", tilted = "quadruped" }
  local x = 0
  local names = [[idler faller swimmer flier drifter puppet stooper leaner statue climber ambler
    railed floater skipper sloth tilted riser buried backer roller squatter]]
  for name in names:gmatch "%S+" do
    world:add_mover { name = name, tuning = tunings[name], position = { x, 0, 0 } }
    x = x + 5
  end
end
