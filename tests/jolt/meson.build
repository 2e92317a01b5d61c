rig = static_library(
  'rig',
  'rig.cpp',
  dependencies: [jolt, lope_jolt_dep],
  override_options: jolt_options + 'optimization=0',
)

tap = {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}

foreach name : ['gather', 'impact', 'levels', 'push', 'ride']
  # The core's objects bring its hidden functions.
  program = executable(
    'test_jolt_' + name,
    'test_@0@.c'.format(name),
    c_args: lope_args,
    include_directories: private_include,
    objects: core_objects,
    link_with: rig,
    dependencies: [cmocka, cglm, maths, threads],
  )
  test('jolt_' + name, program, suite: ['c', 'jolt'], env: tap, timeout: test_timeout)
endforeach

test(
  'jolt_walking',
  executable('lua-jolt', 'interpreter.c', c_args: lope_args, link_with: rig, dependencies: [lope_script_dep, lua]),
  args: files('walking.lua'),
  suite: ['lua', 'jolt'],
  timeout: test_timeout,
)

test(
  'jolt_example',
  executable(
    'test_jolt_example',
    'test_example.c',
    c_args: lope_args + '-D_XOPEN_SOURCE=700',
    include_directories: public_include,
    dependencies: [cmocka, maths],
  ),
  env: tap + {'LOPE_GAME': jolt_game.full_path(), 'LOPE_SCENE': meson.project_source_root() / 'examples/jolt/yard.lua'},
  depends: jolt_game,
  suite: ['c', 'jolt'],
  timeout: test_timeout,
)
