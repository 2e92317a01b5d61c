binding_sources += files(
  'commit.c',
  'decode.c',
  'digest.c',
  'encode.c',
  'loadout.c',
  'methods.c',
  'numbering.c',
  'read.c',
  'read_runs.c',
  'rollback_check.c',
  'write.c',
)
