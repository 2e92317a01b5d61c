-- Save this while the game runs. It is in Lope's units: metres, and not the game's centimetres.

return {
  base = "quadruped",
  max_speed = 6,
  turn_rate = 90,
  behaviours = { "turn_in_place", "adaptive_turn" },
}
