return { base = "dog", behaviours = { "rounds.lua" } }
