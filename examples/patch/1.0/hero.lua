max_speed = 3
behaviours = { "../quest.lua" }
