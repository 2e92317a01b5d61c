# The libraries are found from the command's own place, so a prefix may be moved.
bin_to_lib = get_option('libdir')
if not bin_to_lib.startswith('/')
  foreach folder : get_option('bindir').split('/')
    bin_to_lib = '..' / bin_to_lib
  endforeach
  bin_to_lib = (host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN') / bin_to_lib
endif

if windows
  # One file, which needs no DLL beside it.
  command_sources = [import('windows').compile_resources('lope.rc', depend_files: 'lope.manifest'), private_lua_sources]
  command_linkage = {
    'objects': [binding_objects, private_lua_objects, core.extract_all_objects(recursive: false)],
    'link_args': lope_link_args + '-static',
    'dependencies': [private_lua_libraries, gltf_libraries, cglm, maths],
  }
else
  command_sources = []
  command_linkage = {
    'link_args': lope_link_args,
    'dependencies': [lope_script_dep, lope_dep, cglm, maths],
    'install_rpath': bin_to_lib,
  }
endif

lope_command = executable(
  'lope',
  files(
    'check.c',
    'main.c',
    'model_report.c',
    'reach.c',
    'reach_trials.c',
    'replay.c',
    'run.c',
    'settings.c',
    'watch_mode.c',
  ),
  command_sources,
  kwargs: program_options + command_linkage,
  link_with: [plot, stage, helpers],
  install: not meson.is_subproject(),
)
