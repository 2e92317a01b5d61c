fuzz_args = lope_args + ['-D_XOPEN_SOURCE=700', '-DPROJECT="@0@"'.format(meson.project_source_root())]
if get_option('fuzzer')
  fuzz_args += '-DLOPE_FUZZER'
endif

# fuzzer.c is compiled in every build, so that it is linted.
fuzz_targets = static_library(
  'fuzz-targets',
  'buffers.c',
  'calls.c',
  'fuzzer.c',
  'game.c',
  'meshes.c',
  'packet.c',
  'promises.c',
  'recording.c',
  'snapshot.c',
  'surface.c',
  'targets.c',
  'text.c',
  c_args: fuzz_args,
  include_directories: private_include,
  dependencies: cglm,
)

# One program with all of Lope, hidden functions included.
fuzz_objects = [core_objects, binding_objects, private_lua_objects]
fuzz_libraries = [declare_dependency(sources: private_lua_sources), private_lua_libraries, loader, maths, threads, gltf_libraries]

fuzz_play = executable(
  'fuzz-play',
  'play.c',
  c_args: fuzz_args,
  include_directories: private_include,
  link_with: [fuzz_targets, stage],
  objects: fuzz_objects,
  dependencies: fuzz_libraries,
)
test('fuzz', fuzz_play, args: '--test', suite: 'c', timeout: test_timeout)

if get_option('fuzzer')
  executable(
    'fuzzer',
    link_whole: fuzz_targets,
    link_with: stage,
    objects: fuzz_objects,
    dependencies: fuzz_libraries,
    link_args: '-fsanitize=fuzzer',
  )
endif
