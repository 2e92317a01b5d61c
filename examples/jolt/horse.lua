base = "quadruped"
mass = 400 -- what it shoves and weighs with
behaviours = { "turn_in_place", "adaptive_turn", "stunts.lua" }
