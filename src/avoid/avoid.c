/* Steering round other movers: one decision, a few times a second. */
#include "avoid/rules.h"

/* Movers take turns to decide, so that one sees what the other has chosen. */
enum { TURN_ORDER = 6 };

/* The share of the speed that it wants, below which it makes no headway. */
#define HEADWAY 0.15

/* Seconds after a dodge for which it keeps from ledges. */
#define WARY_TIME 3.0

static double speed_wished(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    const Aim *aim = &mover->aim;
    double top = aim->backing ? settings->reverse_speed : settings->max_speed;
    double speed = lp_min(lp_min(top, aim->speed_limit), mover->steering.levers.speed);
    return lp_min(speed, lp_stopping_speed(aim->stop_in, settings->braking, mover->dt));
}

static Wish wish_of(const Mover *mover, double speed) {
    const Aim *aim = &mover->aim;
    return (Wish){.direction = vec_unit(vec_flatten(aim->way, mover_up(mover))),
                  .speed = speed,
                  .distance = aim->goal_distance,
                  .backing = aim->backing,
                  .checked = true};
}

/* The company that it has if it dodges, and if it does not. */
typedef struct Companies {
    Company dodging, otherwise;
} Companies;

static Companies companies_of(const Member *member, const Neighbours *neighbours) {
    bool close = false, busy = false;
    for (size_t i = 0; i < neighbours->count; i++) {
        const Neighbour *neighbour = &neighbours->items[i];
        close |= is_close(member, neighbour);
        busy |= neighbour->member->busy && neighbour->pair.gap < 4 * member_reach(member);
    }
    Company company = busy ? COMPANY_BUSY : COMPANY_STILL;
    return (Companies){company, close ? company : COMPANY_NONE};
}

static void decide(const Crowd *crowd, Mover *mover, const Surroundings *around, Wish wish) {
    const Member *member = &crowd->members.items[mover->member];
    Dodge *dodge = own_dodge(mover);
    Neighbours neighbours;
    lp_find_neighbours(crowd, mover, wish.speed, &neighbours);
    Companies companies = companies_of(member, &neighbours);
    double last_speed = dodge->speed;
    dodge->speed = INFINITY;
    lp_mind_goal(crowd, mover, &neighbours, &wish);
    double limit = dodge->speed;
    bool yields = lp_make_way(mover, member, &neighbours, &wish);
    lp_find_place_in_queue(mover, member, &neighbours);
    dodge->opposed |= lp_meets_traffic(member, &neighbours);
    if (dodge->opposed) dodge->side = -1;
    bool changes_lane = !yields && member->avoids && lp_keep_lane(mover, around, &wish);
    lp_settle_precedence(member, &neighbours);
    Choice choice = {false, wish.direction, INFINITY, 0};
    dodge->speed = last_speed;
    if (member->avoids && (neighbours.count > 0 || yields) && !vec_is_zero(wish.direction))
        choice = lp_fan_choose(mover, around, &neighbours, &wish);
    dodge->steers = choice.steers || yields || changes_lane;
    dodge->backing = wish.backing;
    dodge->direction = choice.direction;
    dodge->speed = lp_min(lp_min(choice.speed, limit), yields ? wish.speed : INFINITY);
    dodge->company =
        dodge->steers || !isinf(dodge->speed) ? companies.dodging : companies.otherwise;
    if (choice.side != 0 || dodge->company == COMPANY_NONE) dodge->side = choice.side;
    if (dodge->company != COMPANY_NONE) dodge->wary_until = mover->age + WARY_TIME;
}

static void watch_headway(Mover *mover, const Member *member, double speed) {
    Dodge *dodge = own_dodge(mover);
    double headway = vec_dot(mover_own_velocity(mover), member->wish);
    if (member->depth > 0) speed = lp_min(speed, mover_settings(mover)->reverse_speed);
    bool held = dodge->company != COMPANY_NONE && headway < HEADWAY * speed;
    dodge->stalled = held ? dodge->stalled + mover->dt : lp_max(0, dodge->stalled - 4 * mover->dt);
}

void lp_crowd_avoid(const Crowd *crowd, Mover *mover, const Surroundings *around) {
    if (!mover->parts.errand) return;
    Dodge *dodge = own_dodge(mover);
    const Member *member = crowd->members.count > 0 ? &crowd->members.items[mover->member] : NULL;
    double speed = member && !vec_is_zero(member->wish) ? speed_wished(mover) : 0;
    if (!member || speed <= 0 || !(member->avoids || member->solid)) {
        *dodge = (Dodge){.speed = INFINITY, .wary_until = dodge->wary_until};
        return;
    }
    watch_headway(mover, member, speed);
    if (mover->age < dodge->next) return;
    double turn = (double)(mover->serial % TURN_ORDER) / TURN_ORDER;
    dodge->next =
        (floor(mover->age / DECISION_TIME - turn + 0.01) + 1 + turn - 0.005) * DECISION_TIME;
    decide(crowd, mover, around, wish_of(mover, speed));
}
