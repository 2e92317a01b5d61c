/* A surface in a snapshot: exactly as it is, even half way through a repair. One that belongs to
 * the scene is written as its differences from a baseline, which is a copy of it as it was made. */
#ifndef LOPE_NAV_IMAGE_H
#define LOPE_NAV_IMAGE_H

#include "base/record.h"
#include "nav/surface.h"

/* The digest is never 0. NULL without memory. */
Surface *lp_surface_make_baseline(const Surface *surface);

/* The image is its nodes, tiles and queue. It is kept until they change. False without memory. */
bool lp_surface_draw_image(Surface *surface);
Surface *lp_surface_read_image(Source *source, Surface *baseline);

/* The rest, which is small and changes more often. A surface that is read holds only that. */
void lp_surface_write_status(Writer *writer, const Surface *surface);
bool lp_surface_read_status(Source *source, Surface *status);
void lp_surface_take_status(Surface *surface, const Surface *status);

#endif
