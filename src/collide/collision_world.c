#include "collide/collision_world.h"

#include "base/def.h"
#include "collide/motion.h"
#include "collide/settling.h"

/* A raycast queries the host in pieces, since a long ray's box holds many shapes far from the ray.
 * The first piece is this many metres, and each is 1.5 times the last. */
#define FIRST_PIECE 4.0

/* A ball costs more for each shape, so its pieces stop growing: at this many metres, at its own
 * width, or at this share of a very long sweep. */
#define BALL_PIECE 8.0
#define LEAST_SHARE (1.0 / 4096)

/* Validates the host's shapes before the caller sees them. */
typedef struct Filter {
    lope_gather gather;
    lope_gather *asker;
    size_t bad;
} Filter;

static bool motion_is_sane(const lope_motion *motion) {
    return vec_is_sane(motion->center) && vec_is_sane(motion->velocity) &&
           vec_is_sane(motion->spin) && motion_inertia_is_sane(motion);
}

static void filter_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *given) {
    Filter *filter = gather->user;
    lope_gather *asker = filter->asker;
    lope_motion motion = {.size = sizeof motion};
    bool sane = shape && solid_is_hosts(shape->solid) && lp_shape_is_sane(shape) &&
                lp_def_take(&motion, given, "", NULL) && motion_is_sane(&motion);
    if (!sane) {
        filter->bad++;
    } else if (gather->layers & asker->collides_with &&
               (given ? asker->moving : asker->fixed && lp_shape_touches(shape, &asker->bounds))) {
        asker->material = asker->wants_materials && gather->material && gather->material[0]
                              ? gather->material
                              : NULL;
        asker->add(asker, shape, given ? &motion : NULL);
    }
}

size_t lp_collision_ask_host(const CollisionWorld *collision, lope_gather *gather) {
    Filter filter = {*gather, gather, 0};
    filter.gather.add = filter_shape, filter.gather.user = &filter;
    if (gather->collides_with) collision->host(collision->host_user, &filter.gather);
    gather->material = NULL;
    return filter.bad;
}

size_t lp_collision_gather(const CollisionWorld *collision, lope_gather *gather) {
    lp_store_gather(&collision->store, gather);
    return collision->host ? lp_collision_ask_host(collision, gather) : 0;
}

static void offer_if_settled(lope_gather *gather, const lope_shape *shape,
                             const lope_motion *motion) {
    lope_gather *asker = gather->user;
    asker->material = gather->material;
    if (!motion || (lp_shape_touches(shape, &gather->bounds) && lp_shape_is_settled(shape, motion)))
        asker->add(asker, shape, NULL);
}

size_t lp_collision_gather_settled(const CollisionWorld *collision, lope_gather *gather) {
    lp_store_gather_settled(&collision->store, gather);
    lope_gather all = gather_in(gather->bounds, gather->collides_with, offer_if_settled, gather);
    all.wants_materials = gather->wants_materials;
    return collision->host ? lp_collision_ask_host(collision, &all) : 0;
}

static void cast_at_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    lp_shape_cast(shape, gather->user);
}

/* An invalid hit is left out. The normal is turned to face the ray, since many engines give a
 * triangle's own from either side. */
static void ask_hosts_raycast(const CollisionWorld *collision, uint32_t collides_with, Ray *ray) {
    lope_ray asked = {sizeof asked, ray->from,
                      vec_add_scaled(ray->from, ray->direction, ray->length), collides_with};
    lope_hit hit = {0};
    if (ray->length > 0 && collision->host_raycast(collision->host_user, &asked, &hit) &&
        solid_is_hosts(hit.solid) && vec_is_sane(hit.normal) && !vec_is_zero(vec_unit(hit.normal)))
        lp_ray_take(ray, hit.solid, hit.distance,
                    vec_dot(hit.normal, ray->direction) > 0 ? vec_negate(hit.normal) : hit.normal);
}

static void gather_along(const CollisionWorld *collision, uint32_t collides_with, Ray *ray) {
    double start = 0, piece = FIRST_PIECE;
    double longest =
        ray->ball ? lp_max(lp_max(BALL_PIECE, 2 * ray->ball->radius), LEAST_SHARE * ray->length)
                  : INFINITY;
    while (start < ray->length || (ray->ball && piece == FIRST_PIECE)) {
        double end = lp_min(start + piece, ray->length);
        lope_bounds bounds = bounds_between(vec_add_scaled(ray->from, ray->direction, start),
                                            vec_add_scaled(ray->from, ray->direction, end));
        lope_gather gather = gather_in(bounds_grow(bounds, ray_radius(ray) + 1e-6), collides_with,
                                       cast_at_shape, ray);
        lp_collision_ask_host(collision, &gather);
        start = end;
        piece = lp_min(1.5 * piece, longest);
    }
}

void lp_collision_cast(const CollisionWorld *collision, uint32_t collides_with, Ray *ray) {
    lp_store_cast(&collision->store, collides_with, ray);
    if (!collision->host || !collides_with) return;
    (collision->host_raycast && !ray->ball ? ask_hosts_raycast : gather_along)(collision,
                                                                               collides_with, ray);
}

typedef struct MotionQuery {
    lope_solid solid;
    lope_motion *motion;
} MotionQuery;

static void note_motion(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    const MotionQuery *query = gather->user;
    if (shape->solid.id == query->solid.id) *query->motion = *motion;
}

lope_motion lp_collision_motion(const CollisionWorld *collision, lope_solid solid,
                                lope_bounds near) {
    const Solid *own = lp_store_find(&collision->store, solid);
    if (own) return own->motion;
    lope_motion motion = {0};
    MotionQuery query = {solid, &motion};
    lope_gather gather = gather_in(near, LOPE_ALL_LAYERS, note_motion, &query);
    gather.fixed = false;
    if (collision->host) lp_collision_ask_host(collision, &gather);
    return motion;
}
