#include "base/vec.h"
#include "mover/order.h"

/* Metres, and cos 5 degrees. Less than this is not getting anywhere. */
#define HEADWAY 0.25
#define HEADWAY_TURN 0.9962

/* A slow body gets somewhere if it makes this share of the speed that it wants. */
#define HEADWAY_SHARE 0.05

/* A body that scrapes about without getting nearer has this many times blocked_time. */
#define PATIENCE 8.0

/* It waits this many times as long to get past other movers, and in a queue that is moving. */
#define CROWD_PATIENCE 3.0
#define TRAFFIC_PATIENCE 8.0

/* It takes this many changes between forward and back to be rocking, however long a tick is. */
#define LEAST_ROCKS 8.0

/* Metres. A goal_distance that jumps by this much is to another goal, or a new lap. */
#define NEW_GOAL 1.0

static void watch_place(Stall *stall, const Traveller *traveller, const Progress *progress) {
    double time = traveller->steering->settings->blocked_time;
    double headway =
        lp_clamp(HEADWAY_SHARE * progress->wanted_speed * time, HEADWAY / 250, HEADWAY);
    if (vec_distance(stall->place, traveller->position) < headway &&
        vec_dot(stall->heading, traveller->frame->forward) > HEADWAY_TURN) {
        return;
    }
    stall->place = traveller->position;
    stall->heading = traveller->frame->forward;
    stall->still = 0;
}

static void watch_distance(Stall *stall, const Traveller *traveller) {
    const lope_steering *steering = traveller->steering;
    double distance = steering->facts.goal_distance;
    bool new_goal = distance > stall->nearest + NEW_GOAL + 2 * steering->facts.turn_radius +
                                   steering->settings->length;
    if (stall->futile > 0 && distance > stall->nearest - HEADWAY && !new_goal) return;
    stall->nearest = distance;
    stall->futile = 0;
}

bool lp_stall_watch(Stall *stall, const Traveller *traveller, const Progress *progress) {
    watch_place(stall, traveller, progress);
    watch_distance(stall, traveller);
    if (progress->hindrance == HINDRANCE_NONE) return false;
    bool traffic = progress->hindrance == HINDRANCE_TRAFFIC;
    bool crowd = progress->hindrance == HINDRANCE_CROWD;
    double time = traveller->steering->settings->blocked_time;
    double dt = progress->reverses ? lp_min(traveller->dt, time / LEAST_ROCKS) : traveller->dt;
    stall->still += traffic ? 0 : dt / (crowd ? CROWD_PATIENCE : 1);
    stall->futile += dt / (traffic ? TRAFFIC_PATIENCE : 1);
    return stall->still >= time || stall->futile >= PATIENCE * time;
}
