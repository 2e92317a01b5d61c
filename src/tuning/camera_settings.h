/* The camera's settings table. Each is declared here and nowhere else. */
#ifndef LOPE_TUNING_CAMERA_SETTINGS_H
#define LOPE_TUNING_CAMERA_SETTINGS_H

#include <lope/camera.h>

// clang-format off
/* NUMBER(name, unit, min, max, default, meaning) */
#define LP_CAMERA_SETTINGS(NUMBER) \
    NUMBER(distance, "m", 0, 1e4, 4, \
        "The length of the arm. At 0 the view is from the pivot.") \
    NUMBER(height, "m", -1e4, 1e4, 1.5, \
        "Of the pivot that it looks at and orbits, above the target's feet.") \
    NUMBER(pitch, "degrees", -90, 90, -15, \
        "The pitch that it starts with, held to the limits. Negative looks down.") \
    NUMBER(min_pitch, "degrees", -90, 90, -80, \
        "The farthest that it looks down.") \
    NUMBER(max_pitch, "degrees", -90, 90, 80, \
        "The farthest that it looks up.") \
    NUMBER(lag, "s", 0, 100, 0.1, \
        "How far the pivot trails a steadily moving target, in time.") \
    NUMBER(radius, "m", 0.01, 100, 0.2, \
        "The room that it keeps from walls. Make it more than the way to the near plane's corners.") \
    NUMBER(ease_out, "s", 0, 100, 0.3, \
        "The time in which a shortened arm gets back 63% of the way. It comes in at once.") \
    NUMBER(recenter, "degrees/s", 0, 1e4, 0, \
        "The fastest that it swings behind a moving target. At 0 it never yaws by itself.") \
    NUMBER(recenter_delay, "s", 0, 1e4, 1, \
        "How long after an orbit it starts to.") \
    NUMBER(up_rate, "degrees/s", 0, 1e6, 360, \
        "The fastest that it rolls to a new up; 0 is no limit. While its target rolls over, it rolls at the target's rate.") \
    NUMBER(up_lag, "s", 0, 100, 0, \
        "How far its up trails a target that steadily tilts, in time. It softens the edges of a planet.") \
    NUMBER(vertical_dead_zone, "m", 0, 1e4, 0, \
        "How far a target in the air may rise or fall before it follows. It settles after the landing.") \
    NUMBER(look_ahead, "s", 0, 100, 0, \
        "How far the pivot leads a target that moves along the floor, in time. A platform's speed does not count.") \
    NUMBER(ignore_thin, "m", 0, 100, 0, \
        "Poles and beams up to this thick may pass between it and its target. It still keeps out of them.") \
    NUMBER(collides_with, "", 0, 4294967295.0, 4294967295.0, \
        "The layers of the solids that shorten its arm, as a sum of 1, 2, 4 and so on.")
// clang-format on

#define LP_CAMERA_MEMBER(name, ...) double name;

typedef struct CameraSettings {
    LP_CAMERA_SETTINGS(LP_CAMERA_MEMBER)
} CameraSettings;

CameraSettings lp_camera_default_settings(void);

/* Applies all of the changes, or none. */
bool lp_camera_settings_set(CameraSettings *settings, lope_camera_settings changes,
                            lope_error *error);
bool lp_camera_settings_get(const CameraSettings *settings, const char *key, double *value,
                            lope_error *error);

#endif
