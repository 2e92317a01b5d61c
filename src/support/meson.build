program_options = {
  'include_directories': private_include,
  'c_args': lope_args + '-D_XOPEN_SOURCE=700',
  'build_by_default': not meson.is_subproject(),
}

support = static_library(
  'support',
  files(
    'behaviour_states.c',
    'blocked_reasons.c',
    'file_bytes.c',
    'links.c',
    'list.c',
    'manoeuvre.c',
    'paths.c',
    'print.c',
    'regions.c',
    'text.c',
    'system/files_@0@.c'.format(windows ? 'windows' : 'posix'),
    'system/process_@0@.c'.format(windows ? 'windows' : 'posix'),
  ),
  disk_source, # which the shared libraries hide
  dependencies: cglm,
  kwargs: program_options,
)
