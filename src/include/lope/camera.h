/* A follow camera for any gravity. It has a frame of its own: its target's up, carried by the
 * shortest rotation, and a yaw that only the player turns. So it follows the ground, and never
 * spins when input is taken from it.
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

/* Whether a new camera would take them. A message about a rule between two starts with the name
 * of one, and names the other. */
LOPE_API bool lope_camera_check(lope_camera_settings settings, lope_error *error);

typedef struct lope_camera_def {
    size_t size;
    lope_mover target; /* null to follow the three below, and then lope_camera_follow */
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

/* It starts behind its target, and moves at the end of each tick. */
LOPE_API lope_camera lope_world_add_camera(lope_world *world, const lope_camera_def *def,
                                           lope_error *error);
LOPE_API bool lope_camera_remove(lope_world *world, lope_camera camera, lope_error *error);
LOPE_API bool lope_camera_valid(const lope_world *world, lope_camera camera);

/* Writes up to `capacity` cameras, oldest first, and returns how many there are in all. */
LOPE_API size_t lope_world_cameras(const lope_world *world, lope_camera *cameras, size_t capacity);

/* All of them or none. A new value of `pitch` also tilts the camera to it. */
LOPE_API bool lope_camera_set(lope_world *world, lope_camera camera, lope_camera_settings settings,
                              lope_error *error);
LOPE_API bool lope_camera_get(const lope_world *world, lope_camera camera, const char *key,
                              double *value, lope_error *error);

/* It swings over to a new target. When its target is removed or null, it stays where it is. When
 * its target is teleported, it cuts there. */
LOPE_API bool lope_camera_set_target(lope_world *world, lope_camera camera, lope_mover target,
                                     lope_error *error);
LOPE_API lope_mover lope_camera_target(const lope_world *world, lope_camera camera);

/* For a host with its own controller: drops the target, and follows these feet in the next step.
 * A NULL `up` is against the gravity there. */
LOPE_API bool lope_camera_follow(lope_world *world, lope_camera camera, lope_point position,
                                 const lope_vec *up, lope_error *error);

/* Goes at once to where it would settle. */
LOPE_API bool lope_camera_cut(lope_world *world, lope_camera camera, lope_error *error);

/* Turns the view left and up by so many degrees, at once, within the pitch limits. */
LOPE_API bool lope_camera_orbit(lope_world *world, lope_camera camera, double yaw, double pitch,
                                lope_error *error);

/* A stick as a direction for lope_mover_move, of length at most 1. */
LOPE_API lope_vec lope_camera_input(const lope_world *world, lope_camera camera, double right,
                                    double forward);

/* Its target's up and its own yaw; and its pitch above that frame's floor. */
LOPE_API lope_frame lope_camera_frame(const lope_world *world, lope_camera camera);
LOPE_API double lope_camera_pitch(const lope_world *world, lope_camera camera);

/* The view. After an advance it is between the last two ticks, as lope_mover_drawn is. `look` is a
 * unit direction. The matrix is from world to view space, by columns, looking down -z. */
LOPE_API lope_point lope_camera_position(const lope_world *world, lope_camera camera);
LOPE_API lope_vec lope_camera_look(const lope_world *world, lope_camera camera);
LOPE_API void lope_camera_view_matrix(const lope_world *world, lope_camera camera,
                                      double matrix[16]);

#endif
