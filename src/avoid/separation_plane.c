#include "avoid/separation_plane.h"

bool lp_are_side_by_side(const Member *member, const Member *other, BodyGap level, BodyGap *pair) {
    bool both_stand = member->standing && other->standing && lp_may_meet(member, other);
    if (both_stand && level.gap >= -LEAST_OVERLAP) return true;
    if (!lp_pair_in_space(member, other, pair)) return true;
    double above = vec_dot(vec_sub(member->feet, other->feet), member->up);
    return both_stand && pair->gap < -LEAST_OVERLAP && above < other->height / 2 &&
           -above < member->height / 2;
}

/* A separation plane moves with the platform of the body that bears more: the one that stands on a
 * solid, or is not falling, or else is the lower. */
static lope_vec plane_velocity(const Member *member, const Member *other,
                               const SeparationPlane *plane) {
    bool own = member->standing != other->standing ? member->standing
               : member->falling != other->falling ? other->falling
                                                   : vec_dot(plane->normal, member->up) < 0;
    return own ? member->carried : other->carried;
}

typedef struct RiderSearch {
    const Member *bearer;
    double within;
    bool found;
} RiderSearch;

static void note_rider(void *user, const Member *const *others, size_t count) {
    RiderSearch *search = user;
    const Member *bearer = search->bearer;
    for (size_t i = 0; i < count; i++) {
        BodyGap pair;
        search->found |= others[i]->solid && !members_ignore(bearer, others[i]) &&
                         lp_pair_in_space(bearer, others[i], &pair) &&
                         pair.gap < search->within - vec_dot(others[i]->step, bearer->up) &&
                         vec_dot(pair.normal, bearer->up) < -OVER_OR_UNDER;
    }
}

/* Whether a member would meet a third body if it were lifted by a distance. */
static bool has_mover_above(const Crowd *crowd, const Member *member, double distance) {
    RiderSearch search = {member, 2 * distance + TOUCHES_WITHIN, false};
    double reach = search.within + crowd->longest_step + crowd->longest_drop;
    lp_crowd_visit(crowd, member->feet, member, member_reach(member) + reach, reach, note_rider,
                   &search);
    return search.found;
}

/* A body that jumps, swims or flies up under another takes that one with it, and shares its rise by
 * their masses. The lift stops if they overlap: the upper one is then held by a solid. */
static void lift_rider(const Crowd *crowd, const Member *member, const Member *other,
                       SeparationPlane *plane, double dt) {
    double tilt = vec_dot(plane->normal, member->up);
    const Member *lower = tilt < 0 ? member : other, *upper = tilt < 0 ? other : member;
    if (fabs(tilt) < OVER_OR_UNDER || plane->gap < -LEAST_OVERLAP || upper->standing) return;
    double rise =
        lower->standing ? 0 : vec_dot(vec_sub(lower->velocity, plane->carried), lower->up);
    if (has_mover_above(crowd, upper, lp_max(0, rise) * dt)) return;
    if (tilt < 0) plane->lifts = member->mass / (member->mass + other->mass);
    if (rise > 0 && plane->gap < TOUCHES_WITHIN + rise * dt)
        plane->carried = vec_add_scaled(plane->carried, lower->up, rise);
}

/* A body that is off the ground cannot help its next step, so it has first claim on the gap. With
 * only half, a fall would slow down above the body that it lands on. The rest is shared equally. */
static double claim_of(const Member *member, const SeparationPlane *plane, lope_vec toward,
                       double dt) {
    if (member->standing || plane->upright) return 0;
    double step = vec_dot(vec_add_scaled(member->step, plane->carried, -dt), toward);
    return lp_clamp(step, 0, member_most_claim(member));
}

void lp_separation_share_gap(const Crowd *crowd, const Member *member, const Member *other,
                             SeparationPlane *plane, double dt) {
    plane->carried = plane_velocity(member, other, plane);
    plane->carried_turn = other->carried_turn;
    if (!plane->upright) lift_rider(crowd, member, other, plane, dt);
    double gap = lp_max(0, plane->gap - BODY_SKIN);
    double own = claim_of(member, plane, vec_negate(plane->normal), dt);
    double its = claim_of(other, plane, plane->normal, dt);
    plane->gap = own + its > gap ? gap * own / (own + its) : (gap + own - its) / 2;
    plane->touches = gap - own - its < TOUCHES_WITHIN;
    plane->bears = plane->touches && !plane->upright && !other->falling &&
                   vec_dot(plane->normal, member->up) > 0;
}
