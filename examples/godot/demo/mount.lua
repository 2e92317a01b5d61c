-- The ridden horse. Save a change while the game runs, and it shows at once.
base = "horse"
jump_height = 1.1
behaviours = { "turn_in_place" }
