/* The routes that movers were given. Of one that gave way to another, only the stretch that the
 * mover went along is kept, so planning again leaves no litter. */
#ifndef CLI_ROUTES_H
#define CLI_ROUTES_H

#include "chronicle.h"
#include "view.h"

/* Call it after each tick of a route. `path` is the route in force. */
void track_route(Track *track, lope_path *path, const Plan *plan);

/* Keeps the whole of the latest route, since its order has run its course. */
void track_end_route(Track *track);

void draw_routes(FILE *file, const Chronicle *chronicle, const View *view);

#endif
