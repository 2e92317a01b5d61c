/* A surface in a snapshot: exactly as it is, even half way through a repair. It is written as its
 * differences from its baseline. Numbers have fixed widths, so that the size tells nothing of how
 * long the game has run. */
#ifndef LOPE_NAV_IMAGE_H
#define LOPE_NAV_IMAGE_H

#include "base/record.h"
#include "nav/surface.h"

/* It is part of a build's name. Raise it with any change to these bytes, or to a recipe's. */
enum { IMAGE_LAYOUT = 1 };

/* Of its head and every node; never 0. */
uint64_t lp_surface_digest(const Surface *surface);

/* The image is its nodes, tiles and queue. That of a baseline has its head too, and every node. It
 * is kept until they change. False without memory. */
bool lp_surface_draw_image(Surface *surface);

/* Reads to the end of the source. With no `baseline`, the image must be that of one. */
Surface *lp_surface_read_image(Source *source, Surface *baseline);

/* The rest, which is small and changes more often. A surface that is read holds only that. */
void lp_surface_write_status(Writer *writer, const Surface *surface);
bool lp_surface_read_status(Source *source, Surface *status);
void lp_surface_take_status(Surface *surface, const Surface *status);

#endif
