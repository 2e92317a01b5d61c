return { distance = 6, pitch = -25, lag = 0.2 }
