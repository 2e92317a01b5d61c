/* Chooses the oblique map's view direction: the one in which the trails are longest and
 * clearest. */
#include "plot/map/oblique.h"

#include "support/geometry.h"

#define CANDIDATES 600        /* about 8 degrees apart */
#define GOLDEN_ANGLE 2.399963 /* radians: spreads them evenly over a sphere */
#define MAX_STEPS 1000        /* trail segments scored for each candidate */
#define BEST_FACING 0.6       /* cosine of up to the eye: both the floor and the up axis show */
#define UNDERSIDE_WORTH 0.5   /* score from edge on or below; the best view adds 1 */
#define LEAST_STEP 1e-3       /* m: gives a stationary body some weight */
#define OFF_AXIS 0.25         /* the least part on each axis that shows 3 box sides */
#define HIGHEST_EYE 0.75 /* sine of 49 degrees: from higher, the top of the page means little */
#define PREFERENCE 0.12  /* share of the score lost for each awkward trait */

static lope_vec candidate(int index) {
    double y = 1 - (2 * index + 1.0) / CANDIDATES, ring = sqrt(1 - y * y);
    return (lope_vec){ring * cos(index * GOLDEN_ANGLE), y, ring * sin(index * GOLDEN_ANGLE)};
}

static double step_worth(const Projection *projection, const TrackSample *from,
                         const TrackSample *to, lope_vec eye) {
    lope_vec step = unproject_direction(projection, vec_sub(to->position, from->position));
    double seen = LEAST_STEP + (to->teleported ? 0 : vec_length(vec_cross(step, eye)));
    double facing = vec_dot(widen(to->up), eye);
    return seen * (UNDERSIDE_WORTH + fmax(0, 1 - fabs(facing - BEST_FACING) / BEST_FACING));
}

static double trails_worth(const Telemetry *telemetry, lope_vec eye) {
    double worth = 0;
    for (size_t i = 0; i < telemetry->tracks.count; i++) {
        const Track *track = telemetry->tracks.at[i];
        size_t stride = 1 + track->samples.count * telemetry->tracks.count / MAX_STEPS;
        for (size_t j = 0; j < track->samples.count; j += stride)
            worth += step_worth(&telemetry->projection, &track->samples.at[j ? j - stride : 0],
                                &track->samples.at[j], eye);
    }
    return worth;
}

static double naturalness(const Telemetry *telemetry, lope_vec eye) {
    double height = vec_dot(eye, telemetry->sky);
    bool start_shows = vec_dot(eye, widen(telemetry->tracks.at[0]->samples.at[0].up)) > 0;
    double off_axis = fmin(fmin(fabs(eye.x), fabs(eye.y)), fabs(eye.z));
    return 1 - PREFERENCE * (fmax(0, 1 - off_axis / OFF_AXIS) +
                             (height < 0 || height > HIGHEST_EYE) + !start_shows);
}

Projection choose_viewpoint(const Telemetry *telemetry) {
    lope_vec best = candidate(0);
    double most = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        lope_vec eye = candidate(i);
        double worth = trails_worth(telemetry, eye) * naturalness(telemetry, eye);
        if (worth <= most) continue;
        most = worth;
        best = eye;
    }
    Projection projection = telemetry->projection;
    if (!lope_frame_init(&projection.frame, &best, &telemetry->sky, NULL))
        lope_frame_init(&projection.frame, &best, NULL, NULL);
    return projection;
}
