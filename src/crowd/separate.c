/* Solid movers block each other: each may close half of any gap in a tick, and no more. Those that
 * overlap all the same, having been put there or carried, are eased apart. */
#include "base/trig.h"
#include "crowd/crowd.h"

/* Metres: kept between bodies, and the overlap that is not worth a push. */
#define BODY_SKIN 2e-3
#define LEAST_OVERLAP 4e-3

/* Of an overlap, for each of the two in a tick. More than half makes up for their other neighbours.
 */
#define PUSH_SHARE 0.6

/* m/s at which bodies are eased apart. */
#define PARTING_SPEED 3.0

typedef struct Bounding {
    const Member *member;
    double travel; /* the farthest that any part of it can go in this tick */
    Bounds *bounds;
    const Member *others[MOST_FENCES];
} Bounding;

static bool is_nearer(const Bounding *bounding, size_t index, double gap, uint64_t serial) {
    double known = bounding->bounds->fences[index].gap;
    return gap != known ? gap < known : serial < bounding->others[index]->serial;
}

/* Keeps the nearest, in an order that does not depend on the search's. For now `gap` is the whole.
 */
static void note(Bounding *bounding, const Member *other) {
    Bounds *bounds = bounding->bounds;
    const Member *member = bounding->member;
    if (!other->solid || !lp_may_meet(member, other)) return;
    Pair pair = lp_pair(member, other);
    if (pair.gap > 2 * bounding->travel + BODY_SKIN) return;
    size_t at = bounds->count;
    if (at == MOST_FENCES && !is_nearer(bounding, --at, pair.gap, other->serial)) return;
    bounds->count = at + 1;
    for (; at > 0 && is_nearer(bounding, at - 1, pair.gap, other->serial); at--) {
        bounds->fences[at] = bounds->fences[at - 1];
        bounding->others[at] = bounding->others[at - 1];
    }
    bounds->fences[at] = (Fence){other->handle, pair.normal, pair.gap, other->velocity};
    bounding->others[at] = other;
}

static void note_all(void *user, const Member *const *others, size_t count) {
    for (size_t i = 0; i < count; i++) note(user, others[i]);
}

static double travel_of(const Mover *mover) {
    double speed =
        lp_max(vec_length(mover_own_velocity(mover)), vec_length(mover->wanted_velocity));
    double swing = fabs(mover->drive.turn) * LP_RADIANS * mover->body.half_length;
    double gain = mover->mode == MODE_WALK ? 0 : vec_length(mover->drive.wanted);
    return (speed + gain + vec_length(mover->medium.wind) + vec_length(mover->drift)) * mover->dt +
           2 * swing;
}

/* Long bodies that lie deep in each other part from middle to middle too. Else they would only
 * spread sideways, into one long row. */
static lope_vec push_from(const Member *member, const Member *other, const Fence *fence) {
    lope_vec apart = vec_unit(vec_flatten(vec_sub(member->feet, other->feet), member->up));
    double deep = lp_min(1, -fence->gap / (member->radius / 4));
    lope_vec way = vec_unit(vec_add_scaled(fence->normal, apart, deep));
    return vec_scale(way, (BODY_SKIN - fence->gap) * (other->pushable ? PUSH_SHARE : 1));
}

void lp_crowd_bound(const Crowd *crowd, const Mover *mover, Bounds *bounds) {
    bounds->count = 0;
    bounds->push = VEC_ZERO;
    if (crowd->members.count == 0) return;
    const Member *member = &crowd->members.items[mover->member];
    if (!member->solid || !member->pushable) return;
    Bounding bounding;
    bounding.member = member;
    bounding.travel = travel_of(mover);
    bounding.bounds = bounds;
    lp_crowd_visit(crowd, member->feet, member,
                   member_reach(member) + 2 * bounding.travel + BODY_SKIN, note_all, &bounding);
    if (bounds->count == 0) return;
    for (Fence *fence = bounds->fences; fence < bounds->fences + bounds->count; fence++) {
        if (fence->gap < -LEAST_OVERLAP)
            bounds->push = vec_add(
                bounds->push, push_from(member, bounding.others[fence - bounds->fences], fence));
        fence->gap = lp_max(0, fence->gap - BODY_SKIN) / 2;
    }
    bounds->push =
        vec_at_most(vec_flatten(bounds->push, mover->constraint), PARTING_SPEED * mover->dt);
}
