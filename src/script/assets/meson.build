binding_sources += files(
  'files.c',
  'mesh_file.c',
  'meshes.c',
  'models.c',
)
disk_source = files(windows ? 'disk_windows.c' : 'disk.c')
binding_sources += disk_source
