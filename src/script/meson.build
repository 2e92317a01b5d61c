binding_sources = files(
  'arguments.c',
  'behave.c',
  'bind_camera.c',
  'bind_controls.c',
  'bind_field.c',
  'bind_frame.c',
  'bind_input.c',
  'bind_mover.c',
  'bind_navigation.c',
  'bind_network.c',
  'bind_orders.c',
  'bind_path.c',
  'bind_shapes.c',
  'bind_snapshot.c',
  'bind_solid.c',
  'bind_steering.c',
  'bind_surface.c',
  'bind_tuning.c',
  'bind_vec.c',
  'bind_volume.c',
  'bind_world.c',
  'binding.c',
  'budget.c',
  'census.c',
  'events.c',
  'files.c',
  'frozen.c',
  'guards.c',
  'handles.c',
  'host_values.c',
  'mesh_file.c',
  'meshes.c',
  'modes.c',
  'module.c',
  'natives.c',
  'pattern.c',
  'prices.c',
  'rollback.c',
  'room.c',
  'roots.c',
  'runs.c',
  'runtime.c',
  'save/decode.c',
  'save/encode.c',
  'save/read.c',
  'save/write.c',
  'script.c',
  'script_files.c',
  'script_functions.c',
  'script_lua.c',
  'script_values.c',
  'steady_keys.c',
  'steady_math.c',
  'steady_sort.c',
  'when.c',
  'world.c',
  host_machine.system() == 'windows' ? 'disk_windows.c' : 'disk.c',
)
binding_sources += gltf_sources

embedded = {
  'lp_stock_behaviours': [
    'behaviours/adaptive_turn',
    'behaviours/chase',
    'behaviours/flee',
    'behaviours/patrol',
    'behaviours/turn_in_place',
    'behaviours/turn_waypoints',
    'behaviours/wander',
  ],
  'lp_runtime_files': [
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
    'runtime/meshes',
    'runtime/movers',
    'runtime/paths',
    'runtime/recipes',
    'runtime/reload',
    'runtime/restore',
    'runtime/scene',
    'runtime/settings',
    'runtime/tokens',
    'runtime/tuning',
    'runtime/upvalues',
    'runtime/values',
    'runtime/watch',
    'runtime/when',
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
    command: [embed, '@OUTPUT@', list, '@INPUT@'],
  )
endforeach

# A fact costs half a dozen calls into Lua's library, so the jump through the PLT shows.
bindings = static_library(
  'bindings',
  binding_sources,
  c_args: lope_args + export_args + cc.get_supported_arguments('-fno-plt'),
  cpp_args: gltf_args,
  include_directories: private_include,
  dependencies: [lua.partial_dependency(compile_args: true, includes: true), gltf_libraries],
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
  build_by_default: false,
)
binding_objects = bindings.extract_all_objects(recursive: false)

liblope_script = library(
  'lope-script',
  objects: binding_objects,
  kwargs: with_helpers,
  link_with: liblope,
  dependencies: [lua, maths, gltf_libraries, has_assimp ? cxx_runtime : []],
  version: meson.project_version(),
  install: true,
  install_rpath: host_machine.system() == 'darwin' ? '@loader_path' : '$ORIGIN',
)
lope_script_dep = declare_dependency(link_with: liblope_script, dependencies: lope_dep)
meson.override_dependency('lope-script', lope_script_dep)
pkgconfig.generate(
  liblope_script,
  description: 'Character movement: scenes, tunings and behaviours in Lua',
  requires: liblope,
)

# It takes Lua from the program that loads it, and keeps its copy of the core to itself.
# On Windows it must name Lua's DLL. On macOS too, Lua looks for a .so.
exports = meson.current_source_dir() / 'module.map'
lope_module = shared_module(
  'lope',
  name_prefix: '',
  name_suffix: windows ? 'dll' : 'so',
  objects: [binding_objects, liblope.extract_all_objects(recursive: true)],
  dependencies: [maths, threads, gltf_libraries, windows ? lua : []],
  link_args: lope_link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + exports),
  link_depends: 'module.map',
  build_by_default: not meson.is_subproject(),
  install: not meson.is_subproject(),
  install_dir: 'lib/lua/5.4',
)
