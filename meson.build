project(
  'lope',
  'c',
  version: '0.2.0',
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
# GCC 12 may address one array of a loop from a null base by the index of another. It then takes that
# store for a null dereference, and drops the calls of the whole function.
if cc.get_id() == 'gcc' and cc.version().version_compare('<14')
  lope_args += '-fno-delete-null-pointer-checks'
endif
# WebAssembly is linked as one module, which position-independent code only makes larger.
lope_args += host_machine.system() == 'emscripten' ? ['-fno-pic'] : []
lope_args += '-DLOPE_VERSION="@0@"'.format(meson.project_version())
# Else GCC adds code that makes the whole process flush tiny numbers to zero.
lope_link_args = cc.get_supported_link_arguments('-fno-fast-math')
# A DLL is to need no other of the compiler's.
lope_link_args += host_machine.system() == 'windows' ? cc.get_supported_link_arguments('-static-libgcc') : []
# The templates of C++'s library ignore the default visibility.
export_map = meson.current_source_dir() / 'src/base/exports.map'
library_link_args = lope_link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + export_map)

windows = host_machine.system() == 'windows'
web = host_machine.system() == 'emscripten'
export_args = windows and get_option('default_library') != 'static' ? ['-DLOPE_EXPORTS'] : []

# For scripts/fuzz. Hooks on every comparison would take most of a tick's time.
if get_option('fuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=trace-cmp', language: 'c')
endif

public_include = include_directories('src/include')
private_include = include_directories('src', 'src/include')

maths = cc.find_library('m', required: false)
# Windows has its own threads. Emscripten's C library has the calls, and starts none.
threads = windows or web ? [] : dependency('threads')
# Windows and the web have their own text conversion.
iconv = windows or web ? [] : dependency('iconv')
# For a C game that links statically to the parts in C++.
cxx_runtime = cc.find_library(host_machine.system() == 'darwin' ? 'c++' : 'stdc++', required: false, static: windows)
cglm = dependency('cglm', include_type: 'system').partial_dependency(compile_args: true, includes: true)

core_sources = []
foreach folder : ['base', 'tuning', 'gravity', 'path', 'steer', 'collide', 'walk', 'nav', 'controller', 'avoid', 'agent', 'pose', 'mover', 'camera', 'durable', 'world', 'snapshot', 'net', 'migrations', 'formats']
  subdir('src' / folder)
endforeach

# Compiled apart from the library, which would otherwise ask for cglm in its pkg-config file.
objects_only = {
  'c_args': lope_args + export_args,
  'include_directories': private_include,
  'dependencies': [cglm, threads],
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
  'build_by_default': false,
}
core = static_library('core', core_sources, kwargs: objects_only)
# For the web, src/hosts/web/package/tools/iconv.js stands in for iconv.
js_iconv = web ? ['-Diconv=js_iconv', '-Diconv_open=js_iconv_open', '-Diconv_close=js_iconv_close'] : []
helpers = static_library('helpers', base_sources + text_sources, kwargs: objects_only + {'c_args': lope_args + export_args + js_iconv})

# The helpers are hidden in the shared core, so each other shared library links a copy. Given as a
# link argument, it stays out of the static libraries, which then define no name twice.
with_helpers = {'link_args': library_link_args + helpers.full_path(), 'link_depends': helpers}

liblope = library(
  'lope',
  objects: [core.extract_all_objects(recursive: false), helpers.extract_all_objects(recursive: false)],
  link_args: library_link_args,
  include_directories: public_include, # for meson-uninstalled/lope-uninstalled.pc
  dependencies: [maths, threads, iconv],
  version: meson.project_version(),
  install: true,
)
lope_dep = declare_dependency(link_with: liblope, include_directories: public_include)
meson.override_dependency('lope', lope_dep)

install_subdir('src/include/lope', install_dir: get_option('includedir'), exclude_files: ['detour.h', 'jolt.h'])
pkgconfig.generate(liblope, description: 'Character movement: the core, without Lua')

subdir('src/adapters')

# A game may want the core alone, and Windows seldom has Lua.
lua = dependency(
  ['lua5.4', 'lua-5.4', 'lua54', 'lua'],
  version: ['>=5.4', '<5.5'],
  include_type: 'system',
  required: not (meson.is_subproject() or windows),
)
summary('lope-script', lua.found(), bool_yn: true)
if lua.found()
  subdir('src/script')
  install_subdir('lua/types', install_dir: get_option('datadir') / 'lope')
endif

if get_option('godot') != ''
  subdir('src/hosts/godot')
endif

if lua.found() and not web and (not windows or find_program('windres', required: false).found())
  foreach folder : ['support', 'plot', 'stage', 'cli']
    subdir('src' / folder)
  endforeach
endif

# The other programs, and the tests that run them, need POSIX.
has_programs = lua.found() and not (windows or web)
if has_programs
  subdir('src/play')
endif

if meson.is_subproject()
  subdir_done()
endif

if has_programs
  subdir('examples')
endif
if lua.found()
  subdir('tests/same_bits')
endif
if get_option('tests')
  subdir('tests')
endif
if get_option('bench') and has_programs
  subdir('tests/bench')
endif
