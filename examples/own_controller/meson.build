own_controller = executable(
  'own_controller',
  ['engine.c', 'game.c'],
  c_args: '-D_DEFAULT_SOURCE',
  dependencies: [lope_script_dep, maths],
)

if get_option('tests')
  program = executable(
    'test_convert',
    ['engine.c', 'test_convert.c'],
    include_directories: '../../tests/c',
    dependencies: [lope_dep, maths, dependency('cmocka', include_type: 'system')],
  )
  test('convert', program, suite: 'c', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'})
endif
