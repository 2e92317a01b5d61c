/* Depenetration: moving a body out of the shapes that it overlaps, and noticing a crush. */
#include "walk/walker.h"

/* Metres. A body that a moving solid is deeper inside than this is being crushed. */
#define CRUSHED 0.02

/* Solids that are light enough to give way count only as LIGHT_GROUND, which still bears the body.
 */
typedef enum SolidClass { STILL = 1, MOVING = 2, LIGHT_GROUND = 4 } SolidClass;

static unsigned kind_of(const Walker *walker, const Touch *touch) {
    const lope_motion *motion = touch->candidate.motion;
    if (!motion_has_mass(motion) || motion->mass >= walker->light_below)
        return touch_moves(touch) ? MOVING : STILL;
    return touch->candidate.shape->solid.id == walker->ground.solid.id ? LIGHT_GROUND : 0;
}

/* The deepest overlap among the kinds in `which` and the solid `also`. A null `also` must not match
 * the separation planes, which have no id. */
static Touch *deepest(const Walker *walker, unsigned which, lope_solid also) {
    Touch *worst = NULL;
    for (Touch *touch = walker->touches; touch < walker->end; touch++) {
        bool counts = which & kind_of(walker, touch) ||
                      (also.id && touch->candidate.shape->solid.id == also.id);
        if (counts && walker_within(walker, touch, worst ? worst->gap : -INSIDE)) worst = touch;
    }
    return worst;
}

/* Refuses a way out that points against `not_against`, which may be zero. */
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

/* Once a solid is past the body's middle, the short way out is through the solid. That way is
 * barred. */
Pin lp_walk_slip_out(Walker *walker, double distance, Pin pin) {
    const Touch *worst = deepest(walker, MOVING | LIGHT_GROUND, pin.solid);
    if (!worst) return (Pin){0};
    ease_out(walker, distance, pin.normal);
    worst = deepest(walker, MOVING, pin.solid);
    if (!worst || (!pin.solid.id && worst->gap >= -CRUSHED)) return (Pin){0};
    if (pin.solid.id) return pin;
    lope_vec way = vec_unit(motion_velocity(worst->candidate.motion, worst->contact.point));
    return (Pin){worst->candidate.shape->solid,
                 vec_dot(way, worst->contact.normal) > 0 ? worst->contact.normal : way};
}
