subdir('detour')
subdir('jolt')
