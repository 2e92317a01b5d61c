#include "measure.h"

#include "options.h"
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Track {
    Body body;
    double path;
    bool went_off;
} Track;

/* Never inlined, so that a profiler can pick out by this name exactly what is timed. */
__attribute__((noinline)) static void timed_step(const Row *row, void *scene, const Point *wanted,
                                                 Result *sum) {
    double start = processor_ns(), wall = wall_ns(), behaving = behaving_ns();
    row->step(scene, wanted);
    sum->wall_ns += wall_ns() - wall;
    sum->ns += processor_ns() - start;
    sum->behaving_ns += behaving_ns() - behaving;
}

static void follow(Track *track, const Workload *workload, Body body) {
    track->path += hypotf(body.feet.x - track->body.feet.x, body.feet.z - track->body.feet.z);
    track->went_off |= off_edge(workload, body.feet);
    track->body = body;
}

static Result judge(const Workload *workload, const Track *tracks) {
    Result result = {0};
    for (const Track *track = tracks; track < tracks + workload->bodies; track++) {
        result.off_edge += track->went_off;
        if (track->went_off) continue;
        result.grounded += track->body.grounded;
        result.path += track->path;
        result.below_ground += workload->below_ground(workload, track->body.feet);
        result.inside_a_box += inside_a_box(workload, track->body.feet);
    }
    double stayed = fmax(workload->bodies - result.off_edge, 1);
    result.grounded /= stayed;
    result.path /= stayed;
    return result;
}

static void run_tick(Trial *trial, bool timed) {
    const Row *row = trial->row;
    int bodies = trial->workload->bodies;
    for (int i = 0; i < bodies; i++) trial->wanted[i] = wanted_velocity(i, trial->tick);
    if (timed) {
        timed_step(row, trial->scene, trial->wanted, &trial->sum);
    } else {
        row->step(trial->scene, trial->wanted);
    }
    for (int i = 0; i < bodies; i++)
        follow(&trial->tracks[i], trial->workload, row->body(trial->scene, i));
    trial->tick++;
    trial->timed_ticks += timed;
}

Trial trial_begin(const Row *row, const Workload *workload, int warm_ticks) {
    Trial trial = {.row = row, .workload = workload};
    trial.wanted = allocate((size_t)workload->bodies, sizeof *trial.wanted);
    trial.tracks = allocate((size_t)workload->bodies, sizeof *trial.tracks);
    for (int i = 0; i < workload->bodies; i++) trial.tracks[i].body.feet = start_of(workload, i);
    trial.held = held_bytes();
    trial.scene = row->create(workload);
    while (trial.tick < warm_ticks) run_tick(&trial, false);
    return trial;
}

void trial_run(Trial *trial, int ticks) {
    for (int i = 0; i < ticks; i++) run_tick(trial, true);
}

Result trial_end(Trial *trial) {
    Result result = judge(trial->workload, trial->tracks);
    double steps = (double)trial->timed_ticks * trial->workload->bodies;
    result.bytes = (double)(held_bytes() - trial->held);
    result.ns = trial->sum.ns / steps;
    result.wall_ns = trial->sum.wall_ns / steps;
    result.behaving_ns = trial->sum.behaving_ns / steps;
    trial->row->destroy(trial->scene);
    free(trial->wanted);
    free(trial->tracks);
    return result;
}

Result measure(const Row *row, const Workload *workload, int warm_ticks, int timed_ticks) {
    Trial trial = trial_begin(row, workload, warm_ticks);
    trial_run(&trial, timed_ticks);
    return trial_end(&trial);
}

Result median_result(const Result *results, int count) {
    double own[MAX_REPEATS], wall[MAX_REPEATS], behaving[MAX_REPEATS];
    for (int i = 0; i < count; i++) {
        own[i] = results[i].ns;
        wall[i] = results[i].wall_ns;
        behaving[i] = results[i].behaving_ns;
    }
    Result result = results[0];
    result.ns = median(own, count);
    result.wall_ns = median(wall, count);
    result.behaving_ns = median(behaving, count);
    return result;
}

void print_quality_heading(void) {
    printf(" %9s %7s %6s %7s %9s\n", "grounded", "path m", "below", "in box", "off edge");
    fflush(stdout);
}

void print_quality(const Result *result) {
    printf(" %8.1f%% %7.2f %6d %7d %9d\n", 100 * result->grounded, result->path,
           result->below_ground, result->inside_a_box, result->off_edge);
}
