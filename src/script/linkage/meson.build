binding_sources += files(
  'lua_host.c',
  'lua_state.c',
  windows ? 'lua_windows.c' : 'lua_posix.c',
)
