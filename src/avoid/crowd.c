/* Takes the copy. */
#include "avoid/crowd.h"

#include "avoid/separation_plane.h"
#include "collide/motion.h"

/* m/s. A mover with no order that is slower than this is going nowhere. */
#define IDLE_SPEED 0.05

/* Seconds without headway after which a mover wants room. */
#define PRESSES_AFTER 0.4
#define JAMMED_AFTER 5.0

static bool takes_part(const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    return settings->solid || (settings->avoid && mover_has_order(mover));
}

static lope_vec next_step(const Mover *mover) {
    lope_vec velocity = mover->velocity;
    if (mover->mode == MODE_FALL)
        velocity = vec_add_scaled(velocity, mover->gravity, mover->dt / 2);
    return vec_scale(velocity, mover->dt);
}

static inline void copy_body(Member *member, const Mover *mover) {
    const Settings *settings = mover_settings(mover);
    member->handle = mover->handle;
    member->serial = mover->serial;
    member->feet = mover->stance.feet;
    member->up = mover_up(mover);
    member->forward = mover->stance.frame.forward;
    member->velocity = mover->velocity;
    member->carried = mover->carried;
    member->carried_turn = mover->carried_turn;
    member->pitch = mover->stance.pitch;
    member->mass = settings->mass;
    member->load = is_mover(mover->ground.solid) ? settings->mass * settings->weight_scale : 0;
    member->falling = mover->mode == MODE_FALL;
    member->standing = mover_stands(mover) || mover->mode == MODE_EXTERNAL;
    member->step = member->standing ? VEC_ZERO : next_step(mover);
    member->radius = mover->size.radius;
    member->half_length = mover->body.half_length;
    member->height = mover->size.height;
    member->priority = settings->priority;
    member->groups = (uint32_t)settings->groups;
    member->ignored = (uint32_t)settings->ignore_groups;
    member->solid = settings->solid;
    member->pushable = mover->mode != MODE_NONE && mover->mode != MODE_EXTERNAL &&
                       mover->presence != PRESENCE_SHOWN;
}

static inline bool is_on_the_move(const Mover *mover) {
    lope_vec own = mover_own_velocity(mover);
    return vec_dot(own, own) > IDLE_SPEED * IDLE_SPEED;
}

static inline void copy_errand(Member *member, const Mover *mover) {
    const Dodge *dodge = mover_dodge(mover);
    bool has_end =
        mover_order(mover)->kind == ORDER_GO_TO || mover_order(mover)->kind == ORDER_FOLLOW;
    member->busy =
        (mover->aim.kind != AIM_NONE && mover->mode != MODE_NONE) || is_on_the_move(mover);
    member->goal = has_end ? mover_order(mover)->course.goal : mover->last_go_to.goal;
    member->has_goal = mover_order(mover)->kind == ORDER_GO_TO || mover->last_go_to.reached;
    member->goal_distance = mover->steering.facts.goal_distance;
    member->place = dodge->place;
    member->opposed = dodge->opposed;
    member->off_lane = dodge->off_lane;
    member->stubborn = mover->age < dodge->stubborn_until;
}

static inline void copy_wish(Member *member, const Mover *mover) {
    const Dodge *dodge = mover_dodge(mover);
    const Aim *aim = &mover->aim;
    member->avoids = member->presses = member->jammed = false;
    member->wish = VEC_ZERO;
    member->depth = 0;
    member->yields_to = (lope_mover){0};
    if (aim->kind != AIM_TARGET || aim->settled || mover->mode == MODE_NONE) return;
    member->avoids = mover_settings(mover)->avoid && mover->mode != MODE_CUSTOM;
    if (mover->age < dodge->yield_until) {
        member->wish = dodge->direction;
        member->presses = dodge->stalled > PRESSES_AFTER / 2;
        member->depth = dodge->depth;
        member->yields_to = dodge->yields_to;
    } else {
        member->wish = vec_unit(vec_flatten(aim->way, member->up));
        member->presses = dodge->stalled > PRESSES_AFTER && !dodge->place;
        member->jammed = member->presses && dodge->stalled > JAMMED_AFTER;
    }
    for (size_t i = 0; member->presses && i < MOST_HITS; i++)
        member->blockers[i] = i < mover->hit_count ? mover->hits[i].mover : (lope_mover){0};
}

double lp_touching_distance(const Mover *mover, const Mover *other) {
    Member own, its;
    copy_body(&own, mover);
    copy_body(&its, other);
    return lp_members_touch_at(&own, &its);
}

lope_vec lp_way_out_of(const Mover *mover, const Mover *other) {
    Member own, its;
    copy_body(&own, mover);
    copy_body(&its, other);
    if (!own.pushable || !own.solid || !its.solid || members_ignore(&own, &its)) return VEC_ZERO;
    Pair pair = lp_pair(&own, &its), in_space;
    if (!lp_are_side_by_side(&own, &its, pair, &in_space)) pair = in_space;
    return pair.gap < -BODY_SKIN ? vec_scale(pair.normal, -pair.gap) : VEC_ZERO;
}

bool lp_crowd_take(Crowd *crowd, Mover *const *movers, size_t count) {
    size_t first = 0;
    crowd->members.count = 0;
    while (first < count && !(movers[first]->handle.id && takes_part(movers[first]))) first++;
    if (count < 2 || first == count) return true;
    for (crowd->buckets = 16; crowd->buckets < 2 * count;) crowd->buckets *= 2;
    if (!lp_reserve(crowd->allocator, &crowd->members, count) ||
        !lp_reserve(crowd->allocator, &crowd->pins, count) ||
        !lp_reserve(crowd->allocator, &crowd->starts, (size_t)crowd->buckets + 2))
        return false;
    Member *member = crowd->members.items;
    uint32_t taken = 0;
    crowd->all_stand = true;
    for (size_t i = 0; i < count; i++) {
        Mover *mover = movers[i];
        if (!mover->handle.id) continue;
        mover->member = taken++;
        copy_body(member, mover);
        crowd->all_stand &= member->standing;
        copy_errand(member, mover);
        copy_wish(member++, mover);
    }
    crowd->members.count = taken;
    lp_crowd_lay_grid(crowd);
    return true;
}

/* Those that stand do not need to know, since their separation planes go with them. */
void lp_crowd_follow_platforms(Crowd *crowd, Mover *const *movers, size_t count,
                               const CollisionWorld *collision) {
    if (crowd->members.count == 0 || crowd->all_stand || !collision_is_restless(collision)) return;
    for (size_t i = 0; i < count; i++) {
        const Mover *mover = movers[i];
        if (!mover->handle.id || mover->mode != MODE_WALK || !mover_stands(mover)) continue;
        Member *member = &crowd->members.items[mover->member];
        lope_motion motion = lp_mover_platform_motion(mover, collision);
        if (motion_has_mass(&motion)) continue; /* that carries it only in part */
        member->carried = vec_scale(motion_step(&motion, member->feet, mover->dt), 1 / mover->dt);
        member->carried_turn = vec_dot(motion.spin, member->up);
        crowd->fastest_carried = lp_max(crowd->fastest_carried, vec_length(member->carried));
    }
}

void lp_crowd_free(Crowd *crowd) {
    lp_free_array(crowd->allocator, &crowd->members);
    lp_free_array(crowd->allocator, &crowd->pins);
    lp_free_array(crowd->allocator, &crowd->starts);
}
