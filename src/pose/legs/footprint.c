/* Where a foot lands: on real ground that it can stand on, clear of walls and of edges. */
#include "collide/motion.h"
#include "pose/legs/leg_tick.h"

/* The share of the hips' height from which a foot looks for its ground. */
#define LOOKS_FROM 0.85

/* In foot sizes: ground under the toe or the heel may be this far out of the sole's plane. */
#define UNEVEN 0.3

/* Metres round a footprint in which its ground must still be, after the solids have changed. */
#define STILL_THERE 0.005

/* Places that are tried between the aim and the middle of the body. */
enum { FALLBACKS = 4 };

enum { COLUMN_SHAPES = 12 };

typedef struct FootSearch {
    const LegTick *tick;
    double hover;     /* metres over the expected ground from which rays look down */
    double tolerance; /* metres by which the real ground may differ from that */
    double size;
    lope_bounds column; /* rays within this box need only `shapes` */
    size_t count;
    lope_shape shapes[COLUMN_SHAPES];
} FootSearch;

static void keep_shape(lope_gather *gather, const lope_shape *shape, const lope_motion *motion) {
    (void)motion;
    FootSearch *search = gather->user;
    if (search->count < COLUMN_SHAPES) search->shapes[search->count] = *shape;
    search->count++;
}

/* The rays round one foot share one query of the broad phase. */
static void gather_column(FootSearch *search, lope_point place) {
    lope_vec up = search->tick->frame.up;
    lope_bounds column =
        bounds_between(vec_add_scaled(place, up, search->hover + search->tolerance),
                       vec_add_scaled(place, up, -search->tolerance));
    column = bounds_grow(column, 1.5 * search->size);
    lope_gather gather =
        gather_in(column, search->tick->controller->body.collides_with, keep_shape, search);
    lp_collision_gather(search->tick->collision, &gather);
    if (search->count <= COLUMN_SHAPES) search->column = column;
}

static Ray cast(const FootSearch *search, lope_point from, lope_vec direction, double length) {
    Ray ray = {.from = from, .direction = direction, .length = length};
    lope_bounds bounds = ray_bounds(&ray);
    if (!bounds_hold(&search->column, &bounds))
        return lp_collision_cast(search->tick->collision,
                                 search->tick->controller->body.collides_with, &ray),
               ray;
    for (size_t i = 0; i < search->count; i++) lp_shape_cast(&search->shapes[i], &ray);
    return ray;
}

/* Looks down on a place in the plane that the body moves in. */
static bool probe(const FootSearch *search, lope_point place, Footprint *print) {
    const LegTick *tick = search->tick;
    lope_vec up = tick->frame.up, down = vec_negate(up);
    Ray ray = cast(search, vec_add_scaled(place, up, search->hover), down,
                   search->hover + search->tolerance);
    if (!ray.solid.id || ray.length < search->hover - search->tolerance ||
        vec_dot(ray.normal, up) < lp_min(tick->controller->body.ground_cos, 0.6))
        return false;
    print->point = vec_add_scaled(ray.from, down, ray.length);
    print->normal = ray.normal;
    print->solid = ray.solid;
    return true;
}

/* Whether the ground goes on under a point of the sole. */
static bool bears(const FootSearch *search, const Footprint *print, lope_vec offset) {
    lope_vec up = search->tick->frame.up;
    lope_point point = vec_add(print->point, vec_onto_slope(offset, print->normal, up));
    Ray ray = cast(search, vec_add_scaled(point, up, search->hover), vec_negate(up),
                   search->hover + UNEVEN * search->size);
    return ray.solid.id && ray.length > search->hover - UNEVEN * search->size;
}

/* A foot whose toe or heel is over an edge, or under a riser, moves a foot's size the other way. */
static void keep_off_edges(const FootSearch *search, lope_point place, lope_vec way,
                           Footprint *print) {
    lope_vec toe = vec_scale(way, search->size), heel = vec_negate(toe);
    bool has_toe = bears(search, print, toe), has_heel = bears(search, print, heel);
    if (has_toe && has_heel) { /* a thin rail may stand between them */
        lope_vec up = search->tick->frame.up, along = vec_onto_slope(toe, print->normal, up);
        lope_point over = vec_add_scaled(print->point, up, UNEVEN * search->size);
        double half = vec_length(along);
        Ray ray = cast(search, vec_sub(over, along), vec_direction(along), 2 * half);
        if (ray.solid.id) *(ray.length > half ? &has_toe : &has_heel) = false;
    }
    if (has_toe != has_heel) probe(search, vec_add(place, has_toe ? toe : heel), print);
}

/* Brings a place back to what can be seen from over the middle of the body, so that no foot is put
 * in or behind a wall. True if it was in sight. */
static bool keep_in_sight(const FootSearch *search, lope_point *place) {
    const LegTick *tick = search->tick;
    lope_vec way = vec_sub(*place, tick->feet);
    double length = vec_length(way);
    if (length < VEC_TINY) return true;
    Ray ray = collision_raycast(tick->collision, tick->controller->body.collides_with,
                                vec_add_scaled(tick->feet, tick->frame.up, search->hover),
                                vec_direction(way), length + search->size);
    if (!ray.solid.id) return true;
    *place = vec_add_scaled(tick->feet, ray.direction, lp_max(0, ray.length - 2 * search->size));
    return false;
}

/* A body may be borne by a beam that is narrower than its stance, or by the edge of a cliff. So the
 * foot tries nearer and nearer to the spine, and then to the point that bears the body. */
static bool find_ground(const FootSearch *search, size_t leg, lope_point *place, Footprint *print) {
    const LegTick *tick = search->tick;
    const Ground *ground = &tick->controller->ground;
    lope_vec inward = vec_scale(tick->frame.right, -tick->legs->layout.legs[leg].sole.x);
    lope_point first = *place, spine = vec_add(first, inward);
    lope_point borne = real_solid(ground->solid).id ? ground->point : tick->feet;
    lope_vec back = vec_at_most(vec_sub(borne, spine), 2 * tick->legs->half_step);
    for (int i = -2; i <= FALLBACKS; i++) {
        *place = i <= 0 ? vec_lerp(spine, first, -i / 2.0)
                        : vec_add_scaled(spine, back, (double)i / FALLBACKS);
        if (probe(search, *place, print)) return true;
    }
    return *place = first, false;
}

Footprint lp_footprint_find(const LegTick *tick, size_t leg, lope_point aim, lope_vec forward,
                            bool is_final) {
    const Legs *legs = tick->legs;
    const Controller *controller = tick->controller;
    double height = legs->hip_height;
    FootSearch search; /* its shapes need no clearing */
    search.tick = tick, search.column = BOUNDS_EMPTY, search.count = 0;
    search.hover = LOOKS_FROM * lp_min(height, controller->size.height);
    search.tolerance = lp_min(controller->body.step_height + 0.25 * height, 0.8 * height);
    search.size = foot_size(legs, leg);
    lope_point place = aim;
    Footprint print = {
        .aim = aim, .is_final = is_final && keep_in_sight(&search, &place), .seen.rotation.w = 1};
    if (is_final) gather_column(&search, place);
    if (find_ground(&search, leg, &place, &print)) {
        if (is_final)
            keep_off_edges(&search, place, vec_is_zero(tick->way) ? forward : tick->way, &print);
    } else {
        print.point = place;
        print.normal = tick->slope;
        print.is_final = false;
    }
    const Solid *solid = lp_store_find(&tick->collision->store, print.solid);
    if (solid) print.seen = solid->pose;
    print.forward = vec_direction(vec_onto_slope(forward, print.normal, tick->frame.up));
    return print;
}

/* ---- Moving with the ground ---- */

Shift lp_shift_of(const lope_motion *motion, double dt) {
    if (!motion_moves(motion)) return (Shift){.turn.w = 1};
    return (Shift){true, vec_add_scaled(motion->center, motion->velocity, -dt), motion->center,
                   lp_quat_turned(QUAT_IDENTITY, vec_scale(motion->spin, dt))};
}

/* One of the world's own solids has a pose, which stays true whatever ticks the legs have missed. A
 * host gives only the motion of this tick. */
static Shift shift_under(const LegTick *tick, Footprint *print) {
    const Solid *solid = lp_store_find(&tick->collision->store, print->solid);
    if (solid) {
        lope_pose from = print->seen, to = solid->pose;
        bool turns = !quat_equal(from.rotation, to.rotation);
        print->seen = to;
        return (Shift){turns || !vec_equal(from.position, to.position), from.position, to.position,
                       turns ? lp_quat_times(to.rotation, quat_inverse(from.rotation))
                             : QUAT_IDENTITY};
    }
    if (!print->solid.id || print->solid.id == tick->controller->ground.solid.id)
        return tick->ground;
    lope_bounds near = bounds_between(print->point, print->point);
    lope_motion motion = lp_collision_motion(tick->collision, print->solid,
                                             bounds_grow(near, tick->legs->hip_height));
    return lp_shift_of(&motion, tick->dt);
}

bool lp_footprint_carry(const LegTick *tick, Footprint *print) {
    Shift shift = shift_under(tick, print);
    if (!shift.moves) return false;
    print->point = shift_point(&shift, print->point);
    print->aim = shift_point(&shift, print->aim);
    print->normal = vec_direction(shift_vec(&shift, print->normal));
    print->forward = vec_direction(shift_vec(&shift, print->forward));
    return true;
}

bool lp_footprint_has_ground(const LegTick *tick, const Footprint *print) {
    double above = LOOKS_FROM * lp_min(tick->legs->hip_height, tick->controller->size.height);
    lope_vec up = tick->frame.up;
    Ray ray = collision_raycast(tick->collision, tick->controller->body.collides_with,
                                vec_add_scaled(print->point, up, above), vec_negate(up),
                                above + STILL_THERE);
    return !print->solid.id || (ray.solid.id && ray.length >= above - STILL_THERE);
}
