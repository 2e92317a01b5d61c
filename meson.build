project(
  'lope',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

# These go on each target, because a subproject's default flags are ignored.
# Fused multiply-add and fast-math would change the bits from one machine to the next.
lope_args = cc.get_supported_arguments(
  '-fno-fast-math',
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
)
# Where it can, GCC 12's vectorizer fuses all the same, as with -march=native.
if cc.get_id() == 'gcc' and cc.get_define('__FMA__') + cc.get_define('__ARM_FEATURE_COMPLEX') != ''
  lope_args += '-fno-tree-vectorize'
endif
lope_args += '-DLOPE_VERSION="@0@"'.format(meson.project_version())

public_include = include_directories('src/include')
private_include = include_directories('src', 'src/include')

maths = cc.find_library('m', required: false)
# Windows has its own.
threads = host_machine.system() == 'windows' ? [] : dependency('threads')
cglm = dependency('cglm', include_type: 'system').partial_dependency(compile_args: true, includes: true)

core_sources = []
foreach folder : ['base', 'tuning', 'gravity', 'path', 'steer', 'collide', 'walk', 'nav', 'mover', 'crowd', 'camera', 'world', 'formats']
  subdir('src' / folder)
endforeach

liblope = library(
  'lope',
  core_sources,
  c_args: lope_args,
  include_directories: private_include,
  dependencies: [cglm, maths, threads],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
lope_dep = declare_dependency(link_with: liblope, include_directories: public_include)
meson.override_dependency('lope', lope_dep)

install_subdir('src/include/lope', install_dir: get_option('includedir'), exclude_files: ['detour.h', 'jolt.h'])
pkgconfig.generate(liblope, description: 'Character movement: the core, without Lua')

subdir('src/adapters')
subdir('src/script')
subdir('src/cli')
subdir('src/play')

install_subdir('lua/types', install_dir: get_option('datadir') / 'lope')

if not meson.is_subproject()
  subdir('examples')
  subdir('tests/same_bits')
endif

if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif

if get_option('bench') and not meson.is_subproject()
  subdir('tests/bench')
endif
