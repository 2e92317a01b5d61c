core_sources += files(
  'authority.c',
  'command.c',
  'link.c',
  'packets.c',
  'pose_sample.c',
  'predicted.c',
  'remote.c',
  'rider.c',
)
