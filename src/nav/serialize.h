/* Serializes a surface to bytes, and back. docs/formats.md describes the format. */
#ifndef LOPE_NAV_SERIALIZE_H
#define LOPE_NAV_SERIALIZE_H

#include "base/bytes.h"
#include "nav/surface.h"

#define MOST_SNAP 1000.0 /* m */

/* The surface must not be under repair. Returns false when out of memory. */
bool lp_surface_write(const Surface *surface, Writer *writer);

/* Validates everything that it reads. */
Surface *lp_surface_read(const void *bytes, size_t size, const lope_allocator *allocator,
                         lope_error *error);

/* The parts that snapshots use too. The head is the surface's profile, limits and seeds. `numbers`
 * maps the ids in links to new ones, and may be NULL. */
void lp_surface_write_head(Writer *writer, const Surface *surface);
Surface *lp_surface_read_head(Reader *reader, const lope_allocator *allocator, lope_error *error);
void lp_node_write(Writer *writer, const Node *node, const NodeId *numbers);
bool lp_node_read(Reader *reader, const Surface *surface, Node *node, lope_error *error);
bool lp_node_links_are_sound(const Surface *surface, NodeId id);
bool lp_tile_is_sound(const Surface *surface, uint32_t tile);

#endif
