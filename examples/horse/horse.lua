-- A tuning. Change it while the horse runs.

base = "horse"
model = "horse.glb" -- make_model.lua writes it
behaviours = { "errand.lua" }

max_speed = 11 -- m/s: at 3.5 it trots
acceleration = 4 -- m/s^2
grip = 6 -- m/s^2: with less, it turns wider
max_bend = 30 -- degrees that its spine can curve
