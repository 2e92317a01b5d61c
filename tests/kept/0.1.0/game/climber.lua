return { max_speed = 4, behaviours = { "climb.lua" }, climb = { top = 3 } }
