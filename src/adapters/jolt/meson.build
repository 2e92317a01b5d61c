jolt_feature = get_option('jolt').disable_auto_if(meson.is_subproject())
jolt_prefix = get_option('jolt_prefix')

has_jolt = add_languages('cpp', native: false, required: jolt_feature)
if has_jolt and jolt_prefix != ''
  cxx = meson.get_compiler('cpp')

  # Jolt's headers must see the flags that conda-forge built the library with.
  jolt_args = ['-isystem' + jolt_prefix / 'include', '-DNDEBUG']
  jolt_args += ['-DJPH_SHARED_LIBRARY', '-DJPH_CROSS_PLATFORM_DETERMINISTIC', '-DJPH_OBJECT_STREAM']
  foreach feature : ['AVX2', 'AVX', 'SSE4_1', 'SSE4_2', 'LZCNT', 'TZCNT', 'F16C']
    jolt_args += '-DJPH_USE_' + feature
  endforeach
  jolt_args += ['-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c', '-mfpmath=sse']

  libjolt = cxx.find_library('Jolt', dirs: jolt_prefix / 'lib', required: false)
  has_jolt = libjolt.found()
  jolt = declare_dependency(compile_args: jolt_args, dependencies: [libjolt, threads])
elif has_jolt
  cxx = meson.get_compiler('cpp')

  # A game's own Jolt, which brings its own flags. From its CMake files Meson would miss those that
  # depend on the configuration, such as NDEBUG.
  jolt = dependency('Jolt', include_type: 'system', required: false)
  has_jolt = jolt.found() and jolt.type_name() != 'cmake'
endif
summary('lope-jolt', has_jolt, bool_yn: true)

if jolt_feature.enabled() and not has_jolt
  error(
    'lope-jolt needs Jolt Physics. Run `micromamba create -p DIR -c conda-forge jolt-physics=5.5.0`',
    'and give -Djolt_prefix=DIR, or leave it out with -Djolt=disabled',
  )
elif not has_jolt
  subdir_done()
endif

# Jolt is built without RTTI unless it is told otherwise.
jolt_options = ['cpp_std=c++17', 'cpp_rtti=false']

liblope_jolt = library(
  'lope-jolt',
  'jolt.cpp',
  kwargs: with_helpers,
  cpp_args: export_args + cxx.get_supported_arguments('-fno-fast-math', '-ffp-contract=off', '-Wshadow'),
  include_directories: private_include,
  dependencies: [lope_dep, jolt, maths, cxx_runtime],
  override_options: jolt_options,
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  install: true,
  install_rpath: jolt_prefix == '' ? '$ORIGIN' : '$ORIGIN:' + jolt_prefix / 'lib',
)
lope_jolt_dep = declare_dependency(link_with: liblope_jolt, dependencies: lope_dep)
meson.override_dependency('lope-jolt', lope_jolt_dep)

install_headers('../../include/lope/jolt.h', subdir: 'lope')
pkgconfig.generate(
  liblope_jolt,
  description: 'Character movement: collision from Jolt Physics',
  requires: liblope,
)
