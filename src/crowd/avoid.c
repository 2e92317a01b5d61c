/* Steering round other movers: whom to mind, who makes way in a jam, and when a goal is taken. */
#include "crowd/fan.h"

#include "base/trig.h"

#include <limits.h>

/* Seconds between two decisions. Movers take turns, so that one sees what the other has chosen. */
#define DECISION_TIME 0.1
enum { TURN_ORDER = 6 };

/* It sees as far as it and the fastest mover could close in this many seconds, up to so many of its
 * own reaches. */
#define SIGHT_TIME 1.5
#define FARTHEST_SIGHT 24.0

/* Seconds of closing that count as nearness, when it picks its neighbours. */
#define CLOSING_TIME 0.5

/* Its radii within which another body is up against it. */
#define CLOSE 0.6

/* The share of the speed that it wants, below which it makes no headway. */
#define HEADWAY 0.15

/* Seconds: that it yields for at least, that it tries to when it cannot move, and that it then
 * holds its ground. */
#define YIELD_TIME 0.5
#define CORNERED_TIME 1.5
#define STUBBORN_TIME 4.0
#define HEMMED_TIME 0.3
#define YIELD_PACE 0.3
enum { DEEPEST_YIELD = 8, LONGEST_QUEUE = 24 };

/* The share of their radii within which neither of two is in front. */
#define LEVEL_WITH 0.1

#define ALIKE 0.5 /* cos 60 degrees between two wishes */

/* A passage of up to this many radii has lanes. The right one is this share of the room that the
 * body's middle has, and it is made for at up to so many degrees. */
#define WIDEST_PASSAGE 20.0
#define LANE 0.25
#define LANE_TURN 40.0
#define LANES_APART 3.0 /* radii, if there is that much room */

/* Seconds after a dodge for which it keeps from ledges. */
#define WARY_TIME 3.0

/* Those that have stopped at a goal fill this share of the ground round it, before a newcomer is
 * content. Else it gives up after so many times blocked_time without getting nearer. */
#define PACKED 0.5
#define PACKING_PATIENCE 2.0

/* ---- Neighbours ---- */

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

static void look_round(const Crowd *crowd, Mover *mover, double speed, Neighbours *neighbours) {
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

static bool is_close(const Member *member, const Neighbour *neighbour) {
    return neighbour->pair.gap < CLOSE * member->radius;
}

static void drop(Neighbours *neighbours, size_t index) {
    neighbours->count--;
    for (size_t i = index; i < neighbours->count; i++)
        neighbours->items[i] = neighbours->items[i + 1];
}

/* ---- A goal that is taken ---- */

static bool share_a_goal(const Member *a, const Member *b) {
    return a->has_goal && b->has_goal && vec_distance(a->goal, b->goal) < a->radius + b->radius;
}

typedef struct Packing {
    const Member *member;
    double radius, area;
} Packing;

static void add_area(void *user, const Member *other) {
    Packing *packing = user;
    if (other->busy || vec_distance(other->feet, packing->member->goal) > packing->radius) return;
    /* In whole square millimetres, so that the order of the sum does not matter. */
    packing->area += floor(1e6 * other->radius * (LP_PI * other->radius + 4 * other->half_length));
}

static bool is_packed(const Crowd *crowd, const Member *member) {
    Packing packing = {member, vec_distance(member->feet, member->goal) - member->half_length, 0};
    lp_crowd_visit(crowd, member->goal, member, packing.radius, add_area, &packing);
    return packing.area / 1e6 >= PACKED * LP_PI * packing.radius * packing.radius;
}

/* Whether this body, on its goal, would be deeper inside the other than it may fall short by. */
static bool stands_on_goal(const Mover *mover, const Member *member, const Member *other) {
    Member there = *member;
    there.feet = member->goal;
    if (!vec_is_zero(member->wish)) there.forward = member->wish;
    double within = lp_course_within(&mover->order.course, mover_settings(mover));
    return lp_may_meet(&there, other) && lp_pair(&there, other).gap < -within;
}

/* A goal that moves along with a mover is that mover, as if it were tracked. */
static void mind_quarry(Mover *mover, const Member *member, Neighbours *neighbours) {
    Course *course = &mover->order.course;
    if (mover->order.tracked.id) return;
    course->touching = 0;
    for (size_t i = neighbours->count; course->watch.has_moved && i-- > 0;) {
        const Member *other = neighbours->items[i].member;
        if (lp_distance_to_body(other, member->goal) > 0) continue;
        course->touching = lp_members_touch_at(member, other);
        drop(neighbours, i);
    }
}

/* It does not go round one that stands on its goal, but up to it. */
static void mind_goal(const Crowd *crowd, Mover *mover, Neighbours *neighbours, Wish *wish) {
    const Member *member = &crowd->members.items[mover->member];
    const Settings *settings = mover_settings(mover);
    Dodge *dodge = &mover->dodge;
    bool joins = false;
    if (mover->order.kind != ORDER_GO_TO || mover->order.routing.stage == ROUTE_FOLLOWING) return;
    mind_quarry(mover, member, neighbours);
    for (size_t i = neighbours->count; i-- > 0;) {
        const Neighbour *neighbour = &neighbours->items[i];
        const Member *other = neighbour->member;
        if (other->busy) continue;
        joins |= share_a_goal(member, other) && neighbour->pair.gap < 2 * member_reach(member);
        if (!stands_on_goal(mover, member, other)) continue;
        if (member->solid && other->solid) {
            double room = lp_max(0, neighbour->pair.gap - wish->speed * DECISION_TIME / 2);
            dodge->speed = sqrt(settings->braking * (room + member->radius / 20));
            dodge->gives_up |= neighbour->pair.gap < member->radius / 4;
        }
        drop(neighbours, i);
    }
    if (!joins || !member->solid) return;
    if (mover->age > dodge->nearest_at + 2 * PACKING_PATIENCE * settings->blocked_time ||
        member->goal_distance < dodge->nearest - member->radius / 4) {
        dodge->nearest = member->goal_distance;
        dodge->nearest_at = mover->age;
    }
    dodge->gives_up |=
        mover->age > dodge->nearest_at + PACKING_PATIENCE * settings->blocked_time ||
        (member->goal_distance > 2 * member_reach(member) && is_packed(crowd, member));
}

/* ---- Making way ---- */

/* A number that ranks movers with no regard to where they were added. */
static uint32_t lot_of(const Member *member) {
    return (uint32_t)((member->serial + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static bool go_the_same_way(const Member *a, const Member *b) {
    return vec_dot(a->wish, b->wish) > 0;
}

/* Both get the same answer. Of two that go the same way, the one in front does. */
static bool has_right_of_way(const Member *other, const Member *member) {
    if (other->priority != member->priority) return other->priority > member->priority;
    lope_vec way = vec_unit(vec_add(other->wish, member->wish));
    double lead = share_a_goal(other, member) ? member->goal_distance - other->goal_distance
                  : go_the_same_way(other, member)
                      ? vec_dot(vec_sub(other->feet, member->feet), way)
                      : 0;
    if (fabs(lead) > LEVEL_WITH * (member->radius + other->radius)) return lead > 0;
    if (!go_the_same_way(other, member) &&
        (other->off_lane > LANE / 2) != (member->off_lane > LANE / 2))
        return member->off_lane > other->off_lane;
    /* Any fixed direction will do, so long as a whole stream wins or loses together. */
    double stream = vec_dot(vec_sub(other->wish, member->wish), (lope_vec){0.71, 0.59, 0.38});
    return !go_the_same_way(other, member) && stream != 0 ? stream > 0
                                                          : lot_of(other) < lot_of(member);
}

/* One that is itself making way passes the need on. */
static bool goes_first(const Member *other, const Member *member) {
    if (other->yields_to.id == member->handle.id) return false;
    if (member->yields_to.id == other->handle.id) return true;
    if (other->stubborn != member->stubborn) return other->stubborn;
    if (other->depth != member->depth)
        return other->depth > 0 && (member->depth == 0 || other->depth < member->depth);
    return !member->presses || has_right_of_way(other, member);
}

/* Two that are side by side in an arch hardly walk at each other, and are stuck all the same. */
static bool must_yield(const Member *member, const Neighbour *neighbour) {
    const Member *other = neighbour->member;
    lope_vec normal = neighbour->pair.normal;
    if (!other->solid || !member->solid || other->depth >= DEEPEST_YIELD) return false;
    if (member->yields_to.id == other->handle.id)
        return neighbour->pair.gap < 3 * member->radius && vec_dot(other->wish, normal) > 0.3;
    if (!other->presses || !is_close(member, neighbour)) return false;
    bool in_its_way = vec_dot(other->wish, normal) > -0.1 &&
                      vec_dot(vec_sub(other->wish, member->wish), normal) > 0;
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        in_its_way |= other->blockers[i].id == member->handle.id;
    return in_its_way && goes_first(other, member);
}

/* Away from it, and off its line; or along that, if there proves to be no room beside it. */
static void yield_to(Mover *mover, const Neighbour *neighbour, const Wish *own) {
    const Member *other = neighbour->member;
    Dodge *dodge = &mover->dodge;
    lope_vec normal = neighbour->pair.normal;
    if (mover->age >= dodge->yield_until + YIELD_TIME) dodge->stalled = 0, dodge->hemmed_in = false;
    lope_vec aside = vec_flatten(normal, other->wish);
    bool abreast =
        vec_dot(other->wish, normal) < 0.5 && vec_dot(other->wish, own->direction) > -ALIKE;
    dodge->away =
        vec_unit(abreast ? vec_sub(vec_scale(aside, 0.5), other->wish) : vec_add(normal, aside));
    dodge->hemmed_in = !abreast && (dodge->hemmed_in || dodge->stalled > HEMMED_TIME);
    if (dodge->hemmed_in) dodge->away = other->wish;
    dodge->yields_to = other->handle;
    dodge->depth = other->depth + 1;
    dodge->yield_until = mover->age + YIELD_TIME;
}

static bool make_way(Mover *mover, const Member *member, const Neighbours *neighbours, Wish *wish) {
    const Settings *settings = mover_settings(mover);
    Dodge *dodge = &mover->dodge;
    if (mover->age < dodge->yield_until && dodge->stalled > CORNERED_TIME) {
        dodge->yield_until = 0;
        dodge->stubborn_until = mover->age + STUBBORN_TIME;
        return false;
    }
    for (size_t i = 0; i < neighbours->count; i++) {
        if (!must_yield(member, &neighbours->items[i])) continue;
        yield_to(mover, &neighbours->items[i], wish);
        break;
    }
    if (mover->age >= dodge->yield_until) return false;
    wish->direction = vec_unit(vec_flatten(dodge->away, member->up));
    wish->backing = !steering_strafes(settings) && settings->reverse_speed > 0 &&
                    vec_dot(wish->direction, member->forward) < 0;
    wish->speed = wish->backing ? settings->reverse_speed : YIELD_PACE * settings->max_speed;
    wish->distance = 2 * member_reach(member);
    wish->checked = dodge->hemmed_in;
    return true;
}

/* ---- Deciding ---- */

static Wish wish_of(const Mover *mover, const Member *member) {
    const Settings *settings = mover_settings(mover);
    const Aim *aim = &mover->aim;
    double top = aim->backing ? settings->reverse_speed : settings->max_speed;
    double speed = lp_min(lp_min(top, aim->speed_limit), mover->steering.levers.speed);
    return (Wish){.direction = vec_unit(vec_flatten(aim->way, member->up)),
                  .speed =
                      lp_min(speed, lp_stopping_speed(aim->stop_in, settings->braking, mover->dt)),
                  .distance = aim->goal_distance,
                  .backing = aim->backing,
                  .checked = true};
}

static Company company_of(const Member *member, const Neighbours *neighbours, bool dodges) {
    bool close = false, busy = false;
    for (size_t i = 0; i < neighbours->count; i++) {
        const Neighbour *neighbour = &neighbours->items[i];
        close |= is_close(member, neighbour);
        busy |= neighbour->member->busy && neighbour->pair.gap < 4 * member_reach(member);
    }
    return !close && !dodges ? COMPANY_NONE : busy ? COMPANY_BUSY : COMPANY_STILL;
}

/* One of a lower priority that steers round others is left to do so. So is one that comes up from
 * behind or beside, which makes two streams join like a zip. */
static void settle_precedence(const Member *member, Neighbours *neighbours) {
    for (size_t i = neighbours->count; i-- > 0;) {
        const Member *other = neighbours->items[i].member;
        if (!other->avoids) continue;
        bool alike = vec_dot(other->wish, member->wish) > ALIKE && !member->depth && !other->depth;
        bool defers = alike && has_right_of_way(other, member);
        neighbours->items[i].deferred_to = defers;
        if (other->priority < member->priority || (alike && !defers)) drop(neighbours, i);
    }
}

static bool queues_behind(const Member *member, const Neighbour *neighbour) {
    const Member *other = neighbour->member;
    return neighbour->pair.gap < 2 * member->radius && go_the_same_way(other, member) &&
           vec_dot(neighbour->pair.normal, member->wish) < -0.5 && has_right_of_way(other, member);
}

/* Each counts itself one farther back than the one ahead. In a ring of movers that all wait for
 * each other the count grows without end, and one of them then takes the lead. */
static void find_place_in_queue(Mover *mover, const Member *member, const Neighbours *neighbours) {
    Dodge *dodge = &mover->dodge;
    int ahead = INT_MAX;
    dodge->opposed = false;
    for (size_t i = 0; i < neighbours->count && mover->age >= dodge->leads_until; i++) {
        const Member *other = neighbours->items[i].member;
        if (!queues_behind(member, &neighbours->items[i])) continue;
        if (other->place < ahead) ahead = other->place;
        dodge->opposed |= other->opposed;
    }
    dodge->place = ahead == INT_MAX ? 0 : dodge->stalled > 0 ? ahead + 1 : 1;
    if (dodge->place <= LONGEST_QUEUE) return;
    dodge->place = 0;
    dodge->leads_until = mover->age + CORNERED_TIME;
}

/* Word of oncoming traffic is passed back from those in front. */
static bool meets_traffic(const Member *member, const Neighbours *neighbours) {
    for (size_t i = 0; i < neighbours->count; i++) {
        const Member *other = neighbours->items[i].member;
        double alike = vec_dot(other->wish, member->wish);
        double ahead = -vec_dot(neighbours->items[i].pair.normal, member->wish);
        if (other->depth) continue;
        if (alike < -ALIKE ? ahead > 0 : alike > ALIKE && ahead > ALIKE && other->opposed)
            return true;
    }
    return false;
}

/* Where there is a wall or an edge on both sides, it keeps to the right, so that two streams make
 * two lanes before they meet. True if that turns its wish. */
static bool keep_lane(Mover *mover, const Surroundings *around, Wish *wish) {
    Dodge *dodge = &mover->dodge;
    lope_vec up = mover_up(mover), right = vec_cross(wish->direction, up);
    double widest = WIDEST_PASSAGE * mover->size.radius;
    double to_right = dodge->opposed ? lp_leeway(mover, around, right, widest) : INFINITY;
    double width =
        isinf(to_right) ? INFINITY : to_right + lp_leeway(mover, around, vec_negate(right), widest);
    double spare = width - LANES_APART * mover->size.radius;
    bool lanes = width > mover->size.radius && width < widest;
    dodge->off_lane =
        lanes ? lp_max(0, to_right - lp_clamp(spare / 2, 0, LANE * width)) / width : 0;
    if (dodge->off_lane == 0) return false;
    wish->direction =
        lp_vec_rotate(wish->direction, up, -lp_min(1, dodge->off_lane / LANE) * LANE_TURN);
    return true;
}

static void decide(const Crowd *crowd, Mover *mover, const Surroundings *around, Wish wish) {
    const Member *member = &crowd->members.items[mover->member];
    Dodge *dodge = &mover->dodge, before = *dodge;
    Neighbours neighbours;
    look_round(crowd, mover, wish.speed, &neighbours);
    Neighbours all = neighbours;
    dodge->speed = INFINITY;
    mind_goal(crowd, mover, &neighbours, &wish);
    double limit = dodge->speed;
    bool yields = make_way(mover, member, &neighbours, &wish);
    find_place_in_queue(mover, member, &neighbours);
    dodge->opposed |= meets_traffic(member, &neighbours);
    if (dodge->opposed) dodge->side = -1;
    bool changes_lane = !yields && member->avoids && keep_lane(mover, around, &wish);
    settle_precedence(member, &neighbours);
    Choice choice = {false, wish.direction, INFINITY, 0};
    dodge->speed = before.speed;
    if (member->avoids && (neighbours.count > 0 || yields) && !vec_is_zero(wish.direction))
        choice = lp_fan_choose(mover, around, &neighbours, &wish);
    dodge->steers = choice.steers || yields || changes_lane;
    dodge->backing = wish.backing;
    dodge->direction = choice.direction;
    dodge->speed = lp_min(lp_min(choice.speed, limit), yields ? wish.speed : INFINITY);
    dodge->company = company_of(member, &all, dodge->steers || !isinf(dodge->speed));
    if (choice.side != 0 || dodge->company == COMPANY_NONE) dodge->side = choice.side;
    if (dodge->company != COMPANY_NONE) dodge->wary_until = mover->age + WARY_TIME;
}

static void watch_headway(Mover *mover, const Member *member, double speed) {
    Dodge *dodge = &mover->dodge;
    double headway = vec_dot(mover_own_velocity(mover), member->wish);
    if (member->depth > 0) speed = lp_min(speed, mover_settings(mover)->reverse_speed);
    bool held = dodge->company != COMPANY_NONE && headway < HEADWAY * speed;
    dodge->stalled = held ? dodge->stalled + mover->dt : lp_max(0, dodge->stalled - 4 * mover->dt);
}

void lp_crowd_avoid(const Crowd *crowd, Mover *mover, const Surroundings *around) {
    Dodge *dodge = &mover->dodge;
    const Member *member = crowd->members.count > 0 ? &crowd->members.items[mover->member] : NULL;
    Wish wish = member && !vec_is_zero(member->wish) ? wish_of(mover, member) : (Wish){0};
    if (wish.speed <= 0 || !(member->avoids || member->solid)) {
        *dodge = (Dodge){.speed = INFINITY, .wary_until = dodge->wary_until};
        return;
    }
    watch_headway(mover, member, wish.speed);
    if (mover->age < dodge->next) return;
    double turn = (double)(mover->serial % TURN_ORDER) / TURN_ORDER;
    dodge->next =
        (floor(mover->age / DECISION_TIME - turn + 0.01) + 1 + turn - 0.005) * DECISION_TIME;
    decide(crowd, mover, around, wish);
}
