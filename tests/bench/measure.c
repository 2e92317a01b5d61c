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

Result measure(const Row *row, const Workload *workload, int warm_ticks, int timed_ticks) {
    int bodies = workload->bodies;
    Point *wanted = allocate((size_t)bodies, sizeof *wanted);
    Track *tracks = allocate((size_t)bodies, sizeof *tracks);
    for (int i = 0; i < bodies; i++) tracks[i].body.feet = start_of(workload, i);

    size_t held = held_bytes();
    void *scene = row->create(workload);
    Result sum = {0};
    for (int tick = 0; tick < warm_ticks + timed_ticks; tick++) {
        for (int i = 0; i < bodies; i++) wanted[i] = wanted_velocity(i, tick);
        if (tick < warm_ticks) {
            row->step(scene, wanted);
        } else {
            timed_step(row, scene, wanted, &sum);
        }
        for (int i = 0; i < bodies; i++) follow(&tracks[i], workload, row->body(scene, i));
    }

    Result result = judge(workload, tracks);
    result.bytes = (double)(held_bytes() - held);
    result.ns = sum.ns / timed_ticks / bodies;
    result.wall_ns = sum.wall_ns / timed_ticks / bodies;
    result.behaving_ns = sum.behaving_ns / timed_ticks / bodies;
    row->destroy(scene);
    free(wanted);
    free(tracks);
    return result;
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
