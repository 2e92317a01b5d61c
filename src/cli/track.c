#include "track.h"

#include "geometry.h"
#include "reasons.h"
#include "routes.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SAMPLES 8192    /* for each mover: several for each pixel of a chart */
#define MAX_MARKS 4096      /* for each mover: more would only blot the picture */
#define TELEPORT_GAP 1.0    /* m beyond what its speed explains: more than any shove */
#define SAME_GOAL 0.01      /* m: too close to tell apart in a picture */
#define RESTLESS_TIME 0.26  /* s: a goal or path that changes sooner is tracking something */
#define PATH_TOLERANCE 0.02 /* m and degrees: the waypoints that Lua gives by default */
#define PATH_MAX_TURN 10.0
#define LEVEL_COSINE 0.996 /* 5 degrees: a map from above is true to within half a percent */
#define NEW_GROUND 0.01    /* m: a body that is carried no further has been there before */
#define STILL_SPEED 0.01   /* m/s: would be printed as 0.00 */

lope_vec plan_direction(const Plan *plan, lope_vec direction) {
    lope_vec local = lope_frame_to_local(&plan->frame, direction);
    return (lope_vec){local.x, local.z, local.y};
}

lope_point plan_point(const Plan *plan, lope_point point) {
    return plan_direction(plan, subtract(point, plan->origin));
}

lope_vec world_direction(const Plan *plan, lope_vec direction) {
    return lope_frame_to_world(&plan->frame, (lope_vec){direction.x, direction.z, direction.y});
}

lope_point world_point(const Plan *plan, lope_point point) {
    return add(plan->origin, world_direction(plan, point));
}

/* It goes by way of the body's frame, since a flip rolls each frame about its own forward. */
static lope_frame carry_compass(const State *before, lope_vec up) {
    if (distance(before->frame.up, up) == 0) return before->compass;
    lope_frame compass = before->frame;
    lope_frame_set_up(&compass, up, NULL);
    lope_frame_turn(&compass, -before->heading, NULL);
    return compass;
}

State read_state(lope_world *world, const Track *track) {
    lope_mover mover = track->mover;
    lope_frame frame = lope_mover_frame(world, mover);
    lope_frame compass = carry_compass(&track->now, frame.up);
    const lope_facts *facts = lope_steering_facts(lope_mover_steering(world, mover));
    double speed = lope_mover_speed(world, mover);
    const char *gait = lope_mover_gait(world, mover);
    State state = {
        .position = lope_mover_position(world, mover),
        .frame = frame,
        .compass = compass,
        .heading = lope_frame_yaw_to(&compass, frame.forward),
        .speed = facts->speed < 0 ? -speed : speed,
        .yaw_rate = facts->yaw_rate,
        .goal_distance = facts->goal_distance,
        .pace = length(lope_mover_velocity(world, mover)),
        .bend = lope_mover_bend(world, mover),
        .lean = lope_mover_lean(world, mover),
        .pitch = lope_mover_pitch(world, mover),
        .stride_phase = lope_mover_stride_phase(world, mover),
        .pivoting = facts->pivoting,
        .crouched = lope_mover_crouched(world, mover),
        .striving =
            facts->yaw_rate != 0 || length(lope_mover_wanted_velocity(world, mover)) > STILL_SPEED,
        .grounded = lope_mover_grounded(world, mover),
        .mode = lope_mover_mode(world, mover),
        .order = lope_mover_order(world, mover),
    };
    (void)snprintf(state.gait, sizeof state.gait, "%s", gait ? gait : "");
    return state;
}

bool is_parked(const State *state) {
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

static void take_state(Track *track, lope_world *world, const Plan *plan) {
    track->now = read_state(world, track);
    track->tilted |= dot(track->now.frame.up, plan->frame.up) < LEVEL_COSINE;
    read_size(track, world);
    const lope_facts *facts = lope_steering_facts(lope_mover_steering(world, track->mover));
    if (facts->has_goal) track->goal = facts->goal;
    track->had_goal |= facts->has_goal;
}

Track *track_create(lope_world *world, lope_mover mover, size_t id, const Plan *plan) {
    char unnamed[32];
    (void)snprintf(unnamed, sizeof unnamed, "mover %zu", id);
    const char *name = lope_mover_name(world, mover);
    Track *track = allocate(1, sizeof *track);
    *track = (Track){
        .mover = mover,
        .id = id,
        .name = text_clean(name && *name ? name : unnamed),
        .named = name && *name,
        .now = {.frame = plan->frame, .compass = plan->frame},
        .haunt = no_bounds(),
        .stride = 1,
        .goal_time = -INFINITY,
        .path_time = -INFINITY,
    };
    take_state(track, world, plan);
    return track;
}

void track_destroy(Track *track) {
    lope_path_release(track->path);
    lope_path_release(track->routes.path);
    free(track->routes.marks.at);
    free(track->marks.at);
    free(track->spells.at);
    free(track->shots.at);
    free(track->samples.at);
    free(track->blocked_reason);
    free(track->name);
    free(track);
}

static void add_mark(Track *track, MarkKind kind, lope_point position, double time) {
    if (track->marks.count < MAX_MARKS) LIST_ADD(track->marks, (Mark){kind, position, time, false});
}

/* A pivot is marked where the body has braked to, not where it was asked for. */
static void move_pivot_mark(Track *track, lope_point position) {
    size_t i = track->marks.count;
    if (i == MAX_MARKS) return;
    while (i > 0 && track->marks.at[i - 1].kind != MARK_PIVOT) i--;
    if (i > 0) track->marks.at[i - 1].position = position;
}

void track_update(Track *track, lope_world *world, const Plan *plan, double dt) {
    State before = track->now;
    take_state(track, world, plan);
    const State *now = &track->now;
    lope_vec step = subtract(now->position, before.position);
    double moved = length(lope_frame_flatten(&now->frame, step));
    double rose = fabs(dot(step, now->frame.up)) - track->step_height;
    track->teleported = fmax(moved, rose) > fmax(before.pace, now->pace) * dt + TELEPORT_GAP;
    if (!track->teleported) track->travelled += moved;
    track->top_speed = fmax(track->top_speed, fabs(now->speed));
    if (before.pivoting) move_pivot_mark(track, plan_point(plan, before.position));
}

static void note_arrival(Track *track, double time) {
    track->arrivals++;
    track->last_arrival = time;
    track->gathered = false;
    track->goal_time = -INFINITY; /* so the next goal is a new one, however soon it comes */
    track_end_route(track);
}

void track_gather(Track *track, double time) {
    note_arrival(track, time);
    track->gathered = true;
    track->shortfall = distance(track->now.position, track->goal);
}

/* Or goals so near that the two cannot stand on both, whichever way they face. */
bool tracks_share_a_goal(const Track *a, const Track *b) {
    return a->had_goal && b->had_goal && distance(a->goal, b->goal) < (a->length + b->length) / 2;
}

void track_event(Track *track, const lope_event *event, const Plan *plan) {
    lope_point here = plan_point(plan, track->now.position);
    if (event->kind == LOPE_EVENT_ARRIVE) {
        note_arrival(track, event->time);
    } else if (event->kind == LOPE_EVENT_BLOCKED) {
        track->blocks++;
        track->last_blocked = event->time;
        free(track->blocked_reason);
        track->blocked_reason = text_clean(event->reason ? event->reason : "no reason given");
        add_mark(track, MARK_BLOCKED, here, event->time);
        track_end_route(track);
    } else if (event->kind == LOPE_EVENT_PIVOT_START) {
        track->pivots++;
        add_mark(track, MARK_PIVOT, here, event->time);
    } else if (event->kind == LOPE_EVENT_JUMP) {
        track->jumps++;
        lope_point before = track->samples.count ? LIST_LAST(track->samples).position : here;
        add_mark(track, MARK_JUMP, before, event->time);
    }
}

/* A body that bobs, or rides to and fro, never comes to rest. It is done once it stops getting to
 * new places. */
bool track_is_busy(Track *track) {
    lope_point here = track->now.position, min = track->haunt.min, max = track->haunt.max;
    bool driven = !is_parked(&track->now) && (track->now.order || track->now.striving);
    lope_point nearest = {clamp(here.x, min.x, max.x), clamp(here.y, min.y, max.y),
                          clamp(here.z, min.z, max.z)};
    if (!driven && distance(here, nearest) < NEW_GROUND) return false;
    if (driven) track->haunt = no_bounds();
    enclose(&track->haunt, here, 0);
    return true;
}

/* ---- For the picture ---- */

static void halve_shots(Track *track) {
    size_t kept = 0;
    for (size_t i = 0; i < track->shots.count; i++)
        if (track->shots.at[i].tick % track->stride == 0)
            track->shots.at[kept++] = track->shots.at[i];
    track->shots.count = kept;
}

static void halve_samples(Track *track) {
    Sample *samples = track->samples.at;
    size_t kept = 1;
    for (size_t i = 2; i < track->samples.count; i += 2, kept++) {
        bool teleported = samples[i - 1].teleported || samples[i].teleported;
        samples[kept] = samples[i];
        samples[kept].teleported = teleported;
    }
    track->samples.count = kept;
    track->stride *= 2;
    halve_shots(track);
}

/* A state is that of the tick which it ends. */
static void note_mode(Track *track, double time) {
    const State *now = &track->now;
    Spell spell = {track->samples.count ? LIST_LAST(track->samples).time : time, now->mode,
                   now->crouched && now->grounded};
    const Spell *last = track->spells.count ? &LIST_LAST(track->spells) : NULL;
    if (last && last->mode == spell.mode && last->crouched == spell.crouched) return;
    if (last && last->start == spell.start) track->spells.count--;
    LIST_ADD(track->spells, spell);
}

static Axis narrow(lope_vec v) {
    return (Axis){(float)v.x, (float)v.y, (float)v.z};
}

void track_sample(Track *track, const Plan *plan, double time) {
    const State *now = &track->now;
    Sample sample = {plan_point(plan, now->position),
                     time,
                     (float)now->heading,
                     (float)now->speed,
                     (float)now->yaw_rate,
                     narrow(now->frame.up),
                     narrow(now->frame.forward),
                     track->spine,
                     now->grounded,
                     track->teleported,
                     false};
    note_mode(track, time);
    bool last_is_off_stride = track->ticks > 0 && (track->ticks - 1) % track->stride != 0;
    if (last_is_off_stride)
        sample.teleported |= track->samples.at[--track->samples.count].teleported;
    LIST_ADD(track->samples, sample);
    if (track->ticks++ == MAX_SAMPLES * track->stride) halve_samples(track);
}

void track_film(Track *track, const lope_world *world, lope_camera camera) {
    Shot shot = {track->ticks - 1, lope_camera_position(world, camera),
                 lope_camera_look(world, camera)};
    if (shot.tick % track->stride == 0) LIST_ADD(track->shots, shot);
}

static void mark_goal(Track *track, lope_point goal, double time) {
    Mark *last = track->goal_mark ? &track->marks.at[track->goal_mark - 1] : NULL;
    if (last && distance(last->position, goal) < SAME_GOAL) return;
    if (last && time - track->goal_time < RESTLESS_TIME) {
        last->position = goal;
    } else if (track->marks.count < MAX_MARKS) {
        add_mark(track, MARK_GOAL, goal, time);
        track->goal_mark = track->marks.count;
    }
    track->goal_time = time;
}

void add_waypoints(Marks *marks, const lope_path *path, const Plan *plan, size_t most) {
    size_t count = lope_path_waypoints(path, PATH_TOLERANCE, PATH_MAX_TURN, NULL, 0, NULL);
    if (count > most) count = most;
    lope_point *points = allocate(count, sizeof *points);
    lope_path_waypoints(path, PATH_TOLERANCE, PATH_MAX_TURN, points, count, NULL);
    for (size_t i = 0; i < count; i++)
        LIST_ADD(*marks,
                 (Mark){i ? MARK_PATH : MARK_PATH_START, plan_point(plan, points[i]), 0, false});
    free(points);
}

static Spine read_spine(const Track *track, const lope_world *world) {
    Spine spine = {{0}, {0}};
    lope_frame frame = lope_mover_frame(world, track->mover);
    double cap = track->radius / track->length; /* the share of each round end */
    for (int i = 0; cap < 0.5 && i < SPINE_POINTS; i++) {
        lope_place place = {.position = track->now.position};
        lope_mover_spine(world, track->mover, cap + (1 - 2 * cap) * i / (SPINE_POINTS - 1), &place,
                         NULL);
        lope_vec local = lope_frame_to_local(&frame, subtract(place.position, track->now.position));
        spine.right[i] = (float)local.x;
        spine.behind[i] = (float)local.z;
    }
    return spine;
}

/* Whatever path it is on then stands in for a route, be it a detour. */
static bool is_routed(const Track *track, const lope_world *world) {
    return track->now.order && strcmp(track->now.order, "go_to") == 0 &&
           lope_world_surface_for(world, lope_mover_tuning(world, track->mover)).id;
}

void track_mark(Track *track, lope_world *world, const Plan *plan) {
    track->spine = read_spine(track, world);
    double time = lope_world_time(world);
    const lope_facts *facts = lope_steering_facts(lope_mover_steering(world, track->mover));
    if (facts->has_goal) mark_goal(track, plan_point(plan, facts->goal), time);

    lope_path *path = lope_mover_path(world, track->mover);
    if (path && is_routed(track, world)) {
        track_route(track, path, plan);
        return;
    }
    if (!path || path == track->path || time - track->path_time < RESTLESS_TIME) return;
    add_waypoints(&track->marks, path, plan, MAX_MARKS - track->marks.count);
    lope_path_release(track->path);
    track->path = lope_path_retain(path); /* so that a new path cannot take its address */
    track->path_time = time;
}

/* ---- The outcome ---- */

#define LONGEST_MODE 32 /* characters */
#define SAY(outcome, ...) (void)snprintf((outcome).text, sizeof(outcome).text, __VA_ARGS__)

Outcome track_outcome(const Track *track) {
    const State *now = &track->now;
    Outcome outcome = {.why = ""};
    if (track->blocks) {
        SAY(outcome, "blocked after %.2f s (%s)", track->last_blocked, track->blocked_reason);
        outcome.why = reason_in_words(track->blocked_reason);
    } else if (track->removed) {
        SAY(outcome, "removed after %.2f s", track->removed_at);
    } else if (now->order && isfinite(now->goal_distance)) {
        SAY(outcome, "still under way, %.2f m to go", now->goal_distance);
    } else if (now->order) {
        SAY(outcome, "still under way");
    } else if (track->gathered) {
        SAY(outcome, "gathered after %.2f s, %.1f m from its goal", track->last_arrival,
            track->shortfall);
    } else if (track->arrivals) {
        SAY(outcome, "arrived after %.2f s", track->last_arrival);
    } else if (strcmp(now->mode, "walk") != 0 && strcmp(now->mode, "fall") != 0) {
        char *mode = text_clean(now->mode);
        SAY(outcome, "in mode %.*s", (int)text_prefix(mode, LONGEST_MODE), mode);
        free(mode);
    } else if (fabs(now->speed) > STILL_SPEED || !now->grounded) {
        SAY(outcome, "%s", now->grounded ? "moving" : "in the air");
    } else {
        SAY(outcome, "at rest");
    }
    return outcome;
}
