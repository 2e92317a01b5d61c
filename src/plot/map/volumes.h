/* Volumes on the map. */
#ifndef LOPE_PLOT_MAP_VOLUMES_H
#define LOPE_PLOT_MAP_VOLUMES_H

#include "plot/map/level.h"

typedef struct MapVolume {
    const lope_volume_def *def;
    MapPolygon shadow; /* in map space */
    lope_vec flow;     /* in map space */
} MapVolume;

typedef LIST(MapVolume) MapVolumes;

/* The caller frees the list. */
MapVolumes map_volumes_gather(const Telemetry *telemetry);
void map_volumes_enclose(const MapVolumes *map_volumes, lope_bounds *bounds);
bool map_volumes_have(const MapVolumes *map_volumes, bool water);
void draw_volumes(FILE *file, const MapVolumes *map_volumes, const MapView *view);

#endif
