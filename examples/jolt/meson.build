jolt_game = executable(
  'game',
  'game.cpp',
  dependencies: [lope_script_dep, lope_jolt_dep, jolt],
  override_options: jolt_options + 'optimization=0', # quicker to compile; the work is in the libraries
)
