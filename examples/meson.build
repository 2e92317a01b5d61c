example_host = executable('host', 'host/host.c', dependencies: lope_script_dep)

subdir('network')
subdir('own_controller')
if has_jolt
  subdir('jolt')
endif
