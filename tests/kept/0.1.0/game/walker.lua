return { radius = 0.5, max_speed = 2, solid = false, avoid = false }
