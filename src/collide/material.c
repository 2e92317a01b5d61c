#include "collide/material.h"

#include <limits.h>
#include <string.h>

#include "base/bytes.h"
#include "collide/contact.h"

/* A triangle whose normal makes a smaller cosine than this with a touch is edge-on to it, as a
 * stair's riser is to a foot. */
#define EDGE_ON 0.01

/* Metres. Of two triangles that meet at a touch, the one that faces it counts as nearer, by at most
 * this. */
#define FACING_BIAS 1e-6

/* Metres. More than the rounding of the point where a ray hits, or than a host's own raycast
 * differs from its shapes. */
#define RAY_REACH 1e-2

const MaterialTable *lp_solid_materials(const Solid *solid) {
    static const MaterialTable none;
    if (solid->mesh) return &solid->mesh->materials;
    return solid->field ? &solid->field->materials : &none;
}

uint64_t lp_solid_material_digest(const Solid *solid) {
    uint64_t own = lp_material_digest(material_or_null(&solid->material)) +
                   (solid->layers ^ LOPE_DEFAULT_LAYERS);
    uint64_t parts = lp_solid_materials(solid)->digest;
    return own || parts ? digest_whole(own, parts) : 0;
}

static const char *material_of(const Solid *solid, uint32_t part) {
    const char *name = materials_at(lp_solid_materials(solid), solid->field ? part / 2 : part);
    return name ? name : material_or_null(&solid->material);
}

const char *lp_collision_material(const CollisionWorld *collision, lope_solid handle,
                                  uint32_t part) {
    const Solid *solid = lp_store_find(&collision->store, handle);
    return solid ? material_of(solid, part) : NULL;
}

/* ---- At a point ---- */

typedef struct NearestPart {
    lope_solid solid;
    lope_point point;
    lope_vec normal;
    double least_facing;
    double distance;
    uint32_t part;
    const char *hosts_material;
} NearestPart;

/* `face` is the triangle's unit normal, by the right-hand rule. */
static double distance_to_triangle(lope_point point, const lope_point corners[3], lope_vec face) {
    double to_edges = INFINITY;
    bool is_over_face = true;
    for (int i = 0; i < 3; i++) {
        lope_vec edge = vec_sub(corners[(i + 1) % 3], corners[i]), way = vec_sub(point, corners[i]);
        double along = lp_clamp(vec_dot(way, edge) / vec_dot(edge, edge), 0, 1);
        to_edges = lp_min(to_edges, vec_distance(way, vec_scale(edge, along)));
        is_over_face &= vec_dot(vec_cross(edge, way), face) >= 0;
    }
    return is_over_face ? fabs(vec_dot(vec_sub(point, corners[0]), face)) : to_edges;
}

/* Infinite for a triangle that is edge-on to the touch. */
static double distance_to_part(const NearestPart *nearest, const lope_shape *shape) {
    if (shape->kind != LOPE_SHAPE_TRIANGLE) {
        Hull dot = {nearest->point, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 0, 0, 0};
        Contact contact = lp_contact(&dot, shape);
        return lp_max(hull_gap(&dot, &contact), 0) -
               FACING_BIAS * vec_dot(contact.normal, nearest->normal);
    }
    const lope_point *corners = shape->triangle;
    lope_vec across = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    double twice_area = vec_length(across);
    if (twice_area == 0) return INFINITY;
    lope_vec face = vec_scale(across, 1 / twice_area);
    double facing = fabs(vec_dot(face, nearest->normal));
    if (facing < nearest->least_facing) return INFINITY;
    return distance_to_triangle(nearest->point, corners, face) - FACING_BIAS * facing;
}

static void keep_nearest(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    NearestPart *nearest = gather->user;
    double distance =
        shape->solid.id == nearest->solid.id ? distance_to_part(nearest, shape) : INFINITY;
    if (isinf(distance) || distance > nearest->distance ||
        (distance == nearest->distance && shape->part >= nearest->part))
        return;
    nearest->distance = distance, nearest->part = shape->part;
    nearest->hosts_material = gather->material;
}

static const char *material_near(const CollisionWorld *collision, lope_solid handle,
                                 lope_point point, lope_vec normal, double reach,
                                 double least_facing) {
    const Solid *solid = lp_store_find(&collision->store, handle);
    NearestPart nearest = {handle, point, normal, least_facing, INFINITY, UINT32_MAX, NULL};
    lope_gather gather = gather_in(bounds_grow((lope_bounds){point, point}, reach), LOPE_ALL_LAYERS,
                                   keep_nearest, &nearest);
    gather.wants_materials = true;
    if (solid && lp_solid_materials(solid)->digest) lp_solid_gather(solid, &gather, 0);
    if (solid_is_hosts(handle) && collision->host) lp_collision_ask_host(collision, &gather);
    return solid ? material_of(solid, nearest.part) : nearest.hosts_material;
}

const char *lp_collision_material_at(const CollisionWorld *collision, lope_solid handle,
                                     lope_point point, lope_vec normal, double reach) {
    return material_near(collision, handle, point, normal, reach, EDGE_ON);
}

/* A ball may touch a triangle edge-on. */
const char *lp_collision_ray_material(const CollisionWorld *collision, lope_solid solid,
                                      lope_point point, lope_vec normal) {
    return material_near(collision, solid, point, normal, RAY_REACH, 0);
}

/* ---- Flush solids ---- */

static int class_of(lope_bounds bounds) {
    int exponent = 0;
    (void)frexp(vec_length(bounds_half(bounds)), &exponent);
    return exponent;
}

static int class_of_own(const Solid *solid) {
    if (!solid || solid_is_endless(solid)) return INT_MAX;
    if (!solid->movable) return class_of(solid->bounds);
    Solid copy = *solid; /* the class must not change as it turns */
    lp_solid_place(&copy, solid->home);
    return class_of(copy.bounds);
}

/* The size of a host's mesh is not known, so it counts as larger than any convex shape. */
int lp_collision_size_class(const CollisionWorld *collision, const lope_shape *shape) {
    if (!solid_is_hosts(shape->solid))
        return class_of_own(lp_store_find(&collision->store, shape->solid));
    if (shape->kind == LOPE_SHAPE_PLANE) return INT_MAX;
    return shape->kind == LOPE_SHAPE_TRIANGLE ? INT_MAX - 1 : class_of(lp_shape_bounds(shape));
}

typedef struct Flush {
    const char *material;
    int size;
} Flush;

static bool outranks(Flush one, Flush other) {
    return one.material && (!other.material || one.size < other.size ||
                            (one.size == other.size && strcmp(one.material, other.material) < 0));
}

typedef struct FlushSearch {
    const CollisionWorld *collision;
    Ray ray;
    lope_solid solid;
    Flush ground, best;
} FlushSearch;

static void keep_smallest(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    FlushSearch *search = gather->user;
    Flush flush = {gather->material
                       ? gather->material
                       : lp_collision_material(search->collision, shape->solid, shape->part),
                   0};
    Ray ray = search->ray;
    if (!flush.material) return;
    lp_shape_cast(shape, &ray);
    flush.size = lp_collision_size_class(search->collision, shape);
    if (shape->solid.id == search->solid.id) {
        if (flush.size < search->ground.size) search->ground.size = flush.size;
    } else if (ray.solid.id && outranks(flush, search->best)) {
        search->best = flush;
    }
}

const char *lp_collision_flush_material(const CollisionWorld *collision, uint32_t collides_with,
                                        lope_solid solid, const char *material, lope_point point,
                                        lope_vec up) {
    FlushSearch search = {
        collision,
        {.from = vec_add_scaled(point, up, FLUSH),
         .direction = vec_negate(up),
         .length = 2 * FLUSH},
        solid,
        .ground = {material, class_of_own(lp_store_find(&collision->store, solid))}};
    lope_gather gather = gather_in(ray_bounds(&search.ray), collides_with, keep_smallest, &search);
    gather.wants_materials = true;
    lp_collision_gather(collision, &gather);
    return outranks(search.best, search.ground) ? search.best.material : material;
}
