-- Grazes with the others, and shies from the rider.
base = "horse"
behaviours = { "flock", "turn_in_place" }
flock = { threat = "Mount", fear = 9, speed = 6, spacing = 1.5, graze = 4 }
