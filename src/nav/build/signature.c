#include "nav/build/signature.h"

#include "base/bytes.h"
#include "collide/motion.h"

/* Radii. A scout may stand this far beside the line of a link, or beyond a long body's end. */
#define LEEWAY 0.5

/* The cost model: a gather costs GATHER_STEPS budget steps, plus one for every SHAPES_A_STEP
 * shapes. */
enum { GATHER_STEPS = 2, SHAPES_A_STEP = 4 };

static double reach_along_floor(const Surface *surface) {
    const Size *size = &surface->profile.size;
    return (1 + LEEWAY) * size->radius +
           lp_max(size->length / 2, LONGEST_LINK * surface->facts.spacing);
}

double lp_surface_reach(const Surface *surface) {
    return lp_max(reach_along_floor(surface),
                  surface->profile.size.height + surface->profile.step_height);
}

/* Adding zero turns -0 into 0. */
static uint64_t digest_point(uint64_t digest, lope_vec v) {
    return digest_vec(digest, vec_add(v, VEC_ZERO));
}

uint64_t lp_shape_digest(const lope_shape *shape) {
    uint64_t digest = shape->kind;
    if (shape->kind == LOPE_SHAPE_TRIANGLE) {
        for (int i = 0; i < 3; i++) digest = digest_point(digest, shape->triangle[i]);
        return digest;
    }
    if (shape->kind == LOPE_SHAPE_PLANE)
        return digest_point(digest_point(digest, shape->plane.point), shape->plane.normal);
    if (shape->kind == LOPE_SHAPE_CAPSULE) {
        digest = digest_point(digest_point(digest, shape->capsule.from), shape->capsule.to);
        return digest_double(digest, shape->capsule.radius);
    }
    const lope_shape_box *box = &shape->box;
    digest = digest_point(digest_point(digest, box->center), box->half_size);
    digest = digest_point(digest, (lope_vec){box->rotation.x, box->rotation.y, box->rotation.z});
    return digest_point(digest, (lope_vec){box->rotation.w, box->radius, 0});
}

typedef struct Tally {
    uint64_t sum;
    size_t shapes;
} Tally;

static void add_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    Tally *tally = gather->user;
    if (motion && (motion_moves(motion) || !lp_shape_touches(shape, &gather->bounds))) return;
    tally->sum += lp_shape_digest(shape);
    tally->shapes++;
}

uint32_t lp_node_signature(const Surface *surface, const CollisionWorld *collision,
                           const Node *node, size_t *steps) {
    double along = reach_along_floor(surface), most = lp_surface_reach(surface);
    lope_vec half = vec_add_scaled((lope_vec){along, along, along}, vec_abs(node_up(node)), most);
    half = vec_min(half, (lope_vec){most, most, most});
    Tally tally = {0};
    lp_collision_gather(collision,
                        &(lope_gather){sizeof(lope_gather), bounds_around(node->feet, half), true,
                                       true, add_shape, &tally});
    *steps += GATHER_STEPS + tally.shapes / SHAPES_A_STEP;
    return (uint32_t)(digest_whole(0, tally.sum) >> 32) | 1;
}

void lp_surface_sign(Surface *surface, const CollisionWorld *collision) {
    for (NodeId id = 1; id < surface->nodes.count; id++) {
        Node *node = node_at(surface, id);
        if (node->tile) node->signature = lp_node_signature(surface, collision, node, &(size_t){0});
    }
}
