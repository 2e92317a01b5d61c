detour_feature = get_option('detour').disable_auto_if(meson.is_subproject())

has_detour = add_languages('cpp', native: false, required: detour_feature)
if has_detour
  cxx = meson.get_compiler('cpp')

  # A game's own Detour brings its own flags, of which Meson would miss some in CMake files.
  # Debian's has no pkg-config file, and no flags.
  detour = dependency('recastnavigation', include_type: 'system', required: false)
  if not detour.found() or detour.type_name() == 'cmake'
    detour = cxx.find_library('Detour', has_headers: 'recastnavigation/DetourNavMeshQuery.h', required: detour_feature)
  endif
  has_detour = detour.found()
endif
summary('lope-detour', has_detour, bool_yn: true)

if not has_detour
  subdir_done()
endif

liblope_detour = library(
  'lope-detour',
  'detour.cpp',
  kwargs: with_helpers,
  cpp_args: export_args + cxx.get_supported_arguments('-fno-fast-math', '-ffp-contract=off', '-Wshadow'),
  include_directories: private_include,
  dependencies: [detour, maths, cxx_runtime],
  override_options: ['cpp_std=c++11'],
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  install: true,
)
lope_detour_dep = declare_dependency(link_with: liblope_detour, dependencies: lope_dep)
meson.override_dependency('lope-detour', lope_detour_dep)

install_headers('../../include/lope/detour.h', subdir: 'lope')
pkgconfig.generate(
  liblope_detour,
  description: 'Character movement: routes from a Detour navigation mesh',
  requires: liblope,
)
