#include "plot/telemetry/summary.h"

#include "support/blocked_reasons.h"
#include "support/print.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_MODE 32 /* characters */
#define SAY(outcome, ...) (void)snprintf((outcome).text, sizeof(outcome).text, __VA_ARGS__)

TrackOutcome track_outcome(const Track *track) {
    const MoverState *now = &track->now;
    TrackOutcome outcome = {.why = ""};
    if (track->blocks) {
        SAY(outcome, "blocked after %.2f s (%s)", track->last_blocked, track->blocked_reason);
        outcome.why = reason_in_words(track->blocked_reason);
    } else if (track->removed) {
        SAY(outcome, "removed after %.2f s", track->removed_at);
    } else if (track_is_under_way(track) && isfinite(now->goal_distance)) {
        SAY(outcome, "still under way, %.2f m to go", now->goal_distance);
    } else if (track_is_under_way(track)) {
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

static void report(FILE *file, const Track *track) {
    lope_point end = track->now.position;
    TrackOutcome outcome = track_outcome(track);
    put(file, "%s: %s%s; went %.1f m, top speed %.1f m/s", track->name, outcome.text, outcome.why,
        track->travelled, track->top_speed);
    if (track->arrivals > 1) put(file, ", %zu arrivals", track->arrivals);
    if (track->pivots) put(file, ", %zu pivot%s", track->pivots, track->pivots > 1 ? "s" : "");
    if (track->jumps) put(file, ", %zu jump%s", track->jumps, track->jumps > 1 ? "s" : "");
    put(file, "; ends at (%.2f, %.2f, %.2f)\n", rounded(end.x, 2), rounded(end.y, 2),
        rounded(end.z, 2));
}

void print_summary(FILE *file, const Telemetry *telemetry) {
    for (size_t i = 0; i < telemetry->tracks.count; i++) report(file, telemetry->tracks.at[i]);
    (void)fflush(file);
}
