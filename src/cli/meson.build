# The libraries are found from the command's own place, so a prefix may be moved.
bin_to_lib = get_option('libdir')
if not bin_to_lib.startswith('/')
  foreach folder : get_option('bindir').split('/')
    bin_to_lib = '..' / bin_to_lib
  endforeach
  bin_to_lib = (host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN') / bin_to_lib
endif

# What both programs need to make a recording. The library's own copy of its container is hidden.
recorder_sources = files(
  '../base/bytes.c',
  '../base/error.c',
  '../base/trig.c',
  '../base/vec.c',
  'call.c',
  'contents.c',
  'output.c',
  'paths.c',
  'recorder.c',
  'recording.c',
  'roll.c',
  'sources.c',
)

lope_command = executable(
  'lope',
  files(
    'bands.c',
    'body.c',
    'charts.c',
    'check.c',
    'chronicle.c',
    'command.c',
    'csv.c',
    'fields.c',
    'legend.c',
    'level.c',
    'list.c',
    'main.c',
    'names.c',
    'net.c',
    'picture.c',
    'poses.c',
    'progress.c',
    'reach.c',
    'reach_map.c',
    'reach_panel.c',
    'reasons.c',
    'replay.c',
    'roofs.c',
    'routes.c',
    'run.c',
    'settings.c',
    'sight.c',
    'solids.c',
    'stage.c',
    'summary.c',
    'survey.c',
    'svg.c',
    'terrain.c',
    'text.c',
    'track.c',
    'trails.c',
    'viewpoint.c',
    'volumes.c',
    'walkable.c',
    'walls.c',
    'watch.c',
  ),
  recorder_sources,
  include_directories: include_directories('..'),
  c_args: lope_args + '-D_XOPEN_SOURCE=700',
  link_args: lope_link_args,
  dependencies: [lope_script_dep, lope_dep, cglm, maths],
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_rpath: bin_to_lib,
)
