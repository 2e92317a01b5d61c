/* The world's own store of solids, and collision queries on those and the host's.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_SOLID_H
#define LOPE_SOLID_H

#include <lope/frame.h>
#include <lope/material.h>
#include <lope/shape.h>

/* Everything behind the plane is solid. */
LOPE_API lope_solid lope_world_add_plane(lope_world *world, lope_point point, lope_vec normal,
                                         lope_error *error);

/* `size` is the full extent along the frame's x, y and z. A NULL frame is the world's axes. */
LOPE_API lope_solid lope_world_add_box(lope_world *world, lope_point center, lope_vec size,
                                       const lope_frame *frame, lope_error *error);

/* A solid ball. */
LOPE_API lope_solid lope_world_add_sphere(lope_world *world, lope_point center, double radius,
                                          lope_error *error);

/* All that is within `radius` of the line between two points. */
LOPE_API lope_solid lope_world_add_capsule(lope_world *world, lope_point from, lope_point to,
                                           double radius, lope_error *error);

/* The convex hull of the points, which is solid throughout; see hull.h for what they may be. They
 * are turned by `frame`, which may be NULL, and then moved to `position`. */
LOPE_API lope_solid lope_world_add_hull(lope_world *world, const lope_point *points, size_t count,
                                        lope_point position, const lope_frame *frame,
                                        lope_error *error);

/* A grid of heights, each cell two triangles. In its own space, the sample in `column` and `row`
 * is at (column * spacing_x, height, row * spacing_z). The heights are copied. */
typedef struct lope_height_field_def {
    size_t size;
    const double *heights;       /* row after row */
    size_t columns, rows;        /* at least 2 of each */
    double spacing_x, spacing_z; /* default 1 */
    lope_frame frame;
    lope_point position;
    lope_materials materials; /* of the cells, in rows of `columns - 1`; copied */
} lope_height_field_def;

LOPE_API void lope_height_field_def_init(lope_height_field_def *def, size_t size);

static inline lope_height_field_def lope_height_field_defaults(void) {
    lope_height_field_def def;
    lope_height_field_def_init(&def, sizeof def);
    return def;
}

/* The caller keeps its array. */
LOPE_API lope_solid lope_world_add_height_field(lope_world *world, const lope_height_field_def *def,
                                                lope_error *error);

/* Triangles, solid from both sides. The arrays are copied. */
typedef struct lope_mesh_def {
    size_t size;
    const lope_point *vertices;
    size_t vertex_count;
    const uint32_t *indices; /* three for each triangle, from 0 */
    size_t triangle_count;
    lope_vec scale; /* applied first, then `frame`, then `position` */
    lope_frame frame;
    lope_point position;
    lope_materials materials; /* of the triangles */
} lope_mesh_def;

LOPE_API void lope_mesh_def_init(lope_mesh_def *def, size_t size);

static inline lope_mesh_def lope_mesh_defaults(void) {
    lope_mesh_def def;
    lope_mesh_def_init(&def, sizeof def);
    return def;
}

/* The caller keeps its arrays. The world builds a BVH of its own over them. */
LOPE_API lope_solid lope_world_add_mesh(lope_world *world, const lope_mesh_def *def,
                                        lope_error *error);

/* Gives each of these meshes the definition's vertices, triangles and materials: all of them, or
 * none. Each keeps its handle, scale, pose and own material. A mover whose ground has risen over
 * its feet is put on top. */
LOPE_API bool lope_world_replace_meshes(lope_world *world, const lope_solid *meshes, size_t count,
                                        const lope_mesh_def *def, lope_error *error);

/* As lope_world_replace_meshes, for a level's file that has changed, and may have been read half
 * written. If one such call removes a mover's ground and a later one brings it back, the fallen
 * mover is put back too. */
LOPE_API bool lope_world_reload_meshes(lope_world *world, const lope_solid *meshes, size_t count,
                                       const lope_mesh_def *def, lope_error *error);

/* A name lets a saved game find the solid after any edit of the level. The world keeps a copy; NULL
 * is none. */
LOPE_API bool lope_solid_set_name(lope_world *world, lope_solid solid, const char *name,
                                  lope_error *error);
LOPE_API const char *lope_solid_name(const lope_world *world, lope_solid solid);

/* The solid's own material, which is also that of each triangle or cell that names none. The world
 * keeps a copy; NULL is none. A solid of the scene can be given one only before the first tick. */
LOPE_API bool lope_solid_set_material(lope_world *world, lope_solid solid, const char *material,
                                      lope_error *error);
LOPE_API const char *lope_solid_material(const lope_world *world, lope_solid solid);

/* The solid's collision layers; at first LOPE_DEFAULT_LAYERS. A solid of the scene can be given
 * others only before the first tick. */
LOPE_API bool lope_solid_set_layers(lope_world *world, lope_solid solid, uint32_t layers,
                                    lope_error *error);
LOPE_API uint32_t lope_solid_layers(const lope_world *world, lope_solid solid);

/* Movers on the solid fall, and surfaces are repaired. */
LOPE_API bool lope_solid_remove(lope_world *world, lope_solid solid, lope_error *error);

/* False once the solid is removed, and for a host's own ids. */
LOPE_API bool lope_solid_valid(const lope_world *world, lope_solid solid);

/* Makes the solid a platform, which gets there during the next tick, carrying and pushing movers.
 * An advance spreads the move over its time. A NULL frame keeps its rotation. */
LOPE_API bool lope_solid_move_to(lope_world *world, lope_solid solid, lope_point position,
                                 const lope_frame *frame, lope_error *error);

/* A solid's position is the centre of a box, sphere or capsule, the point of a plane, and the
 * `position` of a hull, a mesh or a height field. Its velocity is that point's, in the last tick.
 */
LOPE_API lope_point lope_solid_position(const lope_world *world, lope_solid solid);
LOPE_API lope_frame lope_solid_frame(const lope_world *world, lope_solid solid);
LOPE_API lope_vec lope_solid_velocity(const lope_world *world, lope_solid solid);

/* The pose to draw. After an advance it is between the last two ticks, as lope_mover_drawn is. */
LOPE_API lope_pose lope_solid_drawn(const lope_world *world, lope_solid solid);

/* Movers raise `push` events for a dynamic solid. Lope does not move it: the host's physics does.
 */
LOPE_API bool lope_solid_set_dynamic(lope_world *world, lope_solid solid, bool dynamic,
                                     lope_error *error);
LOPE_API bool lope_solid_dynamic(const lope_world *world, lope_solid solid);

/* 0 unless the solid is a mesh or a height field. */
LOPE_API size_t lope_solid_triangle_count(const lope_world *world, lope_solid solid);

/* Finds the first solid between two points. A ray that starts inside a convex solid
 * does not hit that solid. A miss is no failure: look at `hit->solid`. */
LOPE_API bool lope_world_raycast(const lope_world *world, lope_point from, lope_point to,
                                 lope_hit *hit, lope_error *error);

typedef struct lope_sweep {
    lope_hit hit;      /* its position is on the solid, and its distance is how far the ball went */
    lope_point center; /* of the ball, where it stopped */
    double depth;      /* by which the ball overlaps the solid at its start; else 0 */
    size_t shapes_tested; /* a measure of the work */
} lope_sweep;

/* A sphere cast: finds the first solid that a ball meets as its centre goes between two points. A
 * ball that starts in solids hits the one that it is deepest in, at a distance of 0, and the normal
 * is the shortest way out. One that only grazes a solid, by a micrometre, passes. With a radius of
 * 0 this is lope_world_raycast. */
LOPE_API bool lope_world_sweep(const lope_world *world, lope_point from, lope_point to,
                               double radius, lope_sweep *sweep, lope_error *error);

/* As the two above, but only among the solids that are in any of some layers. */
LOPE_API bool lope_world_raycast_layers(const lope_world *world, lope_point from, lope_point to,
                                        uint32_t collides_with, lope_hit *hit, lope_error *error);
LOPE_API bool lope_world_sweep_layers(const lope_world *world, lope_point from, lope_point to,
                                      double radius, uint32_t collides_with, lope_sweep *sweep,
                                      lope_error *error);

/* The material of a shape that lope_world_gather gave; NULL for none, and for a host's shape. The
 * text is good until the world changes. */
LOPE_API const char *lope_shape_material(const lope_world *world, const lope_shape *shape);

/* The material at a ray's or a ball's hit; NULL for none, and for a miss. Ask
 * before the world changes. The text is good until then too. */
LOPE_API const char *lope_hit_material(const lope_world *world, const lope_hit *hit);

/* Runs a request over the world's solids and the host's, as a mover would: to draw them, say.
 * A hull comes as its triangles. `layers` and `material` are left alone. */
LOPE_API bool lope_world_gather(const lope_world *world, lope_gather *gather, lope_error *error);

/* A host with its own `gather` calls this when its fixed solids have changed. */
LOPE_API void lope_world_solids_changed(lope_world *world);

#endif
