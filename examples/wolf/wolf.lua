base = "quadruped"
radius, height, length = 0.25, 0.9, 1.4
max_speed = 8
turn_rate = 160
gaits = { { name = "trot", speed = 3 }, { name = "run", speed = 8 } }
behaviours = { "hunt.lua" }
hunt = { route = { { 0, 0, 0 }, { 18, 0, 0 }, { 18, 0, -9 }, { 0, 0, -9 } } }
