/* A surface as bytes. docs/formats.md describes them. */
#ifndef LOPE_NAV_ARCHIVE_H
#define LOPE_NAV_ARCHIVE_H

#include "base/bytes.h"
#include "nav/surface.h"

#define MOST_SNAP 1000.0 /* m */

/* It must not be under repair. False without memory. */
bool lp_surface_write(const Surface *surface, Writer *writer);

/* Trusts nothing in the bytes. */
Surface *lp_surface_read(const void *bytes, size_t size, const lope_allocator *allocator,
                         lope_error *error);

#endif
