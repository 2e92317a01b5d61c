/* The routes that movers were given. When a route is replaced, only the part that the mover
 * travelled is kept, so replanning does not clutter the map. */
#ifndef LOPE_PLOT_MAP_ROUTES_H
#define LOPE_PLOT_MAP_ROUTES_H

#include "plot/map/map_view.h"
#include "plot/telemetry/telemetry.h"

/* Call this after each tick on a route. `path` is the current route. */
void track_route(Track *track, lope_path *path, const Projection *projection);

/* Keeps the whole of the latest route, because its order has ended. */
void track_end_route(Track *track);

void draw_routes(FILE *file, const Telemetry *telemetry, const MapView *view);

#endif
