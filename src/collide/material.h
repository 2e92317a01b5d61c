/* What a solid is made of, at one of its parts or at a point. These only read, so any thread may
 * call them. Each gives NULL for no material, and for a solid that is gone. */
#ifndef LOPE_COLLIDE_MATERIAL_H
#define LOPE_COLLIDE_MATERIAL_H

#include "collide/collision_world.h"

/* `part` is that of a lope_shape. A host's shape has its material in the gather instead. */
const char *lp_collision_material(const CollisionWorld *collision, lope_solid handle,
                                  uint32_t part);

/* The material where a solid is touched from the side of a unit normal. Among triangles, it is that
 * of the nearest to `point`, which is looked for within `reach`. */
const char *lp_collision_material_at(const CollisionWorld *collision, lope_solid handle,
                                     lope_point point, lope_vec normal, double reach);

/* The same at the hit of a ray. */
const char *lp_collision_ray_material(const CollisionWorld *collision, lope_solid solid,
                                      lope_point point, lope_vec normal);

/* A digest of the solid's own material, its parts' and its layers, which is 0 by default. It is
 * kept apart from the digest of its shape, which files of release 0.1.0 hold. */
uint64_t lp_solid_material_digest(const Solid *solid);

/* A digest of the solid's shape, home and materials. */
static inline uint64_t solid_contents_digest(const Solid *solid) {
    return solid->digest ^ lp_solid_material_digest(solid);
}

/* The materials of a mesh's triangles or a height field's cells; empty for any other solid. */
const MaterialTable *lp_solid_materials(const Solid *solid);

/* Metres within which two solids are flush. The smaller one's material then counts, as a road's
 * does on a field; and any material before none. */
#define FLUSH 2e-3

/* The size of a shape's solid as a power of two, by which flush solids are ranked. */
int lp_collision_size_class(const CollisionWorld *collision, const lope_shape *shape);

/* The material that counts at a point of the ground, whose own solid and material are given. */
const char *lp_collision_flush_material(const CollisionWorld *collision, uint32_t collides_with,
                                        lope_solid solid, const char *material, lope_point point,
                                        lope_vec up);

#endif
