/* The navigation surface on the map. Only outlines are written, so the file's size does not grow
 * with the number of nodes. */
#ifndef LOPE_PLOT_MAP_WALKABLE_H
#define LOPE_PLOT_MAP_WALKABLE_H

#include "plot/map/map_view.h"
#include "plot/telemetry/telemetry.h"
#include "support/surface_graph.h"

typedef struct Walkable {
    SurfaceGraph graph; /* the part that the map shows, in world space */
    size_t islands;     /* of the whole surface; 0 if there is none */
    const char *owner;  /* the mover whose surface this is, if there are several */
} Walkable;

/* If there are several surfaces, takes that of the first blocked mover, or else of the first
 * mover. */
Walkable walkable_gather(const Telemetry *telemetry, const MapView *view);

/* For the map from above: hides the nodes that have another floor over them. */
void walkable_find_lower_floors(Walkable *walkable, const Telemetry *telemetry,
                                const MapView *view);

/* The colour of an island's border, or its paler fill. */
Colour island_ink(size_t island, bool fill);

void draw_walkable(FILE *file, const Walkable *walkable, const Projection *projection,
                   const MapView *view);

#endif
