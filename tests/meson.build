# Each name is the cmocka program tests/c/test_NAME.c.
c_tests = [
  'contact',
  'core',
  'draw',
  'host_masses',
  'host_routes',
  'host_surfaces',
  'host_traits',
  'hulls',
  'legs',
  'links',
  'many',
  'materials',
  'obj',
  'old_files',
  'open',
  'patches',
  'path',
  'rooms',
  'script',
  'script_forgery',
  'script_functions',
  'script_limits',
  'script_memory',
  'script_pack',
  'script_pattern',
  'script_poses',
  'script_rigs',
  'script_sequence',
  'script_tables',
  'script_threads',
  'script_values',
  'settling',
  'sweep',
  'text',
  'together',
  'trig',
]

# Long enough for the slowest file under the sanitizers on a busy machine.
test_timeout = 600

cmocka = dependency('cmocka', include_type: 'system')
core_objects = liblope.extract_all_objects(recursive: true)

foreach name : c_tests
  # The core's objects bring its hidden functions. Scripts are tested as a host would use them.
  scripted = name.startswith('script')
  if scripted and not has_programs
    continue
  endif
  program = executable(
    'test_' + name,
    'c/test_@0@.c'.format(name),
    name == 'script_pattern' ? '../src/script/sandbox/pattern.c' : [],
    c_args: lope_args + [
      '-DTOWN_FILE="@0@"'.format(meson.current_source_dir() / 'same_bits/town.lua'),
      '-DKEPT_FOLDER="@0@"'.format(meson.current_source_dir() / 'kept'),
    ],
    include_directories: scripted ? public_include : private_include,
    objects: scripted ? [] : core_objects,
    dependencies: [cmocka, maths, threads, scripted ? [lope_script_dep, lua] : cglm],
  )
  test(name, program, suite: 'c', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}, timeout: test_timeout)
endforeach

if has_detour
  program = executable(
    'test_detour',
    ['c/test_detour.c', 'c/navmesh.cpp'],
    c_args: lope_args,
    dependencies: [cmocka, maths, lope_detour_dep, detour, cxx.find_library('Recast')],
    override_options: ['cpp_std=c++17'],
  )
  test('detour', program, suite: 'c', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}, timeout: test_timeout)
endif

if has_jolt
  subdir('jolt')
endif

if not has_programs
  subdir_done()
endif

subdir('packages')
subdir('gltf')
subdir('fuzz')
subdir('soak')

# A sanitized module loads only into a sanitized program.
sanitized = get_option('b_sanitize') not in ['none', []]
own_interpreter = executable(
  'lua',
  ['c/interpreter.c', '../src/play/testing/keep_loaded.c'],
  dependencies: lua,
  export_dynamic: true,
)
interpreter = sanitized ? own_interpreter : find_program('lua5.4', 'lua54', 'lua')

play_programs = has_play ? [lope_play] : []
if has_play and cc.has_link_argument('-Wl,--wrap=SDL_PollEvent')
  # The same window, with a gamepad that the tests work through a file.
  play_programs += executable(
    'lope-play-pad',
    '../src/play/testing/gamepad.c',
    c_args: lope_args,
    objects: lope_play.extract_all_objects(recursive: true),
    link_with: [stage, helpers],
    dependencies: [lope_script_dep, lope_dep, maths, play_libraries],
    link_args: '-Wl,--wrap=SDL_PollEvent',
  )
endif

lua_files = run_command('sh', '-c', 'ls lua | grep "^test_.*[.]lua$" || true', check: true).stdout().split()
foreach file : lua_files
  test(
    file.substring(5, -4),
    interpreter,
    args: [files('lua/run.lua'), file],
    suite: 'lua',
    env: {'LOPE_BUILD': meson.project_build_root()},
    depends: [lope_module, lope_command, example_host, own_controller] + play_programs + network_programs,
    timeout: test_timeout,
  )
endforeach

test('none_left_out', find_program('none-left-out'), args: c_tests + ['detour'] + lua_files, suite: 'files')
