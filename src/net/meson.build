core_sources += files(
  'authority.c',
  'command.c',
  'link.c',
  'packets.c',
  'predicted.c',
  'remote.c',
  'rider.c',
  'sighting.c',
)
