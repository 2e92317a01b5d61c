/* Takes the copy, and finds neighbours in it by a hashed grid. */
#include "crowd/crowd.h"

/* Times the mean reach of a body. */
#define CELL_SIZE 6.0

/* m/s. A mover with no order that is slower than this is going nowhere. */
#define IDLE_SPEED 0.05

/* Seconds without headway after which a mover wants room. */
#define PRESSES_AFTER 0.4
#define JAMMED_AFTER 5.0

static bool takes_part(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    return settings->solid || (settings->avoid && mover->order.kind != ORDER_NONE);
}

Member lp_member_of(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    const Dodge *dodge = &mover->dodge;
    const Aim *aim = &mover->aim;
    bool frozen = mover->mode == MODE_NONE;
    bool travels = aim->kind == AIM_TARGET && !aim->settled && !frozen;
    bool yields = travels && mover->age < dodge->yield_until;
    bool has_end = mover->order.kind == ORDER_GO_TO || mover->order.kind == ORDER_FOLLOW;
    lope_vec own = mover_own_velocity(mover);
    Member member = {
        .handle = mover->handle,
        .serial = mover->serial,
        .feet = mover->stance.feet,
        .up = mover_up(mover),
        .forward = mover->stance.frame.forward,
        .velocity = mover->velocity,
        .radius = mover->size.radius,
        .half_length = mover->body.half_length,
        .height = mover->size.height,
        .priority = settings->priority,
        .groups = (uint32_t)settings->groups,
        .ignored = (uint32_t)settings->ignore_groups,
        .solid = settings->solid,
        .pushable = !frozen && mover->mode != MODE_EXTERNAL && mover->presence != PRESENCE_SHOWN,
        .busy = (aim->kind != AIM_NONE && !frozen) || vec_dot(own, own) > IDLE_SPEED * IDLE_SPEED,
        .avoids = travels && settings->avoid && mover->mode != MODE_CUSTOM,
        .wish = yields    ? dodge->direction
                : travels ? vec_unit(vec_flatten(aim->way, mover_up(mover)))
                          : VEC_ZERO,
        .goal = has_end ? mover->order.course.goal : mover->last_go_to.goal,
        .has_goal = mover->order.kind == ORDER_GO_TO || mover->last_go_to.reached,
        .goal_distance = mover->steering.facts.goal_distance,
        .presses = travels && (yields ? dodge->stalled > PRESSES_AFTER / 2
                                      : !dodge->place && dodge->stalled > PRESSES_AFTER),
        .place = dodge->place,
        .opposed = dodge->opposed,
        .off_lane = dodge->off_lane,
        .jammed = travels && !yields && dodge->place == 0 && dodge->stalled > JAMMED_AFTER,
        .stubborn = mover->age < dodge->stubborn_until,
        .depth = yields ? dodge->depth : 0,
        .yields_to = yields ? dodge->yields_to : (lope_mover){0}};
    for (size_t i = 0; member.presses && i < mover->block_count; i++)
        member.blockers[i] = mover->blocks[i].mover;
    return member;
}

/* ---- The grid ---- */

static CrowdCell cell_at(const Crowd *crowd, lope_point point) {
    CrowdCell cell;
    for (int axis = 0; axis < 3; axis++) {
        double along =
            (vec_part(point, axis) - vec_part(crowd->bounds.min, axis)) / crowd->cell_size;
        cell.at[axis] = (int32_t)lp_clamp(along, 0, INT32_MAX - 1);
    }
    return cell;
}

static size_t bucket_of(const Crowd *crowd, CrowdCell cell) {
    uint32_t hash = (uint32_t)cell.at[0] + (uint32_t)cell.at[1] * 0x2c9277b5U +
                    (uint32_t)cell.at[2] * 0x9e3779b1U;
    return hash & (crowd->buckets - 1);
}

static bool is_very_large(const Crowd *crowd, const Member *member) {
    return member_reach(member) > crowd->cell_size / 2 || member->height > 2 * crowd->cell_size;
}

static void measure(Crowd *crowd) {
    const Member *first = crowd->members.items, *end = first + crowd->members.count;
    double sum = 0, square = 0;
    crowd->bounds = BOUNDS_EMPTY;
    for (const Member *member = first; member < end; member++) {
        sum += member_reach(member);
        crowd->bounds = bounds_with(crowd->bounds, member->feet);
        square = lp_max(square, vec_dot(member->velocity, member->velocity));
    }
    crowd->cell_size = CELL_SIZE * sum / (double)crowd->members.count;
    crowd->fastest = sqrt(square);
    crowd->widest = crowd->tallest = 0;
    for (const Member *member = first; member < end; member++) {
        if (is_very_large(crowd, member)) continue;
        crowd->widest = lp_max(crowd->widest, member_reach(member));
        crowd->tallest = lp_max(crowd->tallest, member->height);
    }
}

static size_t bucket_for(const Crowd *crowd, const Member *member, CrowdCell cell) {
    return is_very_large(crowd, member) ? crowd->buckets : bucket_of(crowd, cell);
}

/* A counting sort. Each bucket is filled from its end, which leaves its start behind. */
static void sort(Crowd *crowd) {
    uint32_t *starts = crowd->starts.items;
    const Member *members = crowd->members.items;
    for (size_t i = 0; i < crowd->buckets + 2; i++) starts[i] = 0;
    for (size_t i = 0; i < crowd->members.count; i++)
        starts[bucket_for(crowd, &members[i], cell_at(crowd, members[i].feet))]++;
    for (size_t i = 1; i < crowd->buckets + 2; i++) starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        CrowdCell cell = cell_at(crowd, members[i].feet);
        crowd->pins.items[--starts[bucket_for(crowd, &members[i], cell)]] =
            (Pinpoint){members[i].feet, cell, i};
    }
}

bool lp_crowd_take(Crowd *crowd, Mover *const *movers, size_t count) {
    size_t first = 0;
    crowd->members.count = 0;
    while (first < count && !(movers[first]->handle.id && takes_part(movers[first]))) first++;
    if (count < 2 || first == count) return true;
    for (crowd->buckets = 16; crowd->buckets < 2 * count;) crowd->buckets *= 2;
    if (!lp_reserve(crowd->allocator, &crowd->members, count) ||
        !lp_reserve(crowd->allocator, &crowd->pins, count) ||
        !lp_reserve(crowd->allocator, &crowd->starts, crowd->buckets + 2))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!movers[i]->handle.id) continue;
        movers[i]->member = (uint32_t)crowd->members.count;
        crowd->members.items[crowd->members.count++] = lp_member_of(movers[i]);
    }
    measure(crowd);
    sort(crowd);
    return true;
}

void lp_crowd_free(Crowd *crowd) {
    lp_free_array(crowd->allocator, &crowd->members);
    lp_free_array(crowd->allocator, &crowd->pins);
    lp_free_array(crowd->allocator, &crowd->starts);
}

/* ---- Searching ---- */

typedef struct Sweep {
    const Crowd *crowd;
    lope_point feet;
    lope_vec up;
    double square; /* of the distance along the floor */
    MemberFn *visit;
    void *user;
} Sweep;

static inline void offer(const Sweep *sweep, const Pinpoint *pin) {
    lope_vec offset = vec_sub(pin->feet, sweep->feet);
    double rise = vec_dot(offset, sweep->up);
    if (vec_dot(offset, offset) - rise * rise <= sweep->square)
        sweep->visit(sweep->user, &sweep->crowd->members.items[pin->member]);
}

static void sweep_cell(const Sweep *sweep, CrowdCell cell) {
    const Crowd *crowd = sweep->crowd;
    const uint32_t *start = &crowd->starts.items[bucket_of(crowd, cell)];
    for (const Pinpoint *pin = crowd->pins.items + start[0]; pin < crowd->pins.items + start[1];
         pin++) {
        if (pin->cell.at[0] == cell.at[0] && pin->cell.at[1] == cell.at[1] &&
            pin->cell.at[2] == cell.at[2])
            offer(sweep, pin);
    }
}

/* How far a drum reaches along an axis, given the part of its own axis along that. */
static double drum_reach(double part, double radius, double height) {
    return radius * sqrt(lp_max(0, 1 - part * part)) + height * fabs(part);
}

void lp_crowd_visit(const Crowd *crowd, lope_point feet, const Member *body, double distance,
                    MemberFn *visit, void *user) {
    double radius = distance + crowd->widest, height = lp_max(body->height, crowd->tallest);
    Sweep sweep = {crowd, feet, body->up, radius * radius, visit, user};
    lope_vec half = {drum_reach(body->up.x, radius, height), drum_reach(body->up.y, radius, height),
                     drum_reach(body->up.z, radius, height)};
    CrowdCell low = cell_at(crowd, vec_sub(feet, half)), at;
    CrowdCell high = cell_at(crowd, vec_min(vec_add(feet, half), crowd->bounds.max));
    size_t ordinary = crowd->starts.items[crowd->buckets];
    for (size_t i = ordinary; i < crowd->members.count; i++)
        visit(user, &crowd->members.items[crowd->pins.items[i].member]);
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) cells *= (double)high.at[axis] - low.at[axis] + 1;
    if (cells > (double)ordinary) {
        for (size_t i = 0; i < ordinary; i++) offer(&sweep, &crowd->pins.items[i]);
        return;
    }
    for (at.at[2] = low.at[2]; at.at[2] <= high.at[2]; at.at[2]++) {
        for (at.at[1] = low.at[1]; at.at[1] <= high.at[1]; at.at[1]++) {
            for (at.at[0] = low.at[0]; at.at[0] <= high.at[0]; at.at[0]++) sweep_cell(&sweep, at);
        }
    }
}
