if has_gltf
  executable('compress', 'compress.cpp', cpp_args: gltf_args, dependencies: gltf_libraries)
endif
