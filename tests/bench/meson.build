bench_sources = files(
  'level.c',
  'lope_rows.c',
  'support.c',
  'terrain.c',
  'workload.c',
)
bench_args = ['-D_XOPEN_SOURCE=700', '-DQUADRUPED_FILE="@0@"'.format(meson.current_source_dir() / 'quadruped.lua')]
bench_args += '-DHILLS_FILE="@0@"'.format(meson.project_source_root() / 'examples/meadow/hills.obj')
bench_libraries = []

jolt_prefix = get_option('jolt_prefix')
if jolt_prefix != ''
  add_languages('cpp', native: false)

  # Jolt's headers must see the flags that conda-forge built the library with.
  jolt_args = ['-isystem' + jolt_prefix / 'include', '-DNDEBUG']
  jolt_args += ['-DJPH_SHARED_LIBRARY', '-DJPH_CROSS_PLATFORM_DETERMINISTIC', '-DJPH_OBJECT_STREAM']
  foreach feature : ['AVX2', 'AVX', 'SSE4_1', 'SSE4_2', 'LZCNT', 'TZCNT', 'F16C']
    jolt_args += '-DJPH_USE_' + feature
  endforeach
  jolt_args += ['-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c', '-mfpmath=sse']

  bench_args += '-DWITH_JOLT'
  bench_libraries += static_library(
    'jolt_row',
    'jolt_row.cpp',
    cpp_args: jolt_args,
    dependencies: [
      meson.get_compiler('cpp').find_library('Jolt', dirs: jolt_prefix / 'lib'),
      dependency('threads'),
    ],
    override_options: ['cpp_std=c++17'],
  )
endif

foreach suite, own : {'walk': ['main.c', 'measure.c', 'options.c'], 'rollback': ['rollback.c']}
  executable(
    suite,
    bench_sources + own,
    c_args: lope_args + bench_args,
    link_with: bench_libraries,
    dependencies: [lope_script_dep, lope_dep, maths],
  )
endforeach

peer_libraries = []
if has_detour
  bench_args += '-DWITH_DETOUR'
  peer_libraries += static_library(
    'detour_rows',
    ['../c/navmesh.cpp', 'detour_router.cpp', 'detour_walkers.cpp'],
    include_directories: public_include,
    dependencies: [detour, cxx.find_library('DetourCrowd'), cxx.find_library('Recast')],
    override_options: ['cpp_std=c++17'],
  )
endif

foreach suite, rows : {'routes': 'lope_router.c', 'crowd': 'lope_walkers.c'}
  executable(
    suite,
    ['support.c', suite + '.c', rows],
    c_args: lope_args + bench_args,
    link_with: peer_libraries,
    dependencies: [lope_dep, maths],
  )
endforeach

executable(
  'watch',
  ['support.c', 'watch.c'],
  c_args: lope_args + bench_args,
  dependencies: [lope_script_dep, lope_dep, maths],
)
