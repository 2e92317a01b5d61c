max_speed = 4
behaviours = { "../quest.lua" }
