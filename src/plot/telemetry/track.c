#include "plot/telemetry/track.h"

#include "plot/map/routes.h"
#include "support/geometry.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TELEPORT_GAP 1.0   /* m beyond what the speed explains; more than any push */
#define LEVEL_COSINE 0.996 /* 5 degrees: a map from above is true to within half a percent */
#define NEW_GROUND 0.01    /* m outside `visited` that counts as a new place */

/* Transports the compass to a new up. It is rebuilt from the body's frame, because a gravity flip
 * rolls each frame about its own forward axis. */
static lope_frame carry_compass(const MoverState *before, lope_vec up) {
    if (vec_distance(before->frame.up, up) == 0) return before->compass;
    lope_frame compass = before->frame;
    lope_frame_set_up(&compass, up, NULL);
    lope_frame_turn(&compass, -before->heading, NULL);
    return compass;
}

MoverState read_state(lope_world *world, const Track *track) {
    lope_mover mover = track->mover;
    lope_frame frame = lope_mover_frame(world, mover);
    lope_frame compass = carry_compass(&track->now, frame.up);
    const lope_facts *facts = lope_steering_facts(lope_mover_steering(world, mover));
    double speed = lope_mover_speed(world, mover);
    const char *gait = lope_mover_gait(world, mover);
    MoverState state = {
        .position = lope_mover_position(world, mover),
        .frame = frame,
        .compass = compass,
        .heading = lope_frame_yaw_to(&compass, frame.forward),
        .speed = facts->speed < 0 ? -speed : speed,
        .yaw_rate = facts->yaw_rate,
        .goal_distance = facts->goal_distance,
        .pace = vec_length(lope_mover_velocity(world, mover)),
        .bend = lope_mover_bend(world, mover),
        .lean = lope_mover_lean(world, mover),
        .pitch = lope_mover_pitch(world, mover),
        .stride_phase = lope_mover_stride_phase(world, mover),
        .pivoting = facts->pivoting,
        .crouched = lope_mover_crouched(world, mover),
        .self_propelled = facts->yaw_rate != 0 ||
                          vec_length(lope_mover_wanted_velocity(world, mover)) > STILL_SPEED,
        .grounded = lope_mover_grounded(world, mover),
        .mode = lope_mover_mode(world, mover),
        .order = lope_mover_order(world, mover),
    };
    (void)snprintf(state.gait, sizeof state.gait, "%s", gait ? gait : "");
    const char *limit = lope_mover_limited_by(world, mover);
    if (limit) (void)snprintf(state.limited_by.text, sizeof state.limited_by.text, "%s", limit);
    if (track->script) state.states = behaviour_states(track->script, mover, false);
    return state;
}

bool is_parked(const MoverState *state) {
    return strcmp(state->mode, "none") == 0 || strcmp(state->mode, "external") == 0;
}

static void read_size(Track *track, const lope_world *world) {
    const lope_tuning *tuning = lope_mover_tuning(world, track->mover);
    lope_tuning_get(tuning, "radius", &track->radius, NULL);
    lope_tuning_get(tuning, "length", &track->length, NULL);
    lope_tuning_get(tuning, "height", &track->height, NULL);
    lope_tuning_get(tuning, "step_height", &track->step_height, NULL);
    track->length = fmax(track->length, 2 * track->radius);
}

static void take_state(Track *track, lope_world *world, const Projection *projection) {
    track->now = read_state(world, track);
    track->tilted |= vec_dot(track->now.frame.up, projection->frame.up) < LEVEL_COSINE;
    read_size(track, world);
    const lope_facts *facts = lope_steering_facts(lope_mover_steering(world, track->mover));
    if (facts->has_goal) track->goal = facts->goal;
    track->had_goal |= facts->has_goal;
}

Track *track_create(lope_world *world, lope_mover mover, size_t id, const Projection *projection) {
    char unnamed[32];
    (void)snprintf(unnamed, sizeof unnamed, "mover %zu", id);
    const char *name = lope_mover_name(world, mover);
    Track *track = allocate(1, sizeof *track);
    *track = (Track){
        .mover = mover,
        .id = id,
        .name = text_clean(name && *name ? name : unnamed),
        .named = name && *name,
        .now = {.frame = projection->frame, .compass = projection->frame},
        .visited = no_bounds(),
        .stride = 1,
        .goal_time = -INFINITY,
        .path_time = -INFINITY,
    };
    take_state(track, world, projection);
    return track;
}

void track_destroy(Track *track) {
    lope_path_release(track->path);
    lope_path_release(track->routes.path);
    free(track->routes.marks.at);
    free(track->routes.partial.at);
    free(track->marks.at);
    free(track->prints.at);
    free(track->footings.at);
    free(track->gaits.at);
    free(track->spans.at);
    free(track->camera_samples.at);
    free(track->samples.at);
    free(track->blocked_reason);
    free(track->name);
    free(track);
}

void track_add_mark(Track *track, MarkKind kind, lope_point position, double time) {
    if (track->marks.count < MAX_MARKS)
        LIST_ADD(track->marks, (TrackMark){kind, position, .time = time});
}

/* A pivot is marked where the body has braked to, not where it was asked for. */
static void move_pivot_mark(Track *track, lope_point position) {
    size_t i = track->marks.count;
    if (i == MAX_MARKS) return;
    while (i > 0 && track->marks.at[i - 1].kind != MARK_PIVOT) i--;
    if (i > 0) track->marks.at[i - 1].position = position;
}

void track_update(Track *track, lope_world *world, const Projection *projection, double dt) {
    MoverState before = track->now;
    take_state(track, world, projection);
    const MoverState *now = &track->now;
    lope_vec step = vec_sub(now->position, before.position);
    double moved = vec_length(lope_frame_flatten(&now->frame, step));
    double rose = fabs(vec_dot(step, now->frame.up)) - track->step_height;
    track->teleported = fmax(moved, rose) > fmax(before.pace, now->pace) * dt + TELEPORT_GAP;
    if (!track->teleported) track->travelled += moved;
    track->top_speed = fmax(track->top_speed, fabs(now->speed));
    if (before.pivoting) move_pivot_mark(track, project_point(projection, before.position));
}

static void note_arrival(Track *track, double time) {
    track->arrivals++;
    track->last_arrival = time;
    track->gathered = false;
    track->goal_time = -INFINITY; /* the next goal gets its own mark, however soon */
    track_end_route(track);
}

void track_gather(Track *track, double time) {
    note_arrival(track, time);
    track->gathered = true;
    track->shortfall = vec_distance(track->now.position, track->goal);
}

/* Goals count as shared when they are too close for both bodies to stand on. */
bool track_is_under_way(const Track *track) {
    return track->now.order && !track->removed && strcmp(track->now.order, "go_along") != 0;
}

bool tracks_share_a_goal(const Track *a, const Track *b) {
    return a->had_goal && b->had_goal &&
           vec_distance(a->goal, b->goal) < (a->length + b->length) / 2;
}

void track_event(Track *track, const lope_event *event, const Projection *projection) {
    lope_point here = project_point(projection, track->now.position);
    if (event->kind == LOPE_EVENT_ARRIVE) {
        note_arrival(track, event->time);
    } else if (event->kind == LOPE_EVENT_BLOCKED) {
        track->blocks++;
        track->last_blocked = event->time;
        free(track->blocked_reason);
        track->blocked_reason = text_clean(event->reason ? event->reason : "no reason given");
        track_add_mark(track, MARK_BLOCKED, here, event->time);
        track_end_route(track);
    } else if (event->kind == LOPE_EVENT_PIVOT_START) {
        track->pivots++;
        track_add_mark(track, MARK_PIVOT, here, event->time);
    } else if (event->kind == LOPE_EVENT_JUMP) {
        track->jumps++;
        lope_point before = track->samples.count ? LIST_LAST(track->samples).position : here;
        track_add_mark(track, MARK_JUMP, before, event->time);
    }
}

/* A body that bobs or rides to and fro never comes to rest, so a passive body counts as busy only
 * while it reaches new places. */
bool track_is_busy(Track *track) {
    lope_point here = track->now.position, min = track->visited.min, max = track->visited.max;
    bool driven = !is_parked(&track->now) && (track->now.order || track->now.self_propelled);
    lope_point nearest = {clamp(here.x, min.x, max.x), clamp(here.y, min.y, max.y),
                          clamp(here.z, min.z, max.z)};
    if (!driven && vec_distance(here, nearest) < NEW_GROUND) return false;
    if (driven) track->visited = no_bounds();
    enclose(&track->visited, here, 0);
    return true;
}
