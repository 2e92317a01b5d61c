/* A walker's shape and its surroundings, and straight moves among them. */
#include "walk/walker.h"

#include "base/trig.h"
#include "collide/motion.h"

/* Rise for each metre along the floor that is always allowed for, since stairs may be steeper than
 * max_slope, and the most that ever is. */
#define LEAST_CLIMB 2.0
#define MOST_CLIMB 6.0

/* Lets a slope of exactly max_slope count as ground. */
#define SLOPE_SLACK 1e-5

/* The cosine between a move and a normal below which the move only grazes. */
#define GLANCING 0.1

/* Cosine. Hits with normals closer than this are one. */
#define SAME_HIT 0.9999

enum { CAST_STEPS = 12 }; /* for each shape */

Body lp_body(const Settings *settings, Size size) {
    SinCos slope = lp_sincos_degrees(settings->max_slope);
    double radius = size.radius + SKIN;
    return (Body){.radius = radius,
                  .half_height = lp_max(0, size.height / 2 - radius),
                  .half_length = lp_max(0, size.length / 2 - size.radius),
                  .step_height = settings->step_height,
                  .ground_cos = slope.cos - SLOPE_SLACK,
                  .ground_sin = slope.sin,
                  .climb = lp_min(slope.sin / slope.cos, MOST_CLIMB),
                  .collides_with = settings_mask(settings)};
}

/* The skin lies inside the height, so that the feet are on the floor and not above it. */
Hull lp_body_hull(const Body *body, const Stance *stance) {
    const lope_frame *frame = &stance->frame;
    Hull hull = {.right = frame->right,
                 .up = frame->up,
                 .forward = frame->forward,
                 .half_height = body->half_height,
                 .half_length = body->half_length,
                 .radius = body->radius};
    if (stance->pitch != 0) {
        double level = sqrt(1 - stance->pitch * stance->pitch);
        hull.forward = vec_add_scaled(vec_scale(frame->forward, level), frame->up, stance->pitch);
        hull.up = vec_add_scaled(vec_scale(frame->up, level), frame->forward, -stance->pitch);
    }
    hull.center = vec_add_scaled(vec_add_scaled(stance->feet, frame->up, body->radius), hull.up,
                                 body->half_height);
    return hull;
}

/* A hull round everywhere that the body can get to in this tick. */
static Hull reach_of(Walker *walker, const Travel *travel) {
    const Body *body = walker->body;
    const lope_frame *frame = &walker->stance.frame;
    double length = vec_length(travel->step), margin = length + travel->spare + SKIN;
    if (body->half_length > 0) { /* a swing may push the body as far again */
        double swing = body->half_length * lp_min(fabs(travel->turn) * LP_RADIANS, 2);
        length += swing;
        margin += 2 * swing + lp_walker_tip_reach(body, length, travel->dt);
    }
    walker->most_rise = body->step_height + length * lp_max(body->climb, LEAST_CLIMB);
    /* After the first of several steps, the body may be that far up or down already. */
    double rise = walker->most_rise + (length > STRIDE_STEP * body->radius ? body->step_height : 0);
    if (travel->rise > 0) rise = travel->rise;
    return (Hull){.center = walker->hull.center,
                  .right = frame->right,
                  .up = frame->up,
                  .forward = frame->forward,
                  .half_height = hull_extent(&walker->hull, frame->up) + rise,
                  .half_length =
                      body->half_length > 0 ? hull_extent(&walker->hull, frame->forward) : 0,
                  .radius = body->radius + margin};
}

/* A source or a cache may or may not offer a shape that only comes near the box. Leaving out all
 * such shapes is what makes the result the same for every one. */
static bool is_in_reach(const Touch *touch, const Hull *reach, const lope_bounds *bounds,
                        double dt) {
    double moved = motion_moves(touch->candidate.motion)
                       ? vec_length(motion_step(touch->candidate.motion, reach->center, dt))
                       : 0;
    if (hull_gap(reach, &touch->contact) > moved) return false;
    lope_bounds swept = bounds_grow(*bounds, moved);
    return lp_shape_touches(touch->candidate.shape, &swept);
}

/* Many shapes are well clear of the body, which a cheap plane can show. */
static void first_measure(const Walker *walker, Touch *touch) {
    touch->measured = 0;
    touch->active = false;
    touch->footing = FOOTING_UNKNOWN;
    touch->exposure = EXPOSURE_UNKNOWN;
    touch->contact = lp_contact_bound(&walker->hull, touch->candidate.shape);
    touch->gap = hull_gap(&walker->hull, &touch->contact);
    if (touch->gap < SKIN || touch->candidate.motion) walker_measure(walker, touch);
}

/* Rays look half a radius past a step, and a step's height down from there. */
static inline lope_bounds sight_from(const Walker *walker, lope_bounds bounds) {
    lope_bounds sight = bounds_grow(bounds, walker->body->radius / 2);
    lope_vec below = vec_scale(walker_up(walker), -walker->body->step_height);
    return bounds_join(sight, (lope_bounds){vec_add(sight.min, below), vec_add(sight.max, below)});
}

static inline void forget_tick(Walker *walker, WalkMemory *memory) {
    walker->revision = 1;
    walker->began_inside = false;
    walker->hit_count = 0;
    walker->start = walker->stance.feet;
    walker->limits = &memory->limits;
    walker->nearby = &memory->nearby;
}

static inline bool take_touches(Walker *walker, WalkMemory *memory, const lope_allocator *allocator,
                                const Hull *reach, const lope_bounds *bounds, double dt) {
    forget_tick(walker, memory);
    lp_nearby_sort(&memory->nearby);
    size_t count = memory->nearby.candidates.count;
    if (!lp_reserve(allocator, &memory->touches, count + MOST_WALLS)) return false;
    walker->touches = walker->end = memory->touches.items;
    for (size_t i = 0; i < count; i++) {
        Touch *touch = walker->end;
        touch->candidate = memory->nearby.candidates.items[i];
        first_measure(walker, touch);
        bool surely = touch->measured && touch->gap <= reach->radius - walker->hull.radius;
        if (!surely && !is_in_reach(touch, reach, bounds, dt)) continue;
        walker->began_inside |= touch->gap < -INSIDE;
        walker->end++;
    }
    return true;
}

bool lp_walk_begin(Walker *walker, WalkMemory *memory, const CollisionWorld *collision,
                   ShapeCache *cache, Travel travel) {
    walker->hull = lp_body_hull(walker->body, &walker->stance);
    Hull reach = reach_of(walker, &travel);
    lope_bounds bounds = lp_hull_bounds(&reach), sight = sight_from(walker, bounds);
    return lp_nearby_find(&memory->nearby, collision, walker->body->collides_with, cache, &sight,
                          &bounds, travel.step) &&
           take_touches(walker, memory, collision->store.allocator, &reach, &bounds, travel.dt);
}

lope_bounds lp_walk_sight(Walker *walker, Travel travel) {
    walker->hull = lp_body_hull(walker->body, &walker->stance);
    Hull reach = reach_of(walker, &travel);
    return sight_from(walker, lp_hull_bounds(&reach));
}

/* How far one box is from another along each axis; zero where they overlap. */
static inline lope_vec way_between(const lope_bounds *from, const lope_bounds *to) {
    return vec_add(vec_max(vec_sub(to->min, from->max), VEC_ZERO),
                   vec_min(vec_sub(to->max, from->min), VEC_ZERO));
}

/* A shape whose box is clear of the body takes a plane from that box. Returns false for one that
 * is out of reach. `core` and `reach_core` are the boxes of the two hulls' cores. */
static bool measure_given(const Walker *walker, Touch *touch, const Hull *reach,
                          const lope_bounds *core, const lope_bounds *reach_core) {
    const BoundedShape *given = bounded_shape_of(touch->candidate.shape);
    lope_vec way = way_between(&given->bounds, reach_core);
    if (vec_dot(way, way) > reach->radius * reach->radius) return false;
    way = way_between(&given->bounds, core);
    double distance = vec_length(way);
    touch->measured = 0;
    touch->active = false;
    touch->footing = FOOTING_UNKNOWN;
    touch->exposure = EXPOSURE_UNKNOWN;
    touch->gap = distance - walker->hull.radius;
    if (touch->gap < SKIN) {
        walker_measure(walker, touch);
        return hull_gap(reach, &touch->contact) <= 0;
    }
    lope_point corner = vec_min(vec_max(walker->hull.center, given->bounds.min), given->bounds.max);
    touch->contact = (Contact){corner, vec_scale(way, 1 / distance), false};
    return true;
}

static lope_bounds core_bounds(Hull hull) {
    hull.radius = 0;
    return lp_hull_bounds(&hull);
}

bool lp_walk_begin_among_given(Walker *walker, WalkMemory *memory, const lope_allocator *allocator,
                               Travel travel) {
    Hull reach = reach_of(walker, &travel);
    lope_bounds bounds = lp_hull_bounds(&reach), sight = sight_from(walker, bounds);
    lope_bounds core = core_bounds(walker->hull), reach_core = core_bounds(reach);
    Nearby *nearby = &memory->nearby;
    if (!lp_nearby_find_given(nearby, allocator, &sight, &bounds) ||
        !lp_reserve(allocator, &memory->touches, nearby->candidates.count + MOST_WALLS))
        return false;
    forget_tick(walker, memory);
    walker->touches = walker->end = memory->touches.items;
    for (size_t i = 0; i < nearby->candidates.count; i++) {
        walker->end->candidate = nearby->candidates.items[i];
        if (!measure_given(walker, walker->end, &reach, &core, &reach_core)) continue;
        walker->began_inside |= walker->end->gap < -INSIDE;
        walker->end++;
    }
    return true;
}

void lp_walk_memory_take_counts(WalkMemory *memory, WalkMemory *other) {
    memory->limits += other->limits;
    memory->nearby.gathers += other->nearby.gathers;
    memory->nearby.bad_shapes += other->nearby.bad_shapes;
    other->limits = other->nearby.gathers = other->nearby.bad_shapes = 0;
}

/* An emptied array grows to exactly that size. With doubling, the two would outgrow each other for
 * ever. */
#define MATCH(array)                                                                               \
    if (memory->array.capacity < other->array.capacity)                                            \
    lp_free_array(allocator, &memory->array),                                                      \
        (void)lp_reserve(allocator, &memory->array, other->array.capacity)

void lp_walk_memory_match(WalkMemory *memory, const WalkMemory *other,
                          const lope_allocator *allocator) {
    MATCH(touches);
    MATCH(nearby.candidates);
    MATCH(nearby.own);
    MATCH(nearby.moving);
    MATCH(nearby.given);
}

void lp_walk_memory_free(WalkMemory *memory, const lope_allocator *allocator) {
    lp_nearby_free(&memory->nearby, allocator);
    lp_free_array(allocator, &memory->touches);
}

void lp_walker_shift(Walker *walker, lope_vec by) {
    if (vec_is_zero(by)) return;
    walker->stance.feet = vec_add(walker->stance.feet, by);
    walker->hull.center = vec_add(walker->hull.center, by);
    walker->revision++;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        touch->gap += vec_dot(by, touch->contact.normal);
    }
}

void lp_walker_place(Walker *walker, const Stance *stance) {
    walker->stance = *stance;
    walker->hull = lp_body_hull(walker->body, stance);
    walker->revision++;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        touch->gap = hull_gap(&walker->hull, &touch->contact);
        /* A plane keeps the body from its shape only while the body is in front of it. */
        if (touch->gap < -GRAZE) walker_measure(walker, touch);
    }
}

void lp_walk_go_back(Walker *walker, const Stance *stance, const Ground *ground) {
    lp_walker_place(walker, stance);
    walker->ground = *ground;
    walker->hit_count = 0;
}

void lp_walk_add_wall(Walker *walker, lope_shape *shape, lope_vec normal, double gap) {
    const Hull *hull = &walker->hull;
    double distance = hull_extent(hull, normal) + hull->radius + gap;
    shape->kind = LOPE_SHAPE_PLANE;
    shape->plane = (lope_shape_plane){vec_add_scaled(hull->center, normal, -distance), normal};
    *walker->end = (Touch){.candidate.shape = shape};
    walker_measure(walker, walker->end++);
}

lope_vec lp_walk_leave_walls(Walker *walker, double most) {
    bool behind = false;
    for (const Touch *touch = walker->touches; touch < walker->end; touch++)
        behind |= !touch_is_solid(touch) && touch->gap < -GRAZE;
    lope_vec out;
    if (!behind || !lp_walker_solve(walker, SLIDE_OUT, VEC_ZERO, &out)) return VEC_ZERO;
    out = vec_at_most(out, most);
    lp_walker_shift(walker, out);
    return out;
}

void lp_walker_note_hit(Walker *walker, const Touch *touch) {
    for (size_t i = 0; i < walker->hit_count; i++) {
        if (vec_dot(walker->hits[i].normal, touch->contact.normal) > SAME_HIT) return;
    }
    if (walker->hit_count == MOST_HITS) return;
    const lope_motion *motion = touch->candidate.motion;
    lope_vec velocity = motion ? motion_velocity(motion, touch->contact.point) : VEC_ZERO;
    walker->hits[walker->hit_count++] = (Hit){real_solid(touch->candidate.shape->solid),
                                              touch->contact.point,
                                              touch->contact.normal,
                                              vec_sub(velocity, walker->carried),
                                              touch_is_dynamic(touch),
                                              touch->candidate.shape->part,
                                              {0}};
}

/* How far the body can go along a direction before it meets the touch's plane. */
static double room_along(const Touch *touch, lope_vec direction) {
    double closing = -vec_dot(direction, touch->contact.normal);
    if (closing <= PARALLEL) return INFINITY;
    double gap = closing < GLANCING && !touch->contact.on_face ? touch->gap + GRAZE : touch->gap;
    return gap <= TOUCHING ? 0 : gap / closing;
}

/* The touch whose plane is met first, if that is within `room`, which is then cut to it. */
static Touch *first_along(const Walker *walker, lope_vec direction, double *room) {
    Touch *first = NULL;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (touch->gap > *room + TOUCHING || walker_has_hidden(walker, touch)) continue;
        double own = room_along(touch, direction);
        if (own < *room) *room = own, first = touch;
    }
    return first;
}

/* Conservative advancement: go to the nearest plane, measure that shape there, and go again. */
Touch *lp_walker_cast(Walker *walker, lope_vec direction, double *distance) {
    size_t steps = CAST_STEPS * (size_t)(1 + walker->end - walker->touches);
    for (size_t step = 0; step < steps; step++) {
        double room = *distance;
        Touch *first = first_along(walker, direction, &room);
        lp_walker_shift(walker, vec_scale(direction, room));
        *distance -= room;
        if (!first) return NULL;
        walker_measure(walker, first);
        if (!walker_is_hidden(walker, first) && room_along(first, direction) == 0) return first;
    }
    ++*walker->limits;
    return NULL;
}
