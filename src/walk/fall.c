/* Going down: onto the ground under a walking body, and through the air. */

#include "walk/walker.h"

enum { DROP_STEPS = 8, MOST_FACES = 8 };

/* The share of a slide that may go on the way that the body was going. Down a wall that only just
 * leans, it is less. */
#define ONWARD 0.02

/* Where a wall and the floor are both touched, either may be the one that was hit. */
static Touch *best_footing(const Walker *walker, Touch *hit) {
    if (walker_can_stand(walker, hit)) return hit;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        if (walker_meets(walker, touch, GRAZE) && walker_can_stand(walker, touch)) return touch;
    }
    return NULL;
}

/* The steepest way down along the touched shapes. The vector's length is the sine of its slope. */
static lope_vec way_down(Walker *walker) {
    Plane planes[MOST_FACES];
    size_t count = lp_walker_constraint(walker, planes);
    for (Touch *touch = walker->touches; touch < walker->end && count < MOST_FACES; touch++) {
        if (walker_meets(walker, touch, GRAZE)) planes[count++] = (Plane){touch->contact.normal, 0};
    }
    lope_vec way = VEC_ZERO;
    lp_planes_nearest(planes, count, vec_negate(walker_up(walker)), &way);
    return way;
}

Touch *lp_walker_drop(Walker *walker, double depth, double sideways, lope_vec step) {
    lope_vec down = vec_negate(walker_up(walker)), way = down;
    walker->ground = (Ground){0};
    for (int i = 0; i < DROP_STEPS; i++) {
        double steepness = vec_dot(way, down), drift = vec_length(vec_flatten(way, down));
        bool straight = vec_equal(way, down);
        double allowed = straight ? depth : lp_min(depth / steepness, sideways / drift),
               left = allowed;
        Touch *hit = lp_walker_cast(walker, way, &left);
        depth -= (allowed - left) * steepness;
        sideways -= (allowed - left) * drift;
        way = down;
        if (!hit && (straight || depth < NOISE)) return NULL;
        if (!hit) continue;
        Touch *footing = best_footing(walker, hit);
        if (footing) return lp_walker_stand_on(walker, footing), footing;
        if (is_gentle(walker, hit->contact.normal) && !hit->candidate.shape->solid.id)
            return lp_walker_note_hit(walker, hit), NULL; /* a mover that is no ground */
        way = way_down(walker);
        if (hit->candidate.shape->solid.id &&
            vec_length(way) < walker->body->ground_sin * (1 - PARALLEL)) {
            lp_walker_stand_on(walker, hit);
            walker->ground.normal = walker_up(walker);
            walker->ground.wedged = true;
            return hit;
        }
        lp_walker_note_hit(walker, hit);
        way = vec_unit(way);
        bool onward = vec_dot(way, vec_unit(step)) > ONWARD;
        if (sideways < NOISE || vec_is_zero(way) || onward) return NULL;
    }
    ++*walker->limits;
    return NULL;
}

void lp_walk_sink(Walker *walker, double depth) {
    lp_walker_drop(walker, depth, depth, VEC_ZERO);
}

void lp_walk_find_ground(Walker *walker, double depth) {
    Stance stance = walker->stance;
    size_t hits = walker->hit_count;
    lp_walker_drop(walker, depth, 0, VEC_ZERO);
    lp_walker_place(walker, &stance);
    walker->hit_count = hits;
}

/* A rising body lands on a slope that rises faster than it does, but not on an edge. */
static bool lands_on(const Walker *walker, Touch *hit, double rise) {
    return walker_can_stand(walker, hit) &&
           (rise <= 0 || (hit->contact.on_face && hit->footing == FOOTING_SLOPE));
}

/* A flight of a whole number of ticks ends just on the ground. Rounding must not decide whether
 * that is a landing. */
static void land_where_it_ends(Walker *walker, lope_vec step) {
    double rise = vec_dot(step, walker_up(walker));
    for (Touch *touch = walker->touches; rise < 0 && touch < walker->end; touch++) {
        if (!walker_meets(walker, touch, TOUCHING) || vec_dot(step, touch->contact.normal) >= 0 ||
            !walker_can_stand(walker, touch))
            continue;
        lp_walker_stand_on(walker, touch);
        return;
    }
}

double lp_walk_fall(Walker *walker, lope_vec step, bool edges) {
    lope_vec up = walker_up(walker);
    double length = vec_length(step), left = length;
    walker->ground = (Ground){0};
    Touch *hit = length < VEC_TINY ? NULL : lp_walker_cast(walker, vec_unit(step), &left);
    if (!hit) return land_where_it_ends(walker, step), 1;
    if (lands_on(walker, hit, vec_dot(step, up)) ||
        (edges && lp_walker_footing(walker, hit) != FOOTING_NONE)) {
        lp_walker_stand_on(walker, hit);
        return 1 - left / length;
    }
    /* Level first, then up or down, so that a steep slope never turns speed into height. */
    step = vec_scale(step, left / length);
    double rise = vec_dot(step, up);
    lp_walker_slide(walker, SLIDE_FLAT, vec_flatten(step, up));
    if (rise > 0) lp_walker_slide(walker, SLIDE_FREE, vec_scale(up, rise));
    if (rise < 0) lp_walk_sink(walker, -rise);
    return 1;
}
