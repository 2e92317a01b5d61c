/* A surface as bytes. docs/formats.md describes them. */
#ifndef LOPE_NAV_ARCHIVE_H
#define LOPE_NAV_ARCHIVE_H

#include "base/bytes.h"
#include "nav/surface.h"

/* It must not be under repair. */
void lp_surface_write(const Surface *surface, Writer *writer);

/* Trusts nothing in the bytes. */
Surface *lp_surface_read(const void *bytes, size_t size, const lope_allocator *allocator,
                         lope_error *error);

#endif
