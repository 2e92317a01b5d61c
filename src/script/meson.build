binding_sources = files('module.c', 'natives.c', 'runtime.c')
foreach folder : ['assets', 'behaviour', 'bind', 'host', 'linkage', 'sandbox', 'snapshot']
  subdir(folder)
endforeach
binding_sources += files('../migrations/behaviours_1.c')
binding_sources += gltf_sources

embedded = {
  'lp_stock_behaviours': [
    'behaviours/adaptive_turn',
    'behaviours/chase',
    'behaviours/flee',
    'behaviours/flock',
    'behaviours/patrol',
    'behaviours/platformer',
    'behaviours/ride_assist',
    'behaviours/turn_in_place',
    'behaviours/turn_waypoints',
    'behaviours/wander',
  ],
  'lp_runtime_files': [
    'runtime/assets',
    'runtime/behaviour',
    'runtime/cameras',
    'runtime/chain',
    'runtime/changes',
    'runtime/check',
    'runtime/environment',
    'runtime/host',
    'runtime/init',
    'runtime/keys',
    'runtime/layer',
    'runtime/library',
    'runtime/tuning_infos',
    'runtime/meshes',
    'runtime/model_key',
    'runtime/models',
    'runtime/movers',
    'runtime/originals',
    'runtime/parts',
    'runtime/paths',
    'runtime/pauses',
    'runtime/recipes',
    'runtime/reload',
    'runtime/restore',
    'runtime/restore_cameras',
    'runtime/salvage',
    'runtime/scene',
    'runtime/settings',
    'runtime/tokens',
    'runtime/tuning',
    'runtime/upvalues',
    'runtime/values',
    'runtime/warnings',
    'runtime/watch',
    'runtime/when',
    'runtime/world_behaviours',
  ],
}

embed = executable('embed', 'embed.c', native: true, override_options: ['b_sanitize=none'])
foreach list, names : embedded
  inputs = []
  foreach name : names
    inputs += files('../../lua' / name + '.lua')
  endforeach
  binding_sources += custom_target(
    list,
    input: inputs,
    output: list + '.c',
    command: [embed, '@OUTPUT@', list, list == 'lp_runtime_files' ? 'drop' : 'keep', '@INPUT@'],
  )
endforeach

lua_headers = lua.partial_dependency(compile_args: true, includes: true)
loader = windows ? [] : [cc.find_library('dl', required: false), threads]
subdir('private_lua')

bindings = static_library(
  'bindings',
  binding_sources,
  c_args: lope_args + export_args,
  cpp_args: gltf_args,
  include_directories: private_include,
  dependencies: [lua_headers, gltf_libraries],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  build_by_default: false,
)
binding_objects = bindings.extract_all_objects(recursive: false)

liblope_script = library(
  'lope-script',
  private_lua_sources,
  objects: [binding_objects, private_lua_objects],
  kwargs: with_helpers,
  link_with: liblope,
  dependencies: [private_lua_libraries, loader, maths, iconv, gltf_libraries],
  version: meson.project_version(),
  install: true,
  install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
)
lope_script_dep = declare_dependency(link_with: liblope_script, link_args: host_lua_link_args, dependencies: lope_dep)
meson.override_dependency('lope-script', lope_script_dep)
pkgconfig.generate(
  liblope_script,
  description: 'Character movement: scenes, tunings and behaviours in Lua',
  requires: liblope,
  libraries: host_lua_link_args,
  extra_cflags: host_lua_args,
)

# It takes Lua from the program that loads it, and keeps its copy of the core to itself.
# On macOS too, Lua looks for a .so.
exports = meson.current_source_dir() / 'module.map'
lope_module = shared_module(
  'lope',
  'private_lua/absent.c',
  c_args: lope_args,
  include_directories: private_include,
  name_prefix: '',
  name_suffix: windows ? 'dll' : 'so',
  objects: [binding_objects, liblope.extract_all_objects(recursive: true)],
  dependencies: [lua_headers, loader, maths, threads, iconv, gltf_libraries],
  link_args: lope_link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + exports),
  link_depends: 'module.map',
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_dir: 'lib/lua/5.4',
)
