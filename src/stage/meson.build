source_digest = vcs_tag(
  command: ['sh', meson.current_source_dir() / 'recording/source-digest.sh', meson.project_source_root()],
  input: 'recording/source_digest.c.in',
  output: 'source_digest.c',
  fallback: 'unknown',
)

# The shared libraries hide the first file, so the tools compile it again.
stage = static_library(
  'stage',
  files(
    '../migrations/recording_1.c',
    'file_watch.c',
    'options.c',
    'output.c',
    'output_target.c',
    'progress.c',
    'recording/blocks.c',
    'recording/entries.c',
    'recording/handle_index.c',
    'recording/host_command.c',
    'recording/recorder.c',
    'recording/recording.c',
    'recording/recording_file.c',
    'saved_game.c',
    'sources.c',
    'stage.c',
  ),
  source_digest,
  link_with: support,
  dependencies: cglm,
  kwargs: program_options,
)
