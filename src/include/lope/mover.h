/* A mover: one body in a world. Its position is its feet, under the middle of the body.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_MOVER_H
#define LOPE_MOVER_H

#include <lope/steering.h>

typedef struct lope_mover_def {
    size_t size;
    const lope_tuning *tuning; /* copied; NULL is the "biped" preset */
    const char *name;          /* copied; may be NULL */
    lope_point position;
    lope_vec facing; /* projected onto the floor; zero is -z, or +y where -z is along up */
    lope_vec velocity;
    void *user; /* see lope_mover_set_user */
} lope_mover_def;

LOPE_API void lope_mover_def_init(lope_mover_def *def, size_t size);

static inline lope_mover_def lope_mover_defaults(void) {
    lope_mover_def def;
    lope_mover_def_init(&def, sizeof def);
    return def;
}

/* The mover starts with its up against the gravity there. A NULL `def` is the defaults. */
LOPE_API lope_mover lope_world_add_mover(lope_world *world, const lope_mover_def *def,
                                         lope_error *error);
LOPE_API bool lope_mover_remove(lope_world *world, lope_mover mover, lope_error *error);
LOPE_API bool lope_mover_valid(const lope_world *world, lope_mover mover);

/* The host's own pointer, which comes back with each of the mover's events. Lope never follows it,
 * and no snapshot holds it: a mover keeps it across a restore, and one that a restore brings back
 * has NULL. */
LOPE_API bool lope_mover_set_user(lope_world *world, lope_mover mover, void *user,
                                  lope_error *error);
LOPE_API void *lope_mover_user(const lope_world *world, lope_mover mover);

/* ---- Facts ---- */

/* As of the last tick. The velocity includes what a platform or a flow adds. The gravity is what
 * the mover feels at its position, before any scale. */
LOPE_API lope_point lope_mover_position(const lope_world *world, lope_mover mover);
LOPE_API lope_vec lope_mover_velocity(const lope_world *world, lope_mover mover);
LOPE_API lope_frame lope_mover_frame(const lope_world *world, lope_mover mover);
LOPE_API lope_vec lope_mover_gravity(const lope_world *world, lope_mover mover);

/* Whether the mover's gravity differs from the world's own. */
LOPE_API bool lope_mover_custom_gravity(const lope_world *world, lope_mover mover);

/* The speed along the floor, which is never negative. It leaves out what a platform or a flow
 * adds. */
LOPE_API double lope_mover_speed(const lope_world *world, lope_mover mover);

/* The velocity that steering asks for, before walls and gravity. */
LOPE_API lope_vec lope_mover_wanted_velocity(const lope_world *world, lope_mover mover);

/* True until the body has had room to stand up. */
LOPE_API bool lope_mover_crouched(const lope_world *world, lope_mover mover);

/* The fraction of the body's height that is under water, from 0 to 1. */
LOPE_API double lope_mover_immersion(const lope_world *world, lope_mover mover);

/* In the air, the ground is null and its normal is zero. In "nav_walk" the ground is null too. */
LOPE_API bool lope_mover_grounded(const lope_world *world, lope_mover mover);
LOPE_API lope_solid lope_mover_ground(const lope_world *world, lope_mover mover);
LOPE_API lope_vec lope_mover_ground_normal(const lope_world *world, lope_mover mover);

/* The nearest solid within a quarter of the body's radius whose surface there is within 30 degrees
 * of upright, and too steep to stand on; and that surface's normal. Null and zero with none. */
LOPE_API lope_solid lope_mover_wall(const lope_world *world, lope_mover mover);
LOPE_API lope_vec lope_mover_wall_normal(const lope_world *world, lope_mover mover);

/* Whether a plain jump would act now: on the ground, in coyote time, or at the water's surface. */
LOPE_API bool lope_mover_can_jump(const lope_world *world, lope_mover mover);

/* Along the body's up, without what a platform or a flow adds. Negative is downward. */
LOPE_API double lope_mover_vertical_speed(const lope_world *world, lope_mover mover);

/* The material of the newest volume that has one and holds the feet, or else of the ground; NULL
 * with none. The text is good until the next call that changes the world. */
LOPE_API const char *lope_mover_material(const lope_world *world, lope_mover mover);

/* "none", "walk", "fall", "fly", "swim", "external", "nav_walk", or a custom mode's name. The text
 * lasts as long as the world, and the same name is always the same pointer. */
LOPE_API const char *lope_mover_mode(const lope_world *world, lope_mover mover);

/* NULL if the mover has no name. The text lasts until the mover is removed, or its world is
 * restored. */
LOPE_API const char *lope_mover_name(const lope_world *world, lope_mover mover);

/* The pose to draw: interpolated between the last two ticks after an advance, and that of the last
 * tick after a step. */
LOPE_API lope_pose lope_mover_drawn(const lope_world *world, lope_mover mover);

/* The mover's steering, for its facts and one-tick overrides. Ask again each time instead of
 * keeping the pointer: a stale handle gives NULL, which every steering function accepts. */
LOPE_API lope_steering *lope_mover_steering(lope_world *world, lope_mover mover);

/* As lope_steering_limited_by, but with the name of a behaviour whose limit it is, and "wait" while
 * a sequence waits. The text is good until the next call that changes the world. */
LOPE_API const char *lope_mover_limited_by(lope_world *world, lope_mover mover);

/* The next number in [0, 1) of the mover's own random stream. */
LOPE_API double lope_mover_random(lope_world *world, lope_mover mover);

/* Whether another mover's eyes, or a point, are in sight: within `range` of its own eyes, at most
 * `angle` to either side of its facing, and with no solid in between. `range` may be infinite. Eyes
 * are over the feet, at nine tenths of the body's present height. Movers hide nothing. */
LOPE_API bool lope_mover_sees(const lope_world *world, lope_mover mover, lope_mover other,
                              double range, double angle, bool *seen, lope_error *error);
LOPE_API bool lope_mover_sees_point(const lope_world *world, lope_mover mover, lope_point point,
                                    double range, double angle, bool *seen, lope_error *error);

typedef struct lope_probe_def {
    size_t size;
    lope_vec direction;   /* projected onto the floor; zero is the facing */
    double distance;      /* up to 1,000 m */
    double margin;        /* more room that is wanted at each side */
    const char *material; /* whose share of the way is wanted; may be NULL */
} lope_probe_def;

LOPE_API void lope_probe_def_init(lope_probe_def *def, size_t size);

static inline lope_probe_def lope_probe_defaults(void) {
    lope_probe_def def;
    lope_probe_def_init(&def, sizeof def);
    return def;
}

typedef struct lope_probe {
    double distance;      /* that the middle of the body can go */
    const char *obstacle; /* "wall", "ledge" or "forbidden"; NULL if the whole way is clear */
    double cost;          /* the mean of the tuning's costs over that distance */
    double share; /* of that way that is on the material, with the body's width and margin */
} lope_probe;

/* Feels along the ground for how far the body could walk straight on, over the slopes and steps
 * that it takes and drops of up to drop_height. It does not see other movers. */
LOPE_API bool lope_mover_probe(const lope_world *world, lope_mover mover, const lope_probe_def *def,
                               lope_probe *probe, lope_error *error);

/* ---- For animation ---- */

/* Degrees. Pitch is nose up. Bend is from the tail's heading to the nose's, and lean is into the
 * turn; left is positive for both. Only pitch is part of the body that collides. */
LOPE_API double lope_mover_pitch(const lope_world *world, lope_mover mover);
LOPE_API double lope_mover_bend(const lope_world *world, lope_mover mover);
LOPE_API double lope_mover_lean(const lope_world *world, lope_mover mover);

/* The gait for the present speed; NULL if the tuning has none. The text is good until the next
 * call that changes the mover. */
LOPE_API const char *lope_mover_gait(const lope_world *world, lope_mover mover);

/* In [0, 1): it goes round once for each stride_length walked, and backward when backing up.
 * With legs, it is the left fore's phase instead, which is 0 as that foot lands. */
LOPE_API double lope_mover_stride_phase(const lope_world *world, lope_mover mover);

typedef struct lope_place {
    lope_point position;
    lope_vec facing;
} lope_place;

/* The underside of the bent and pitched body, from 0 at the tail to 1 at the nose. */
LOPE_API bool lope_mover_spine(const lope_world *world, lope_mover mover, double t,
                               lope_place *place, lope_error *error);

/* Where the mover will be in up to 60 seconds, if its order, its last input and its last overrides
 * hold and nothing is in its way. Behaviours are not run. */
LOPE_API bool lope_mover_predict(const lope_world *world, lope_mover mover, double seconds,
                                 lope_place *place, lope_error *error);

/* ---- Settings ---- */

/* Swaps the whole tuning. Overrides stay on top of it, unless the two together break a rule
 * between settings: then the call is refused. If its old body had a navigation surface, one is
 * built for the new body, and takes over the handle once no mover needs the old. */
LOPE_API bool lope_mover_set_tuning(lope_world *world, lope_mover mover, const lope_tuning *tuning,
                                    lope_error *error);

/* As lope_mover_set_tuning, for a tuning file that has changed. A reload counts as an edit of the
 * level and not as play, so restoring an earlier snapshot does not undo it. */
LOPE_API bool lope_mover_reload_tuning(lope_world *world, lope_mover mover,
                                       const lope_tuning *tuning, lope_error *error);

/* Whether lope_mover_set_tuning would accept the tuning. Use it to swap the tunings of many movers
 * all or nothing. */
LOPE_API bool lope_mover_check_tuning(const lope_world *world, lope_mover mover,
                                      const lope_tuning *tuning, lope_error *error);

/* The mover's tuning with its overrides on top. Good until the next call that changes the mover. */
LOPE_API const lope_tuning *lope_mover_tuning(const lope_world *world, lope_mover mover);

/* Overrides one setting for this mover, whatever its tuning, until it is unset. */
LOPE_API bool lope_mover_set(lope_world *world, lope_mover mover, const char *key, double value,
                             lope_error *error);

/* Overrides the settings named in `keys`, lists included, with their values in `from`: all of
 * them or none. */
LOPE_API bool lope_mover_set_from(lope_world *world, lope_mover mover, const lope_tuning *from,
                                  const char *const *keys, size_t count, lope_error *error);
LOPE_API bool lope_mover_unset(lope_world *world, lope_mover mover, const char *key,
                               lope_error *error);

/* ---- Input ----
 * Input is used up by the next step, or the next advance that ticks. Given from a hook, it holds
 * for one tick. The last call wins. */

/* Moves in a direction, nose first or tail first. The direction's length, at most 1, is the
 * fraction of top speed. This input overrides an order for that tick, even when it is zero. */
LOPE_API bool lope_mover_move(lope_world *world, lope_mover mover, lope_vec direction,
                              lope_error *error);
LOPE_API bool lope_mover_back(lope_world *world, lope_mover mover, lope_vec direction,
                              lope_error *error);

/* Moves at top speed directly away from a point; straight ahead, if the mover stands on the
 * point. */
LOPE_API bool lope_mover_move_away(lope_world *world, lope_mover mover, lope_point from,
                                   lope_error *error);

/* A moving `strafe` body faces the direction. For any other body, the direction only sets the
 * heading error. */
LOPE_API bool lope_mover_look(lope_world *world, lope_mover mover, lope_vec direction,
                              lope_error *error);

/* How many different names of input one world can have. */
#define LOPE_MAX_INPUTS 32

/* The host's own buttons and axes, for behaviours to read. "move" and "look" are taken. */
LOPE_API bool lope_mover_set_input(lope_world *world, lope_mover mover, const char *name,
                                   double value, lope_error *error);

/* Lifts the feet by `height`, or by jump_height for LOPE_TUNED. A jump needs ground, or water to
 * float in, unless `in_air` is true. Like an impulse, it acts once in an advance. */
LOPE_API bool lope_mover_jump(lope_world *world, lope_mover mover, double height, bool in_air,
                              lope_error *error);

/* In N s and N. Each adds to those given so far; a force, to those given since the last advance. */
LOPE_API bool lope_mover_add_impulse(lope_world *world, lope_mover mover, lope_vec impulse,
                                     lope_error *error);
LOPE_API bool lope_mover_add_force(lope_world *world, lope_mover mover, lope_vec force,
                                   lope_error *error);

/* An animation's move, in the body's own frame. Calls add up, are spread over the ticks of an
 * advance, and replace steering and its limits. The body still collides and falls. */
LOPE_API bool lope_mover_root_motion(lope_world *world, lope_mover mover, lope_vec translation,
                                     double yaw, lope_error *error);

/* How many different keys one mover can have scaled in one tick. */
#define LOPE_MAX_SCALES 8

/* Multiplies number settings, or "gravity", for the tick: all of them or none. The result is held
 * to the setting's range. */
LOPE_API bool lope_mover_scale(lope_world *world, lope_mover mover, const char *const *keys,
                               const double *factors, size_t count, lope_error *error);

/* In a custom mode: sets the mover's world velocity for the tick, and a direction to face at once,
 * which may be NULL. In a tick without this call the mover stays where it is. */
LOPE_API bool lope_mover_drive(lope_world *world, lope_mover mover, lope_vec velocity,
                               const lope_vec *facing, lope_error *error);

/* The input that is waiting for the next tick; zero for what was not given. */
LOPE_API double lope_mover_input(const lope_world *world, lope_mover mover, const char *name);
LOPE_API lope_vec lope_mover_input_move(const lope_world *world, lope_mover mover);
LOPE_API lope_vec lope_mover_input_look(const lope_world *world, lope_mover mover);

/* Whether that input is from lope_mover_back, and not from lope_mover_move. */
LOPE_API bool lope_mover_backing(const lope_world *world, lope_mover mover);

/* ---- Orders ----
 * An order is kept until its `arrive` or `blocked` event. One that is replaced ends silently. */

typedef struct lope_order_def {
    size_t size;
    lope_vec facing; /* go_to: the heading to arrive with; zero leaves it free */
    bool stop;       /* come to rest at the end; default true */
    bool direct;     /* go_to: head straight for the goal, never by a route */
    bool loop;       /* follow: start again at the end, for ever */
    double within;   /* how near counts as there; default LOPE_TUNED, which is arrive_radius */
    bool partial;    /* go_to: with no way to the goal, go as near as it can before it is blocked */
    bool smooth; /* follow, with points: along a curve through them, whose curvature never jumps */
    const char
        *gait;       /* no faster than the tuning's gait of this name; NULL for any. It is copied */
    lope_vec offset; /* keep_with: right, up and back from the leader; zero is just behind it */
    bool trail;      /* keep_with: back is measured along the way that the leader went */
} lope_order_def;

LOPE_API void lope_order_def_init(lope_order_def *def, size_t size);

static inline lope_order_def lope_order_defaults(void) {
    lope_order_def def;
    lope_order_def_init(&def, sizeof def);
    return def;
}

/* A NULL `def` is the defaults. Repeating a go_to every tick is cheap, and keeps a detour that is
 * under way. A goal that is moving is reached without stopping at it. */
LOPE_API bool lope_mover_go_to(lope_world *world, lope_mover mover, lope_point goal,
                               const lope_order_def *def, lope_error *error);
LOPE_API bool lope_mover_go_to_mover(lope_world *world, lope_mover mover, lope_mover goal,
                                     const lope_order_def *def, lope_error *error);

/* Travels in a direction, dodging other movers and stopping at ledges. It has no goal and no end.
 * The body curves smoothly onto each new direction. Of `def`, only `gait` counts. */
LOPE_API bool lope_mover_go_along(lope_world *world, lope_mover mover, lope_vec direction,
                                  const lope_order_def *def, lope_error *error);

/* Holds a place beside the leader, at the leader's speed. It never arrives, and is blocked only
 * when the leader is removed. Repeating it every tick is cheap, also with a new offset. */
LOPE_API bool lope_mover_keep_with(lope_world *world, lope_mover mover, lope_mover leader,
                                   const lope_order_def *def, lope_error *error);

/* Keeps a reference to the path. Repeating it with the same path keeps the place on it. */
LOPE_API bool lope_mover_follow(lope_world *world, lope_mover mover, lope_path *path,
                                const lope_order_def *def, lope_error *error);

/* Goes from the mover's position through each point in turn. Repeating the call keeps the mover's
 * progress. */
LOPE_API bool lope_mover_follow_points(lope_world *world, lope_mover mover,
                                       const lope_point *points, size_t count,
                                       const lope_order_def *def, lope_error *error);

/* Turns on the spot. A body that cannot do that drives back and forth, or in a loop. */
LOPE_API bool lope_mover_face(lope_world *world, lope_mover mover, lope_vec direction,
                              lope_error *error);

/* The same with a `def`, and toward another mover, which it keeps turning after until it faces it.
 */
LOPE_API bool lope_mover_face_with(lope_world *world, lope_mover mover, lope_vec direction,
                                   const lope_order_def *def, lope_error *error);
LOPE_API bool lope_mover_face_mover(lope_world *world, lope_mover mover, lope_mover other,
                                    const lope_order_def *def, lope_error *error);

/* Drops the order and any detour, and so brakes. */
LOPE_API bool lope_mover_stop(lope_world *world, lope_mover mover, lope_error *error);

/* Follows the path first, then goes on with the order. With no order, the path becomes a `follow`
 * order. */
LOPE_API bool lope_mover_detour(lope_world *world, lope_mover mover, lope_path *path,
                                lope_error *error);
LOPE_API bool lope_mover_detour_points(lope_world *world, lope_mover mover,
                                       const lope_point *points, size_t count, lope_error *error);

/* "go_to", "go_along", "follow", "face", "keep_with", "sequence", or NULL. The second is the same,
 * but in a sequence it is the order of the present step, if that has one. */
LOPE_API const char *lope_mover_order(const lope_world *world, lope_mover mover);
LOPE_API const char *lope_mover_current_order(const lope_world *world, lope_mover mover);

/* The path that the mover is on: a detour, else a route, else NULL. Retain the path to keep it past
 * the next change. */
LOPE_API lope_path *lope_mover_path(const lope_world *world, lope_mover mover);

/* ---- Changes ---- */

/* The mover keeps its order, and its speed relative to its facing. It is upright at once. A NULL
 * `facing` carries its heading along. */
LOPE_API bool lope_mover_teleport(lope_world *world, lope_mover mover, lope_point position,
                                  const lope_vec *facing, lope_error *error);

/* A velocity away from the ground takes the mover into the air. */
LOPE_API bool lope_mover_set_velocity(lope_world *world, lope_mover mover, lope_vec velocity,
                                      lope_error *error);

/* Overrides the world's gravity and fields for this mover. NULL removes the override. */
LOPE_API bool lope_mover_set_gravity(lope_world *world, lope_mover mover, const lope_vec *gravity,
                                     lope_error *error);

/* The body crouches at once, and stands up when there is room. */
LOPE_API bool lope_mover_crouch(lope_world *world, lope_mover mover, bool crouch,
                                lope_error *error);

/* Keeps the mover in the plane through its position. NULL removes the constraint. */
LOPE_API bool lope_mover_constrain(lope_world *world, lope_mover mover, const lope_vec *normal,
                                   lope_error *error);

/* ---- Modes ---- */

/* The built-in modes in order; NULL past the last. */
LOPE_API const char *lope_mode_at(size_t index);

/* "walk", "fall" and "swim" change into each other by themselves. "fly" has no gravity. "none" does
 * nothing at all. In "external", steering and behaviours run, but the host moves the body.
 * "nav_walk" needs a navigation surface; a mover that is not on it walks instead. */
LOPE_API bool lope_mover_set_mode(lope_world *world, lope_mover mover, const char *name,
                                  lope_error *error);

/* A mode of the host's or a script's own, with any name but a built-in one. In such a mode the body
 * collides, has no gravity, and moves by lope_mover_drive. */
LOPE_API bool lope_mover_set_custom_mode(lope_world *world, lope_mover mover, const char *name,
                                         lope_error *error);
LOPE_API bool lope_mover_in_custom_mode(const lope_world *world, lope_mover mover);

/* In mode "external": reports where the host has moved the body, and how fast. With a NULL
 * velocity, steering assumes that the body moved as it asked. Call this after each step. */
LOPE_API bool lope_mover_place(lope_world *world, lope_mover mover, lope_point position,
                               const lope_vec *velocity, lope_error *error);

#endif
