/* Volumes on the map. */
#ifndef CLI_VOLUMES_H
#define CLI_VOLUMES_H

#include "level.h"

typedef struct Zone {
    const lope_volume_def *def;
    Polygon shadow; /* on the plan */
    lope_vec flow;  /* likewise */
} Zone;

typedef LIST(Zone) Zones;

/* The caller frees the list. */
Zones zones_gather(const Chronicle *chronicle);
void zones_enclose(const Zones *zones, lope_bounds *bounds);
bool zones_have(const Zones *zones, bool water);
void draw_zones(FILE *file, const Zones *zones, const View *view);

#endif
