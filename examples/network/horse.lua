-- A player's horse. Its behaviour runs on the server and on its own client.

return {
  base = "quadruped",
  behaviours = { "turn_in_place" },
  solid = false, -- a client sees the others in the past, so each bump would be a correction
}
