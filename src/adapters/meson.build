subdir('detour')
subdir('jolt')
subdir('gltf')
