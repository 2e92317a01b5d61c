# The libraries are found from the command's own place, so a prefix may be moved.
bin_to_lib = get_option('libdir')
if not bin_to_lib.startswith('/')
  foreach folder : get_option('bindir').split('/')
    bin_to_lib = '..' / bin_to_lib
  endforeach
  bin_to_lib = (host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN') / bin_to_lib
endif

program_options = {
  'include_directories': private_include,
  'c_args': lope_args + '-D_XOPEN_SOURCE=700',
  'build_by_default': not meson.is_subproject(),
}

source_digest = vcs_tag(
  command: ['sh', meson.current_source_dir() / 'source-digest.sh', meson.project_source_root()],
  input: 'source_digest.c.in',
  output: 'source_digest.c',
  fallback: 'unknown',
)

# What the window needs too. A recording's container is hidden in liblope, and comes from `helpers`.
cli_shared = static_library(
  'cli',
  files(
    '../migrations/recording_1.c',
    'blocks.c',
    'call.c',
    'command.c',
    'contents.c',
    'entries.c',
    'list.c',
    'net.c',
    'output.c',
    'paths.c',
    'progress.c',
    'reasons.c',
    'recorder.c',
    'recording.c',
    'roll.c',
    'saves.c',
    'sources.c',
    'stage.c',
    'tape.c',
    'target.c',
    'text.c',
  ),
  source_digest,
  dependencies: cglm,
  kwargs: program_options,
)

lope_command = executable(
  'lope',
  files(
    'bands.c',
    'body.c',
    'charts.c',
    'check.c',
    'chronicle.c',
    'csv.c',
    'fields.c',
    'legend.c',
    'level.c',
    'main.c',
    'names.c',
    'picture.c',
    'plan.c',
    'poses.c',
    'reach.c',
    'reach_map.c',
    'reach_panel.c',
    'replay.c',
    'roofs.c',
    'routes.c',
    'run.c',
    'samples.c',
    'settings.c',
    'sight.c',
    'solids.c',
    'summary.c',
    'survey.c',
    'svg.c',
    'terrain.c',
    'track.c',
    'trails.c',
    'viewpoint.c',
    'volumes.c',
    'walkable.c',
    'walls.c',
    'watch.c',
  ),
  kwargs: program_options,
  link_with: [cli_shared, helpers],
  link_args: lope_link_args,
  dependencies: [lope_script_dep, lope_dep, cglm, maths],
  install: not meson.is_subproject(),
  install_rpath: bin_to_lib,
)
