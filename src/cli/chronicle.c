#include "chronicle.h"

#include "csv.h"
#include "geometry.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* In m, m/s, degrees and degrees/s: a smaller change would not show in the table. */
#define UNSEEN 5e-5

static void list_movers(Chronicle *chronicle) {
    size_t count = lope_world_movers(chronicle->world, NULL, 0);
    LIST_RESERVE(chronicle->movers, count);
    chronicle->movers.count = lope_world_movers(chronicle->world, chronicle->movers.at, count);
}

static void drop_removed(Chronicle *chronicle) {
    size_t kept = 0;
    for (size_t i = 0; i < chronicle->live.count; i++) {
        Track *track = chronicle->live.at[i];
        track->removed = !lope_mover_valid(chronicle->world, track->mover);
        if (track->removed) {
            track->removed_at = lope_world_time(chronicle->world);
        } else {
            chronicle->live.at[kept++] = track;
        }
    }
    chronicle->live.count = kept;
}

/* Movers are listed oldest first, so the new ones are those past the live tracks. */
static void add_new(Chronicle *chronicle) {
    list_movers(chronicle);
    for (size_t i = chronicle->live.count; i < chronicle->movers.count; i++) {
        Track *track = track_create(chronicle->world, chronicle->movers.at[i],
                                    chronicle->tracks.count + 1, &chronicle->plan);
        LIST_ADD(chronicle->tracks, track);
        LIST_ADD(chronicle->live, track);
    }
}

static Track *find_track(const Chronicle *chronicle, lope_mover mover) {
    for (size_t i = chronicle->tracks.count; i-- > 0;)
        if (chronicle->tracks.at[i]->mover.id == mover.id) return chronicle->tracks.at[i];
    return NULL;
}

static bool has_gathered(const Chronicle *chronicle, const Track *track, const lope_event *event) {
    if (event->kind != LOPE_EVENT_BLOCKED || !event->reason) return false;
    if (strcmp(event->reason, "occupied") != 0) return false;
    for (size_t i = 0; i < chronicle->live.count; i++)
        if (chronicle->live.at[i] != track && tracks_share_a_goal(track, chronicle->live.at[i]))
            return true;
    return false;
}

static void take_events(Chronicle *chronicle) {
    const lope_event *event = NULL;
    for (size_t i = 0; (event = lope_world_event(chronicle->world, i)); i++) {
        chronicle->errors += event->kind == LOPE_EVENT_ERROR;
        if (event->kind == LOPE_EVENT_ERROR) continue;
        Track *track = find_track(chronicle, event->mover);
        if (track && has_gathered(chronicle, track, event)) {
            track_gather(track, event->time);
        } else if (track) {
            track_event(track, event, &chronicle->plan);
        }
    }
}

/* "Above" is against the gravity where the first mover starts. */
static Plan choose_plan(Chronicle *chronicle) {
    Plan plan = {lope_frame_identity(), {0, 0, 0}};
    list_movers(chronicle);
    if (chronicle->movers.count)
        plan.origin = lope_mover_position(chronicle->world, chronicle->movers.at[0]);
    lope_vec up = times(lope_world_gravity_at(chronicle->world, plan.origin), -1);
    lope_frame_init(&plan.frame, &up, NULL, NULL);              /* without gravity, +y stays */
    plan.origin = lope_frame_flatten(&plan.frame, plan.origin); /* heights are the world's */
    return plan;
}

static lope_vec choose_sky(const lope_world *world) {
    lope_vec gravity = lope_world_gravity(world);
    return length(gravity) > 0 ? unit(times(gravity, -1)) : lope_frame_identity().up;
}

/* A camera with no target is filmed along with the oldest mover. */
static void film(Chronicle *chronicle) {
    const lope_world *world = chronicle->world;
    size_t count = lope_world_cameras(world, NULL, 0);
    LIST_RESERVE(chronicle->cameras, count);
    lope_world_cameras(world, chronicle->cameras.at, count);
    for (size_t i = 0; i < count && chronicle->live.count; i++) {
        lope_camera camera = chronicle->cameras.at[i];
        Track *track = find_track(chronicle, lope_camera_target(world, camera));
        track_film(track && !track->removed ? track : chronicle->live.at[0], world, camera);
    }
}

static void sample_live(Chronicle *chronicle) {
    for (size_t i = 0; chronicle->sampled && i < chronicle->live.count; i++)
        track_sample(chronicle->live.at[i], &chronicle->plan, chronicle->end);
    if (chronicle->sampled) film(chronicle);
}

static void mark_live(Chronicle *chronicle) {
    for (size_t i = 0; chronicle->sampled && i < chronicle->live.count; i++)
        track_mark(chronicle->live.at[i], chronicle->world, &chronicle->plan);
}

static void write_tick(Chronicle *chronicle, double time) {
    chronicle->end = time;
    sample_live(chronicle);
    for (size_t i = 0; chronicle->csv && i < chronicle->live.count; i++)
        csv_row(chronicle->csv, time, chronicle->live.at[i]);
}

void chronicle_begin(Chronicle *chronicle) {
    chronicle->plan = choose_plan(chronicle);
    chronicle->sky = choose_sky(chronicle->world);
    chronicle->start = chronicle->end = lope_world_time(chronicle->world);
    if (chronicle->csv) csv_header(chronicle->csv);
    add_new(chronicle);
    take_events(chronicle);
    mark_live(chronicle);
    sample_live(chronicle);
}

void chronicle_free(Chronicle *chronicle) {
    for (size_t i = 0; i < chronicle->tracks.count; i++) track_destroy(chronicle->tracks.at[i]);
    free(chronicle->tracks.at);
    free(chronicle->live.at);
    free(chronicle->movers.at);
    free(chronicle->cameras.at);
}

bool chronicle_is_tilted(const Chronicle *chronicle) {
    for (size_t i = 0; i < chronicle->tracks.count; i++)
        if (chronicle->tracks.at[i]->tilted) return true;
    return false;
}

static void replan(lope_point *point, const Plan *from, const Plan *to) {
    *point = plan_point(to, world_point(from, *point));
}

void chronicle_replan(Chronicle *chronicle, Plan plan) {
    for (size_t i = 0; i < chronicle->tracks.count; i++) {
        Track *track = chronicle->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++)
            replan(&track->samples.at[j].position, &chronicle->plan, &plan);
        for (size_t j = 0; j < track->marks.count; j++)
            replan(&track->marks.at[j].position, &chronicle->plan, &plan);
        for (size_t j = 0; j < track->routes.marks.count; j++)
            replan(&track->routes.marks.at[j].position, &chronicle->plan, &plan);
    }
    chronicle->plan = plan;
}

/* A pose dies away slowly, so it is compared as the table would show it. */
static bool same_pose(const State *a, const State *b) {
    return rounded(a->bend, 3) == rounded(b->bend, 3) &&
           rounded(a->lean, 3) == rounded(b->lean, 3) &&
           rounded(a->pitch, 3) == rounded(b->pitch, 3) &&
           rounded(a->stride_phase, 4) == rounded(b->stride_phase, 4) &&
           strcmp(a->gait, b->gait) == 0;
}

static bool is_unchanged(const State *a, const State *b) {
    double change = distance(a->position, b->position) + fabs(a->heading - b->heading) +
                    fabs(a->speed - b->speed) + fabs(a->yaw_rate - b->yaw_rate) +
                    distance(a->frame.up, b->frame.up);
    bool same_order = a->order == b->order &&
                      (!b->order || (is_parked(b) && a->goal_distance == b->goal_distance));
    return change < UNSEEN && same_pose(a, b) && same_order && a->grounded == b->grounded &&
           a->crouched == b->crouched && a->pivoting == b->pivoting && a->mode == b->mode;
}

/* The others change nothing that is recorded, and may go on for ever round a body at rest. */
static bool is_news(const lope_event *event) {
    switch (event->kind) {
    case LOPE_EVENT_MESSAGE:
    case LOPE_EVENT_PUSH:
    case LOPE_EVENT_HIT:
    case LOPE_EVENT_CRUSH:
    case LOPE_EVENT_ENTER:
    case LOPE_EVENT_EXIT: return false;
    default: return true;
    }
}

static bool has_news(lope_world *world) {
    const lope_event *event = NULL;
    for (size_t i = 0; (event = lope_world_event(world, i)); i++)
        if (is_news(event)) return true;
    return false;
}

static bool is_quiet(Chronicle *chronicle) {
    lope_world *world = chronicle->world;
    if (has_news(world) || lope_world_movers(world, NULL, 0) != chronicle->live.count) return false;
    for (size_t i = 0; i < chronicle->live.count; i++) {
        const Track *track = chronicle->live.at[i];
        if (!lope_mover_valid(world, track->mover)) return false;
        State now = read_state(world, track);
        if (!is_unchanged(&track->now, &now)) return false;
    }
    return true;
}

Activity chronicle_take(Chronicle *chronicle) {
    if (chronicle->ticks++ > 0 && chronicle->until_idle && is_quiet(chronicle)) {
        chronicle->quiet++;
        return QUIET;
    }
    for (; chronicle->quiet > 0; chronicle->quiet--)
        write_tick(chronicle, chronicle->end + chronicle->dt);
    size_t before = chronicle->live.count;
    drop_removed(chronicle);
    bool busy = chronicle->live.count < before || has_news(chronicle->world);
    add_new(chronicle);
    for (size_t i = 0; i < chronicle->live.count; i++) {
        track_update(chronicle->live.at[i], chronicle->world, &chronicle->plan, chronicle->dt);
        busy |= track_is_busy(chronicle->live.at[i]);
    }
    take_events(chronicle);
    mark_live(chronicle);
    write_tick(chronicle, lope_world_time(chronicle->world));
    return busy ? BUSY : IDLE;
}
