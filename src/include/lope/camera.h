/* A follow camera for any gravity. The camera has a frame of its own, which follows the target's up
 * by the shortest rotation, and whose yaw only the player turns. So the camera follows the ground,
 * and never spins when input is relative to it.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_CAMERA_H
#define LOPE_CAMERA_H

#include <lope/frame.h>
#include <lope/tuning.h>

/* The camera's settings table, as lope_setting_at and lope_setting_find. All are numbers. */
LOPE_API const lope_setting *lope_camera_setting_at(size_t index);
LOPE_API const lope_setting *lope_camera_setting_find(const char *name, lope_error *error);

/* 0 for an unknown name. */
LOPE_API double lope_camera_setting_default(const char *name);

/* Some of a camera's settings. The rest keep their defaults, or their values. */
typedef struct lope_camera_settings {
    const char *const *keys;
    const double *values;
    size_t count;
} lope_camera_settings;

/* Whether a new camera would accept these settings. If a rule between two settings is broken, the
 * message starts with the name of one, and names the other. */
LOPE_API bool lope_camera_check(lope_camera_settings settings, lope_error *error);

typedef struct lope_camera_def {
    size_t size;
    lope_mover target; /* null to follow `position`, and later lope_camera_follow */
    lope_point position;
    lope_vec up;     /* zero is against the gravity there */
    lope_vec facing; /* zero is the target's, else -z or +y as for a mover */
    lope_camera_settings settings;
} lope_camera_def;

LOPE_API void lope_camera_def_init(lope_camera_def *def, size_t size);

static inline lope_camera_def lope_camera_defaults(void) {
    lope_camera_def def;
    lope_camera_def_init(&def, sizeof def);
    return def;
}

/* The camera starts behind its target, and moves at the end of each tick. */
LOPE_API lope_camera lope_world_add_camera(lope_world *world, const lope_camera_def *def,
                                           lope_error *error);
LOPE_API bool lope_camera_remove(lope_world *world, lope_camera camera, lope_error *error);
LOPE_API bool lope_camera_valid(const lope_world *world, lope_camera camera);

/* Writes up to `capacity` cameras, oldest first, and returns how many there are in all. */
LOPE_API size_t lope_world_cameras(const lope_world *world, lope_camera *cameras, size_t capacity);

/* Applies all of the settings, or none. A new value of `pitch` also tilts the camera to that
 * angle. */
LOPE_API bool lope_camera_set(lope_world *world, lope_camera camera, lope_camera_settings settings,
                              lope_error *error);
LOPE_API bool lope_camera_get(const lope_world *world, lope_camera camera, const char *key,
                              double *value, lope_error *error);

/* The camera swings over to a new target. It stays where it is when its target is removed or null,
 * and cuts when its target is teleported. */
LOPE_API bool lope_camera_set_target(lope_world *world, lope_camera camera, lope_mover target,
                                     lope_error *error);
LOPE_API lope_mover lope_camera_target(const lope_world *world, lope_camera camera);

/* For a host with its own controller: drops the target, and follows these feet in the next step.
 * A NULL `up` is against the gravity there. */
LOPE_API bool lope_camera_follow(lope_world *world, lope_camera camera, lope_point position,
                                 const lope_vec *up, lope_error *error);

/* Snaps the camera to where it would settle. */
LOPE_API bool lope_camera_cut(lope_world *world, lope_camera camera, lope_error *error);

/* Turns the view left and up by so many degrees, at once, within the pitch limits. */
LOPE_API bool lope_camera_orbit(lope_world *world, lope_camera camera, double yaw, double pitch,
                                lope_error *error);

/* Converts a stick to a camera-relative direction for lope_mover_move, of length at most 1. */
LOPE_API lope_vec lope_camera_input(const lope_world *world, lope_camera camera, double right,
                                    double forward);

/* The camera's frame, which has the target's up and the camera's own yaw; and its pitch above that
 * frame's floor. */
LOPE_API lope_frame lope_camera_frame(const lope_world *world, lope_camera camera);
LOPE_API double lope_camera_pitch(const lope_world *world, lope_camera camera);

/* The view. After an advance it is between the last two ticks, as lope_mover_drawn is. `look` is a
 * unit direction. The matrix is from world to view space, by columns, looking down -z. */
LOPE_API lope_point lope_camera_position(const lope_world *world, lope_camera camera);
LOPE_API lope_vec lope_camera_look(const lope_world *world, lope_camera camera);
LOPE_API void lope_camera_view_matrix(const lope_world *world, lope_camera camera,
                                      double matrix[16]);

#endif
