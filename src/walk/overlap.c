/* Shapes that are in the body's place: those that it was put inside, and those that move. Solids
 * move first in a tick, so a body meets each as if it had come from where the solid was. */
#include "collide/motion.h"
#include "walk/walker.h"

/* Metres. A body that a moving solid is deeper inside than this is being crushed. */
#define CRUSHED 0.02

static bool touch_moves(const Touch *touch) {
    return motion_moves(touch->candidate.motion);
}

typedef enum Which { STILL = 1, MOVING = 2 } Which;

/* The walls that stand for other movers have no id, and nor may `also`. */
static Touch *deepest(const Walker *walker, unsigned which, lope_solid also) {
    Touch *worst = NULL;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        bool counts = which & (touch_moves(touch) ? MOVING : STILL) ||
                      (also.id && touch->candidate.shape->solid.id == also.id);
        if (counts && walker_within(walker, touch, worst ? worst->gap : -INSIDE)) worst = touch;
    }
    return worst;
}

/* It goes no way that is against `not_against`, which may be zero. */
static Overlap ease_out(Walker *walker, double distance, lope_vec not_against) {
    lope_vec out;
    bool found = lp_walker_solve(walker, SLIDE_FIT, VEC_ZERO, &out) ||
                 lp_walker_solve(walker, SLIDE_OUT, VEC_ZERO, &out);
    if (!found || vec_dot(out, not_against) < -INSIDE) return OVERLAP_STUCK;
    lp_walker_shift(walker, vec_at_most(out, distance));
    return vec_length(out) > distance ? OVERLAP_EASING : OVERLAP_NONE;
}

Overlap lp_walk_recover(Walker *walker, double distance) {
    return walker->began_inside && deepest(walker, STILL, (lope_solid){0})
               ? ease_out(walker, distance, VEC_ZERO)
               : OVERLAP_NONE;
}

double lp_walk_overlap(Walker *walker) {
    const Touch *worst = deepest(walker, STILL | MOVING, (lope_solid){0});
    return worst ? -worst->gap : 0;
}

bool lp_walk_fit(Walker *walker, double distance) {
    lope_vec out;
    if (!lp_walker_solve(walker, SLIDE_FIT, VEC_ZERO, &out)) return false;
    if (vec_length(vec_flatten(out, walker_up(walker))) > distance + INSIDE ||
        vec_length(out) > distance + walker->body->radius)
        return false;
    lp_walker_shift(walker, out);
    return true;
}

bool lp_walk_push_out(Walker *walker, double distance) {
    lope_vec out;
    if (!lp_walker_solve(walker, SLIDE_OUT, VEC_ZERO, &out) || vec_length(out) > distance)
        return false;
    lp_walker_shift(walker, out);
    return true;
}

/* Once a solid is past the body's middle, the short way out is through it. That way is barred. */
Pin lp_walk_slip_out(Walker *walker, double distance, Pin pin) {
    const Touch *worst = deepest(walker, MOVING, pin.solid);
    if (!worst) return (Pin){0};
    ease_out(walker, distance, pin.normal);
    worst = deepest(walker, MOVING, pin.solid);
    if (!worst || (!pin.solid.id && worst->gap >= -CRUSHED)) return (Pin){0};
    if (pin.solid.id) return pin;
    lope_vec way = vec_unit(motion_velocity(worst->candidate.motion, worst->contact.point));
    return (Pin){worst->candidate.shape->solid,
                 vec_dot(way, worst->contact.normal) > 0 ? worst->contact.normal : way};
}

static void reverse(Touch *first, Touch *end) {
    for (; end - first > 1; first++) {
        Touch moved = *first;
        *first = *--end;
        *end = moved;
    }
}

/* Swaps two neighbouring stretches of the list, and keeps the order within each. */
static void swap_stretches(Touch *first, Touch *middle, Touch *end) {
    reverse(first, middle);
    reverse(middle, end);
    reverse(first, end);
}

/* Touches are in order of id, so a solid's lie together. */
static Touch *end_of_solid(const Walker *walker, Touch *first) {
    Touch *end = first;
    while (end < walker->end && end->candidate.shape->solid.id == first->candidate.shape->solid.id)
        end++;
    return end;
}

/* Moves as if the shapes from `first` to `end` were not there. */
static double move_without(Walker *walker, Touch *first, Touch *end, lope_vec step, double turn) {
    Touch *last = walker->end;
    swap_stretches(first, end, last);
    walker->end -= end - first;
    lp_walker_slide(walker, SLIDE_FREE, step);
    turn = lp_walk_turn(walker, turn);
    swap_stretches(first, walker->end, last);
    walker->end = last;
    walker->block_count = 0;
    lp_walker_place(walker, &walker->stance);
    return turn;
}

double lp_walk_ride(Walker *walker, lope_solid solid, lope_vec step, double turn) {
    Touch *first = walker->touches;
    while (first < walker->end && first->candidate.shape->solid.id != solid.id) first++;
    return move_without(walker, first, end_of_solid(walker, first), step, turn);
}

/* Seen from the solid, the body starts where the solid's move would have taken it, and slides back
 * to where it is. What it falls short by is the push. */
static lope_vec push_from(const Walker *walker, Touch *first, Touch *end, double dt) {
    lope_vec shift = motion_step(first->candidate.motion, walker->hull.center, dt);
    Walker alone = *walker;
    alone.touches = first;
    alone.end = end;
    alone.stance.feet = vec_add(alone.stance.feet, shift);
    lp_walker_place(&alone, &alone.stance);
    lp_walker_slide(&alone, SLIDE_FREE, vec_negate(shift));
    for (Touch *touch = first; touch < end; touch++) {
        touch->measured = 0;
        walker_measure(walker, touch);
    }
    return vec_sub(alone.stance.feet, walker->stance.feet);
}

lope_vec lp_walk_give_way(Walker *walker, double dt) {
    lope_point start = walker->stance.feet;
    for (Touch *first = walker->touches, *end; first < walker->end; first = end) {
        end = end_of_solid(walker, first);
        if (!touch_moves(first) || first->candidate.shape->solid.id == walker->ground.solid.id)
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
