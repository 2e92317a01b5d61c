base = "dog"
behaviours = { "rounds.lua" }
