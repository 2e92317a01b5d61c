/* Fills polygons with triangles. */
#ifndef LOPE_FORMATS_TRIANGULATE_H
#define LOPE_FORMATS_TRIANGULATE_H

#include <lope/base.h>

typedef struct Polygon {
    const lope_point *vertices;
    const uint32_t *corners; /* indices into `vertices`, in order round the outline */
    size_t count;            /* at least 3 */
} Polygon;

/* Writes the indices of count - 2 triangles, wound as the polygon is. The outline may be concave,
 * may touch itself, and need not be flat. One that crosses itself has no inside, and gets that many
 * triangles all the same. False when out of memory. */
bool lp_triangulate(Polygon polygon, uint32_t *triangles, const lope_allocator *allocator);

#endif
