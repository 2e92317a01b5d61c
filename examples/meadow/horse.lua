-- A tuning file. `return { ... }` works too.
base = "quadruped" -- a preset (biped, quadruped, cart) or another tuning file
max_speed = 7
turn_rate = 90
behaviours = { "turn_in_place", "adaptive_turn", "careful.lua" } -- stock names or files, in order
turn_in_place = { angle = 100 } -- a behaviour's params, under its name
