detour_feature = get_option('detour').disable_auto_if(meson.is_subproject())

# Debian's Recast and Detour have no pkg-config file.
has_detour = add_languages('cpp', native: false, required: detour_feature)
if has_detour
  cxx = meson.get_compiler('cpp')
  detour = cxx.find_library('Detour', has_headers: 'recastnavigation/DetourNavMeshQuery.h', required: detour_feature)
  has_detour = detour.found()
endif
summary('lope-detour', has_detour, bool_yn: true)
