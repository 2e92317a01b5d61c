/* Solids that move: riding them, being pushed by them, and finding impacts with those that have a
 * mass. Solids move first in a tick, so a body meets each as if it had come from where the solid
 * was. */
#include "walk/impact.h"
#include "walk/walker.h"

static void reverse(Touch *first, Touch *end) {
    for (; end - first > 1; first++) {
        Touch moved = *first;
        *first = *--end;
        *end = moved;
    }
}

/* Swaps two adjacent ranges of the list, and keeps the order within each. */
static void swap_ranges(Touch *first, Touch *middle, Touch *end) {
    reverse(first, middle);
    reverse(middle, end);
    reverse(first, end);
}

/* Touches are in order of id, so those of one solid are adjacent. */
static Touch *end_of_solid(const Walker *walker, Touch *first) {
    Touch *end = first;
    while (end < walker->end && end->candidate.shape->solid.id == first->candidate.shape->solid.id)
        end++;
    return end;
}

/* Moves as if the shapes from `first` to `end` were not there. */
static double move_without(Walker *walker, Touch *first, Touch *end, lope_vec step, double turn) {
    Touch *last = walker->end;
    swap_ranges(first, end, last);
    walker->end -= end - first;
    lp_walker_slide(walker, SLIDE_FREE, step);
    turn = lp_walk_turn(walker, turn);
    swap_ranges(first, walker->end, last);
    walker->end = last;
    walker->hit_count = 0;
    lp_walker_place(walker, &walker->stance);
    return turn;
}

static Touch *first_of_solid(const Walker *walker, lope_solid solid) {
    Touch *first = walker->touches;
    while (first < walker->end && first->candidate.shape->solid.id != solid.id) first++;
    return first;
}

double lp_walk_ride(Walker *walker, lope_solid solid, lope_vec step, double turn) {
    Touch *first = first_of_solid(walker, solid);
    return move_without(walker, first, end_of_solid(walker, first), step, turn);
}

static void measure_again(const Walker *walker, Touch *first, const Touch *end) {
    for (Touch *touch = first; touch < end; touch++) {
        touch->measured = 0;
        walker_measure(walker, touch);
    }
}

/* A copy of the walker, moved by `shift`, that sees only some of its shapes. Those shapes must be
 * measured again afterwards. */
static Walker alone_with(const Walker *walker, Touch *first, Touch *end, lope_vec shift) {
    Walker alone = *walker;
    alone.touches = first;
    alone.end = end;
    alone.stance.feet = vec_add(alone.stance.feet, shift);
    lp_walker_place(&alone, &alone.stance);
    return alone;
}

/* Seen from the solid, the body starts where the solid's move would have taken it, and slides back
 * to where it is. The distance by which the slide falls short is the push. */
static lope_vec push_from(const Walker *walker, Touch *first, Touch *end, double dt) {
    lope_vec shift = motion_step(first->candidate.motion, walker->hull.center, dt);
    Walker alone = alone_with(walker, first, end, shift);
    lp_walker_slide(&alone, SLIDE_FREE, vec_negate(shift));
    measure_again(walker, first, end);
    return vec_sub(alone.stance.feet, walker->stance.feet);
}

lope_vec lp_walk_give_way(Walker *walker, double dt) {
    lope_point start = walker->stance.feet;
    for (Touch *first = walker->touches, *end; first < walker->end; first = end) {
        end = end_of_solid(walker, first);
        if (!touch_moves(first) || motion_has_mass(first->candidate.motion) ||
            first->candidate.shape->solid.id == walker->ground.solid.id)
            continue;
        lope_vec push = push_from(walker, first, end, dt);
        if (vec_length(push) > NOISE) move_without(walker, first, end, push, 0);
    }
    return vec_sub(walker->stance.feet, start);
}

double lp_walk_fastest_solid(const Walker *walker, double dt) {
    double most = 0;
    for (const Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (!touch_moves(touch) || touch->candidate.shape->solid.id == walker->ground.solid.id)
            continue;
        most =
            lp_max(most, vec_length(motion_step(touch->candidate.motion, walker->hull.center, dt)));
    }
    return most;
}

void lp_walk_find_moved_ground(Walker *walker, double depth, double dt) {
    for (Touch *first = walker->touches, *end; first < walker->end; first = end) {
        end = end_of_solid(walker, first);
        if (!touch_moves(first) || first->candidate.shape->solid.id > LOPE_MAX_HOST_ID) continue;
        lope_vec shift = motion_step(first->candidate.motion, walker->stance.feet, dt);
        Walker alone = alone_with(walker, first, end, shift);
        lp_walk_find_ground(&alone, depth);
        measure_again(walker, first, end);
        if (!alone.ground.solid.id) continue;
        walker->ground = alone.ground;
        walker->ground.point = vec_sub(alone.ground.point, shift);
        return;
    }
}

/* ---- Solids that have a mass ---- */

const lope_motion *lp_walk_mass_of(const Walker *walker, lope_solid solid) {
    const Touch *touch = first_of_solid(walker, solid);
    return touch < walker->end && motion_has_mass(touch->candidate.motion) ? touch->candidate.motion
                                                                           : NULL;
}

const lope_motion *lp_walk_next_with_mass(const Walker *walker, lope_solid *solid) {
    for (const Touch *touch = walker->touches; touch < walker->end; touch++) {
        const Candidate *candidate = &touch->candidate;
        if (!motion_has_mass(candidate->motion) || candidate->shape->solid.id <= solid->id)
            continue;
        *solid = candidate->shape->solid;
        return candidate->motion;
    }
    return NULL;
}

/* The solid's step is taken at its own nearest point. At the body's middle, a pebble's spin would
 * count for tens of metres a second. */
bool lp_walk_find_impact(Walker *walker, lope_solid solid, double dt, Impact *impact) {
    Touch *first = first_of_solid(walker, solid), *end = end_of_solid(walker, first);
    const Touch *nearest = first;
    for (Touch *touch = first; touch < end; touch++) {
        walker_measure(walker, touch);
        if (touch->gap < nearest->gap) nearest = touch;
    }
    *impact = (Impact){nearest->contact.point, nearest->contact.normal, -nearest->gap};
    lope_vec step = motion_step(first->candidate.motion, impact->point, -dt);
    double left = vec_length(step);
    Walker alone = alone_with(walker, first, end, vec_negate(step));
    const Touch *hit = left > NOISE ? lp_walker_cast(&alone, vec_unit(step), &left) : NULL;
    if (hit)
        *impact = (Impact){hit->contact.point, hit->contact.normal,
                           -hull_gap(&walker->hull, &hit->contact)};
    measure_again(walker, first, end);
    return impact->depth > NOISE;
}

lope_vec lp_walk_yield(Walker *walker, lope_solid solid, lope_vec step) {
    lope_point start = walker->stance.feet;
    if (vec_length(step) > NOISE) lp_walk_ride(walker, solid, step, 0);
    return vec_sub(walker->stance.feet, start);
}

bool lp_walk_is_inside(const Walker *walker, lope_solid solid) {
    Touch *first = first_of_solid(walker, solid), *end = end_of_solid(walker, first);
    for (Touch *touch = first; touch < end; touch++) {
        if (walker_within(walker, touch, -INSIDE)) return true;
    }
    return false;
}

void lp_walk_ignore(Walker *walker, lope_solid solid) {
    Touch *first = first_of_solid(walker, solid), *end = end_of_solid(walker, first);
    swap_ranges(first, end, walker->end);
    walker->end -= end - first;
}

static void shift_shape(lope_shape *shape, lope_vec by) {
    switch (shape->kind) {
    case LOPE_SHAPE_TRIANGLE:
        for (int i = 0; i < 3; i++) shape->triangle[i] = vec_add(shape->triangle[i], by);
        break;
    case LOPE_SHAPE_BOX: shape->box.center = vec_add(shape->box.center, by); break;
    case LOPE_SHAPE_CAPSULE:
        shape->capsule.from = vec_add(shape->capsule.from, by);
        shape->capsule.to = vec_add(shape->capsule.to, by);
        break;
    case LOPE_SHAPE_PLANE: shape->plane.point = vec_add(shape->plane.point, by); break;
    case LOPE_SHAPE_HULL: shape->hull.position = vec_add(shape->hull.position, by); break;
    }
}

void lp_walk_correct_solid(Walker *walker, Nearby *nearby, lope_solid solid, lope_vec shift,
                           const lope_motion *motion) {
    for (size_t i = 0; i < nearby->moving.count; i++) {
        MovingShape *copy = &nearby->moving.items[i];
        if (copy->shape.solid.id != solid.id) continue;
        if (motion) copy->motion = *motion;
        copy->motion.center = vec_add(copy->motion.center, shift);
        shift_shape(&copy->shape, shift);
    }
    Touch *first = first_of_solid(walker, solid);
    measure_again(walker, first, end_of_solid(walker, first));
}
