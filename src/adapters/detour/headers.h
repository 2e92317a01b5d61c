// Detour's headers: in a game's own tree they are on the include path, and a system has a folder.
#ifndef LOPE_ADAPTERS_DETOUR_HEADERS_H
#define LOPE_ADAPTERS_DETOUR_HEADERS_H

#if __has_include(<DetourNavMeshQuery.h>)
#include <DetourAlloc.h>
#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>
#else
#include <recastnavigation/DetourAlloc.h>
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#endif

#endif
