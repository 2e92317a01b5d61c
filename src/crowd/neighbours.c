/* Whom a mover minds: the few that are nearest, or closing fastest. */
#include "crowd/manners.h"

/* It sees as far as it and the fastest mover could close in this many seconds, up to so many of its
 * own reaches. */
#define SIGHT_TIME 1.5
#define FARTHEST_SIGHT 24.0

/* Seconds of closing that count as nearness, when it picks its neighbours. */
#define CLOSING_TIME 0.5

typedef struct Survey {
    const Member *member;
    lope_mover tracked;
    double sight;
    size_t seen;
    Neighbours *neighbours;
} Survey;

static bool is_nearer(const Neighbour *a, const Neighbour *b) {
    return a->remoteness != b->remoteness ? a->remoteness < b->remoteness
                                          : a->member->serial < b->member->serial;
}

static void note(void *user, const Member *other) {
    Survey *survey = user;
    const Member *member = survey->member;
    Neighbours *neighbours = survey->neighbours;
    if (other->handle.id == survey->tracked.id || !lp_may_meet(member, other)) return;
    Neighbour found = {other, lp_pair(member, other), 0, false};
    if (found.pair.gap > survey->sight) return;
    double closing = vec_dot(vec_sub(other->velocity, member->velocity), found.pair.normal);
    double behind = lp_max(0, vec_dot(member->wish, found.pair.normal));
    found.remoteness =
        found.pair.gap * (1 + behind) - lp_min(CLOSING_TIME * closing, found.pair.gap / 2);
    survey->seen++;
    size_t at = neighbours->count;
    if (at == MOST_NEIGHBOURS && !is_nearer(&found, &neighbours->items[--at])) return;
    neighbours->count = at + 1;
    for (; at > 0 && is_nearer(&found, &neighbours->items[at - 1]); at--)
        neighbours->items[at] = neighbours->items[at - 1];
    neighbours->items[at] = found;
}

void lp_find_neighbours(const Crowd *crowd, Mover *mover, double speed, Neighbours *neighbours) {
    const Member *member = &crowd->members.items[mover->member];
    Dodge *dodge = &mover->dodge;
    double reach = member_reach(member);
    double most = lp_min((speed + crowd->fastest) * SIGHT_TIME + reach, FARTHEST_SIGHT * reach);
    Survey survey = {member, mover->order.tracked,
                     dodge->sight > 0 ? lp_min(dodge->sight, most) : most, 0, neighbours};
    neighbours->count = 0;
    lp_crowd_visit(crowd, member->feet, member, reach + survey.sight, note, &survey);
    double change = survey.seen > 3 * MOST_NEIGHBOURS   ? 0.7
                    : survey.seen < 2 * MOST_NEIGHBOURS ? 1.3
                                                        : 1;
    dodge->sight = lp_max(survey.sight * change, reach);
}
