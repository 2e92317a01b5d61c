assimp_feature = get_option('assimp').disable_auto_if(meson.is_subproject())

assimp = dependency('assimp', version: '>=5.2', include_type: 'system', required: assimp_feature)
has_assimp = assimp.found() and add_languages('cpp', native: false, required: assimp_feature)
summary('glTF levels', has_assimp, bool_yn: true)

# These go into lope-script and the Lua module.
gltf_sources = files(has_assimp ? 'assimp.cpp' : 'absent.c')
gltf_libraries = has_assimp ? [assimp] : []
gltf_args = has_assimp ? meson.get_compiler('cpp').get_supported_arguments('-fno-fast-math', '-ffp-contract=off', '-Wshadow') : []
