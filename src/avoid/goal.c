/* A goal that is taken: by one who stands on it, or by all who were sent there. */
#include "avoid/rules.h"

#include "base/trig.h"

/* Those that have stopped at a goal fill this share of the ground round it, before a newcomer is
 * content. Else it gives up after so many times blocked_time without getting nearer. */
#define PACKED 0.5
#define PACKING_PATIENCE 2.0

typedef struct Packing {
    const Member *member;
    double radius, area;
} Packing;

static void add_area(void *user, const Member *const *others, size_t count) {
    Packing *packing = user;
    for (size_t i = 0; i < count; i++) {
        const Member *other = others[i];
        if (other->busy || vec_distance(other->feet, packing->member->goal) > packing->radius)
            continue;
        /* In whole square millimetres, so that the order of the sum does not matter. */
        packing->area +=
            floor(1e6 * other->radius * (LP_PI * other->radius + 4 * other->half_length));
    }
}

static bool is_packed(const Crowd *crowd, const Member *member) {
    Packing packing = {member, vec_distance(member->feet, member->goal) - member->half_length, 0};
    lp_crowd_visit(crowd, member->goal, member, packing.radius, 0, add_area, &packing);
    return packing.area / 1e6 >= PACKED * LP_PI * packing.radius * packing.radius;
}

/* Whether this body, on its goal, would be deeper inside the other than it may fall short by. */
static bool stands_on_goal(const Mover *mover, const Member *member, const Member *other) {
    Member there = *member;
    there.feet = member->goal;
    if (!vec_is_zero(member->wish)) there.forward = member->wish;
    double within = lp_course_within(&mover_order(mover)->course, mover_settings(mover));
    return lp_may_meet(&there, other) && lp_pair(&there, other).gap < -within;
}

typedef struct Claim {
    const Mover *mover;
    const Member *member;
    bool taken;
} Claim;

static void note_claim(void *user, const Member *const *others, size_t count) {
    Claim *claim = user;
    for (size_t i = 0; i < count; i++)
        claim->taken |= !others[i]->busy && stands_on_goal(claim->mover, claim->member, others[i]);
}

/* Those that have stopped keep no record of a path, so it goes by whether the end is taken. */
static bool waits_with(const Crowd *crowd, const Mover *mover, const Member *other) {
    Claim claim = {mover, &crowd->members.items[mover->member], false};
    const Member *member = claim.member;
    if (mover_order(mover)->kind == ORDER_GO_TO) return share_a_goal(member, other);
    lp_crowd_visit(crowd, member->goal, member, member_reach(member), 0, note_claim, &claim);
    return claim.taken;
}

/* A goal that moves along with a mover is that mover, as if it were tracked. */
static void mind_quarry(Mover *mover, const Member *member, Neighbours *neighbours) {
    Course *course = &own_order(mover)->course;
    if (mover_order(mover)->tracked.id) return;
    course->touching = 0;
    for (size_t i = neighbours->count; course->watch.has_moved && i-- > 0;) {
        const Member *other = neighbours->items[i].member;
        if (lp_distance_to_body(other, member->goal) > 0) continue;
        course->touching = lp_members_touch_at(member, other);
        drop_neighbour(neighbours, i);
    }
}

/* Whether nothing is left of its route or its path but a straight run to the end. */
static bool is_on_last_leg(const Mover *mover, const Member *member) {
    const Order *order = mover_order(mover);
    if (order->kind == ORDER_GO_TO) return order->routing.stage != ROUTE_FOLLOWING;
    return order->kind == ORDER_FOLLOW && !order->course.loop &&
           member->goal_distance < vec_distance(member->feet, member->goal) + member_reach(member);
}

/* It does not go round one that stands on its goal, but up to it. */
void lp_mind_goal(const Crowd *crowd, Mover *mover, Neighbours *neighbours, Wish *wish) {
    const Member *member = &crowd->members.items[mover->member];
    const Settings *settings = mover_settings(mover);
    Dodge *dodge = own_dodge(mover);
    bool joins = false, queues = false;
    if (!is_on_last_leg(mover, member)) return;
    mind_quarry(mover, member, neighbours);
    for (size_t i = neighbours->count; i-- > 0;) {
        const Neighbour *neighbour = &neighbours->items[i];
        const Member *other = neighbour->member;
        /* One that is still on its way in has not yet shown how much room there is. */
        queues |= other->avoids && neighbour->pair.gap < 2 * member_reach(member) &&
                  share_a_goal(member, other) && other->goal_distance < member->goal_distance &&
                  vec_dot(neighbour->pair.normal, member->wish) < -ALIKE;
        if (other->busy) continue;
        joins = joins ||
                (neighbour->pair.gap < 2 * member_reach(member) && waits_with(crowd, mover, other));
        if (!stands_on_goal(mover, member, other)) continue;
        if (member->solid && other->solid) {
            double room = lp_max(0, neighbour->pair.gap - wish->speed * DECISION_TIME / 2);
            dodge->speed = sqrt(settings->braking * (room + member->radius / 20));
            dodge->gives_up |= neighbour->pair.gap < member->radius / 4;
        }
        drop_neighbour(neighbours, i);
    }
    if (!joins || !member->solid) return;
    if (queues || mover->age > dodge->nearest_at + 2 * PACKING_PATIENCE * settings->blocked_time ||
        member->goal_distance < dodge->nearest - member->radius / 4) {
        dodge->nearest = member->goal_distance;
        dodge->nearest_at = mover->age;
    }
    dodge->gives_up |=
        mover->age > dodge->nearest_at + PACKING_PATIENCE * settings->blocked_time ||
        (member->goal_distance > 2 * member_reach(member) && is_packed(crowd, member));
}
