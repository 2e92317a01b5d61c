/* A height field, in its own space. The grid is its broad phase, so it needs no BVH. */
#ifndef LOPE_COLLIDE_FIELD_H
#define LOPE_COLLIDE_FIELD_H

#include "collide/bvh.h"

#include <lope/solid.h>

typedef struct Field {
    size_t columns, rows;
    double spacing_x, spacing_z;
    lope_bounds bounds;
    double heights[];
} Field;

Field *lp_field_create(const lope_height_field_def *def, const lope_allocator *allocator,
                       lope_error *error);
void lp_field_destroy(Field *field, const lope_allocator *allocator);

static inline size_t field_triangle_count(const Field *field) {
    return 2 * (field->columns - 1) * (field->rows - 1);
}

void lp_field_triangle(const Field *field, uint32_t triangle, lope_point corners[3]);

/* As lp_bvh_query and lp_bvh_cast. */
void lp_field_query(const Field *field, const lope_bounds *bounds, TreeVisitFn *visit, void *user);
void lp_field_cast(const Field *field, const Ray *ray, TreeVisitFn *visit, void *user);

#endif
