# Godot writes its header into the working directory.
interface = custom_target(
  output: 'gdextension_interface.h',
  command: ['env', '-C', '@OUTDIR@', get_option('godot'), '--headless', '--quiet', '--dump-gdextension-interface'],
)

godot_sources = files(
  'bridge/classes.c',
  'bridge/help.c',
  'bridge/instances.c',
  'bridge/signature.c',
  'bridge/variant.c',
  'entry.c',
  'nodes/camera.c',
  'nodes/drawings.c',
  'nodes/events.c',
  'nodes/field.c',
  'nodes/files.c',
  'nodes/functions.c',
  'nodes/link.c',
  'nodes/members.c',
  'nodes/mover.c',
  'nodes/mover_facts.c',
  'nodes/mover_inputs.c',
  'nodes/mover_orders.c',
  'nodes/mover_scripts.c',
  'nodes/navigation.c',
  'nodes/output.c',
  'nodes/placement.c',
  'nodes/plugin.c',
  'nodes/queries.c',
  'nodes/saves.c',
  'nodes/tuned.c',
  'nodes/values.c',
  'nodes/volume.c',
  'nodes/world.c',
  'scene/affine.c',
  'scene/body.c',
  'scene/geometry.c',
  'scene/level.c',
  'scene/piece.c',
  'scene/proxy.c',
  'scene/push.c',
  'scene/scene.c',
  'scene/shapes.c',
  'scene/tree.c',
  'scene/watch.c',
  'skeleton/modifier.c',
  'skeleton/rig.c',
  'skeleton/skin.c',
)

# A player has no library but the system's. Those for Windows are static as they are.
# Unused parts of libstdc++ are dropped, as one of them needs a newer glibc.
if has_gltf and not windows
  godot_gltf = declare_dependency(
    link_args: ['-l:libdraco.a', '-l:libmeshoptimizer.a', '-static-libstdc++', '-Wl,--gc-sections'],
  )
else
  godot_gltf = gltf_libraries
endif

# One library with the core and Lua inside, which exports only its entry point. A row of a class's
# table leaves out what it does not use.
lope_godot = shared_module(
  'lope-godot',
  [godot_sources, interface, private_lua_sources],
  c_args: lope_args + '-Wno-missing-field-initializers',
  include_directories: private_include,
  objects: [binding_objects, private_lua_objects, liblope.extract_all_objects(recursive: true)],
  dependencies: [private_lua_libraries, loader, maths, threads, iconv, godot_gltf],
  link_args: lope_link_args + cc.get_supported_link_arguments('-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-static-libgcc'),
  link_depends: 'exports.map',
  name_prefix: windows ? '' : 'lib',
  gnu_symbol_visibility: 'hidden',
)
