-- The benchmark's quadruped. Its speed comes from the workload.
return {
  base = "quadruped",
  solid = false,
  behaviours = { "turn_in_place", "adaptive_turn" },
}
