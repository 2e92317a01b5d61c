# For scripts/same-bits, which also builds it where there is no cmocka.
executable(
  'trace',
  'trace.c',
  c_args: lope_args,
  include_directories: private_include,
  dependencies: lope_script_dep,
  build_by_default: get_option('tests'),
)
