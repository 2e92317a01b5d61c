#include "measure.h"

#include "support.h"

#include <math.h>

typedef struct Track {
    Body body;
    double path;
    bool went_off;
} Track;

/* Never inlined, so that a profiler can pick out by this name exactly what is timed. */
__attribute__((noinline)) static double timed_step(const Row *row, void *scene,
                                                   const Point *wanted) {
    double start = processor_ns();
    row->step(scene, wanted);
    return processor_ns() - start;
}

static void follow(Track *track, const Workload *workload, Body body) {
    track->path += hypotf(body.feet.x - track->body.feet.x, body.feet.z - track->body.feet.z);
    track->went_off |= off_edge(workload, body.feet);
    track->body = body;
}

static Result judge(const Workload *workload, const Track *tracks) {
    Result result = {0};
    for (const Track *track = tracks; track < tracks + BODIES; track++) {
        result.off_edge += track->went_off;
        if (track->went_off) continue;
        result.grounded += track->body.grounded;
        result.path += track->path;
        result.below_ground += workload->below_ground(workload, track->body.feet);
        result.inside_a_box += inside_a_box(workload, track->body.feet);
    }
    double stayed = fmax(BODIES - result.off_edge, 1);
    result.grounded /= stayed;
    result.path /= stayed;
    return result;
}

Result measure(const Row *row, const Workload *workload, int warm_ticks, int timed_ticks) {
    Point wanted[BODIES];
    Track tracks[BODIES];
    for (int i = 0; i < BODIES; i++) tracks[i] = (Track){.body.feet = workload->starts[i]};

    void *scene = row->create(workload);
    double ns = 0;
    for (int tick = 0; tick < warm_ticks + timed_ticks; tick++) {
        for (int i = 0; i < BODIES; i++) wanted[i] = wanted_velocity(i, tick);
        if (tick < warm_ticks) {
            row->step(scene, wanted);
        } else {
            ns += timed_step(row, scene, wanted);
        }
        for (int i = 0; i < BODIES; i++) follow(&tracks[i], workload, row->body(scene, i));
    }
    row->destroy(scene);

    Result result = judge(workload, tracks);
    result.ns = ns / timed_ticks / BODIES;
    return result;
}
