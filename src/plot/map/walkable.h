/* The navigation surface on the map. Only its outlines are written, so the file's size does not go
 * with the number of nodes. */
#ifndef LOPE_PLOT_MAP_WALKABLE_H
#define LOPE_PLOT_MAP_WALKABLE_H

#include "plot/map/map_view.h"
#include "plot/telemetry/telemetry.h"
#include "support/surface_graph.h"

typedef struct Walkable {
    SurfaceGraph graph; /* the part that the map shows, in world space */
    size_t islands;     /* of the whole; 0 if there is no surface */
    const char *owner;  /* the name of the mover that it was chosen for, if there was a choice */
} Walkable;

/* Of several surfaces, it takes that of the first mover that was blocked, or else of the first. */
Walkable walkable_gather(const Telemetry *telemetry, const MapView *view);

/* For the map from above: hides the knots that have another floor over them. */
void walkable_find_lower_floors(Walkable *walkable, const Telemetry *telemetry,
                                const MapView *view);

/* Of its border, or of its fill, which lightens the floor. */
Colour island_ink(size_t island, bool fill);

void draw_walkable(FILE *file, const Walkable *walkable, const Projection *projection,
                   const MapView *view);

#endif
