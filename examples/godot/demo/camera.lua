distance = 7
pitch = -14
