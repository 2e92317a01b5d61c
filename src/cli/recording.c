#include "recording.h"

#include "csv.h"
#include "geometry.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* In m, m/s, degrees and degrees/s: a smaller change would not show in the table. */
#define UNSEEN 5e-5

static void list_movers(Recording *recording) {
    size_t count = lope_world_movers(recording->world, NULL, 0);
    LIST_RESERVE(recording->movers, count);
    recording->movers.count = lope_world_movers(recording->world, recording->movers.at, count);
}

static void drop_removed(Recording *recording) {
    size_t kept = 0;
    for (size_t i = 0; i < recording->live.count; i++) {
        Track *track = recording->live.at[i];
        track->removed = !lope_mover_valid(recording->world, track->mover);
        if (track->removed) {
            track->removed_at = lope_world_time(recording->world);
        } else {
            recording->live.at[kept++] = track;
        }
    }
    recording->live.count = kept;
}

/* Movers are listed oldest first, so the new ones are those past the live tracks. */
static void add_new(Recording *recording) {
    list_movers(recording);
    for (size_t i = recording->live.count; i < recording->movers.count; i++) {
        Track *track = track_create(recording->world, recording->movers.at[i],
                                    recording->tracks.count + 1, &recording->plan);
        LIST_ADD(recording->tracks, track);
        LIST_ADD(recording->live, track);
    }
}

static Track *find_track(const Recording *recording, lope_mover mover) {
    for (size_t i = recording->tracks.count; i-- > 0;)
        if (recording->tracks.at[i]->mover.id == mover.id) return recording->tracks.at[i];
    return NULL;
}

static bool has_gathered(const Recording *recording, const Track *track, const lope_event *event) {
    if (event->kind != LOPE_EVENT_BLOCKED || !event->reason) return false;
    if (strcmp(event->reason, "occupied") != 0) return false;
    for (size_t i = 0; i < recording->live.count; i++)
        if (recording->live.at[i] != track && tracks_share_a_goal(track, recording->live.at[i]))
            return true;
    return false;
}

static void take_events(Recording *recording) {
    const lope_event *event = NULL;
    for (size_t i = 0; (event = lope_world_event(recording->world, i)); i++) {
        recording->errors += event->kind == LOPE_EVENT_ERROR;
        Track *track = find_track(recording, event->mover);
        if (track && has_gathered(recording, track, event)) {
            track_gather(track, event->time);
        } else if (track) {
            track_event(track, event, &recording->plan);
        }
    }
}

/* "Above" is against the gravity where the first mover starts. */
static Plan choose_plan(Recording *recording) {
    Plan plan = {lope_frame_identity(), {0, 0, 0}};
    list_movers(recording);
    if (recording->movers.count)
        plan.origin = lope_mover_position(recording->world, recording->movers.at[0]);
    lope_vec up = times(lope_world_gravity_at(recording->world, plan.origin), -1);
    lope_frame_init(&plan.frame, &up, NULL, NULL);              /* without gravity, +y stays */
    plan.origin = lope_frame_flatten(&plan.frame, plan.origin); /* heights are the world's */
    return plan;
}

static lope_vec choose_sky(const lope_world *world) {
    lope_vec gravity = lope_world_gravity(world);
    return length(gravity) > 0 ? unit(times(gravity, -1)) : lope_frame_identity().up;
}

/* A camera with no target is filmed along with the oldest mover. */
static void film(Recording *recording) {
    const lope_world *world = recording->world;
    size_t count = lope_world_cameras(world, NULL, 0);
    LIST_RESERVE(recording->cameras, count);
    lope_world_cameras(world, recording->cameras.at, count);
    for (size_t i = 0; i < count && recording->live.count; i++) {
        lope_camera camera = recording->cameras.at[i];
        Track *track = find_track(recording, lope_camera_target(world, camera));
        track_film(track && !track->removed ? track : recording->live.at[0], world, camera);
    }
}

static void sample_live(Recording *recording) {
    for (size_t i = 0; recording->sampled && i < recording->live.count; i++)
        track_sample(recording->live.at[i], &recording->plan, recording->end);
    if (recording->sampled) film(recording);
}

static void mark_live(Recording *recording) {
    for (size_t i = 0; recording->sampled && i < recording->live.count; i++)
        track_mark(recording->live.at[i], recording->world, &recording->plan);
}

static void write_tick(Recording *recording, double time) {
    recording->end = time;
    sample_live(recording);
    for (size_t i = 0; recording->csv && i < recording->live.count; i++)
        csv_row(recording->csv, time, recording->live.at[i]);
}

void recording_begin(Recording *recording) {
    recording->plan = choose_plan(recording);
    recording->sky = choose_sky(recording->world);
    recording->start = recording->end = lope_world_time(recording->world);
    if (recording->csv) csv_header(recording->csv);
    add_new(recording);
    take_events(recording);
    mark_live(recording);
    sample_live(recording);
}

void recording_free(Recording *recording) {
    for (size_t i = 0; i < recording->tracks.count; i++) track_destroy(recording->tracks.at[i]);
    free(recording->tracks.at);
    free(recording->live.at);
    free(recording->movers.at);
    free(recording->cameras.at);
}

bool recording_is_tilted(const Recording *recording) {
    for (size_t i = 0; i < recording->tracks.count; i++)
        if (recording->tracks.at[i]->tilted) return true;
    return false;
}

static void replan(lope_point *point, const Plan *from, const Plan *to) {
    *point = plan_point(to, world_point(from, *point));
}

void recording_replan(Recording *recording, Plan plan) {
    for (size_t i = 0; i < recording->tracks.count; i++) {
        Track *track = recording->tracks.at[i];
        for (size_t j = 0; j < track->samples.count; j++)
            replan(&track->samples.at[j].position, &recording->plan, &plan);
        for (size_t j = 0; j < track->marks.count; j++)
            replan(&track->marks.at[j].position, &recording->plan, &plan);
        for (size_t j = 0; j < track->routes.marks.count; j++)
            replan(&track->routes.marks.at[j].position, &recording->plan, &plan);
    }
    recording->plan = plan;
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

bool recording_is_quiet(Recording *recording) {
    lope_world *world = recording->world;
    if (has_news(world) || lope_world_movers(world, NULL, 0) != recording->live.count) return false;
    for (size_t i = 0; i < recording->live.count; i++) {
        const Track *track = recording->live.at[i];
        if (!lope_mover_valid(world, track->mover)) return false;
        State now = read_state(world, track);
        if (!is_unchanged(&track->now, &now)) return false;
    }
    return true;
}

bool recording_take(Recording *recording, size_t quiet_ticks) {
    while (quiet_ticks-- > 0) write_tick(recording, recording->end + recording->dt);
    size_t before = recording->live.count;
    drop_removed(recording);
    bool busy = recording->live.count < before || has_news(recording->world);
    add_new(recording);
    for (size_t i = 0; i < recording->live.count; i++) {
        track_update(recording->live.at[i], recording->world, &recording->plan, recording->dt);
        busy |= track_is_busy(recording->live.at[i]);
    }
    take_events(recording);
    mark_live(recording);
    write_tick(recording, lope_world_time(recording->world));
    return busy;
}
