gltf_feature = get_option('gltf').disable_auto_if(meson.is_subproject())

has_gltf = not gltf_feature.disabled() and add_languages('cpp', native: false, required: gltf_feature)
gltf_libraries = []
if has_gltf
  cpp = meson.get_compiler('cpp')
  gltf_libraries = [
    dependency('nlohmann_json', version: '>=3.10', include_type: 'system', required: gltf_feature),
  ]
  if not web
    gltf_libraries += dependency('draco', version: '>=1.5', include_type: 'system', required: gltf_feature)
  endif
  # Debian's has no pkg-config file, and a cross compiler has no other way to find one.
  if windows or web
    gltf_libraries += dependency('meshoptimizer', include_type: 'system', required: gltf_feature)
  else
    gltf_libraries += cpp.find_library('meshoptimizer', has_headers: 'meshoptimizer.h', required: gltf_feature)
  endif
  foreach library : gltf_libraries
    has_gltf = has_gltf and library.found()
  endforeach
endif
summary('glTF levels and models', has_gltf, bool_yn: true)

# These go into lope-script and the Lua module.
if has_gltf
  gltf_sources = files(
    'accessor.cpp',
    'document.cpp',
    web ? 'draco_absent.cpp' : 'draco.cpp',
    'json.cpp',
    'material.cpp',
    'meshopt.cpp',
    'model.cpp',
    'nodes.cpp',
    'primitive.cpp',
    'scene.cpp',
    'skeleton.cpp',
    'transform.cpp',
    'uri.cpp',
  )
  gltf_libraries += cxx_runtime
  gltf_args = cpp.get_supported_arguments('-std=c++17', '-fno-fast-math', '-ffp-contract=off', '-Wshadow')
  gltf_args += get_option('fuzzer') ? ['-fsanitize=fuzzer-no-link'] : []
else
  gltf_sources = files('absent.c')
  gltf_libraries = []
  gltf_args = []
endif
