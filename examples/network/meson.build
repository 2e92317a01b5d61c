enet = dependency('libenet', include_type: 'system', required: get_option('enet'))
summary('ENet example', enet.found(), bool_yn: true)

network_programs = []
if not enet.found()
  message('Skipping examples/network, which needs ENet (Debian: libenet-dev)')
  subdir_done()
endif

foreach name : ['server', 'client']
  network_programs += executable(
    name,
    [name + '.c', 'game.c', 'options.c', 'wire.c'],
    c_args: '-D_DEFAULT_SOURCE',
    dependencies: [lope_script_dep, enet],
  )
endforeach
