/* Serializes a surface for a snapshot: exactly, even half way through a repair, as a delta from its
 * baseline. Numbers have fixed widths, so that the size does not grow with the age of the game. */
#ifndef LOPE_NAV_IMAGE_H
#define LOPE_NAV_IMAGE_H

#include "base/record.h"
#include "nav/surface.h"

/* The layout is part of the id that tells one build of Lope from another. Raise it with any change
 * to these bytes, or to a recipe's. */
enum { IMAGE_LAYOUT = 1 };

/* A hash of the surface's head and every node; never 0. */
uint64_t lp_surface_digest(const Surface *surface);

/* Writes `surface->image`: the nodes, tiles and queue. A baseline's image also has the head, and
 * every node. The image is cached until the surface changes. Returns false when out of memory. */
bool lp_surface_draw_image(Surface *surface);

/* Reads to the end of the source. With no `baseline`, the image must be that of one. */
Surface *lp_surface_read_image(Source *source, Surface *baseline);

/* The status is the rest of the surface's state, which is small and changes more often. Reading
 * fills only those members of `status`. */
void lp_surface_write_status(Writer *writer, const Surface *surface);
bool lp_surface_read_status(Source *source, Surface *status);
void lp_surface_take_status(Surface *surface, const Surface *status);

#endif
