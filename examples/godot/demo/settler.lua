-- Knows nothing of planets.
base = "horse"
behaviours = { "wander", "turn_in_place" }
wander = { radius = 6, wait = 0.5 }
