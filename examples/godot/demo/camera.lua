distance = 7
pitch = -9
recenter = 50
