#include "summary.h"

#include "command.h"
#include "text.h"

static void report(FILE *file, const Track *track) {
    lope_point end = track->now.position;
    Outcome outcome = track_outcome(track);
    put(file, "%s: %s%s; went %.1f m, top speed %.1f m/s", track->name, outcome.text, outcome.why,
        track->travelled, track->top_speed);
    if (track->arrivals > 1) put(file, ", %zu arrivals", track->arrivals);
    if (track->pivots) put(file, ", %zu pivot%s", track->pivots, track->pivots > 1 ? "s" : "");
    if (track->jumps) put(file, ", %zu jump%s", track->jumps, track->jumps > 1 ? "s" : "");
    put(file, "; ends at (%.2f, %.2f, %.2f)\n", rounded(end.x, 2), rounded(end.y, 2),
        rounded(end.z, 2));
}

void print_summary(FILE *file, const Chronicle *chronicle) {
    for (size_t i = 0; i < chronicle->tracks.count; i++) report(file, chronicle->tracks.at[i]);
    (void)fflush(file);
}
