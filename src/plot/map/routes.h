/* The routes that movers were given. Of one that gave way to another, only the stretch that the
 * mover went along is kept, so planning again leaves no litter. */
#ifndef LOPE_PLOT_MAP_ROUTES_H
#define LOPE_PLOT_MAP_ROUTES_H

#include "plot/map/map_view.h"
#include "plot/telemetry/telemetry.h"

/* Call it after each tick of a route. `path` is the route in force. */
void track_route(Track *track, lope_path *path, const Projection *projection);

/* Keeps the whole of the latest route, since its order has run its course. */
void track_end_route(Track *track);

void draw_routes(FILE *file, const Telemetry *telemetry, const MapView *view);

#endif
