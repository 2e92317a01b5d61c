/* Between Godot's values and Lope's, and calls of the Lua API with them. All results are pooled. */
#ifndef LOPE_GODOT_VALUES_H
#define LOPE_GODOT_VALUES_H

#include "hosts/godot/nodes/world.h"

/* `world` may be NULL where there are no movers or solids. */
Var lg_from_value(const World *world, const lope_value *value);
bool lg_to_value(const World *world, Var from, lope_value *value, lope_error *error);

/* The mover of a LopeMover of this world. */
bool lg_to_mover(const World *world, Var node, lope_mover *mover, lope_error *error);

/* A Vector3, or a mover. */
typedef struct Target {
    lope_point point;
    lope_mover mover; /* null for a point */
} Target;

bool lg_to_target(const World *world, Var from, Target *target, lope_error *error);

/* An int or a float, and nothing else. `name` is for the message. */
bool lg_to_number(Var from, const char *name, double *number, lope_error *error);

/* A path as a PackedVector3Array; empty for NULL. */
Var lg_from_path(const lope_path *path);

/* A call of a Lope function that writes bytes if they fit, and returns their number. */
typedef size_t SaveFn(void *user, void *bytes, size_t capacity, lope_error *error);
Var lg_saved_bytes(SaveFn *save, void *user, lope_error *error); /* nil is failure */

/* Runs Lua text, with the arguments as `...`. Whatever takes a table of options goes this way, so
 * that its keys, its checks and its messages are those of the Lua API. */
bool lg_run_lua(lope_script *script, World *world, const char *text, const Var *arguments,
                size_t count, Var *result, lope_error *error);

/* A method whose row has a `text`. In it the arguments are `a`, `b`, `c` and `d`, and a member's
 * node is `self`. If it returns nothing, a method of the type bool returns whether it succeeded. */
Var lg_lua_method(const GdCall *call, World *world);

#endif
