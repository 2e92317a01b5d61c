/* What the binding files know of each other's objects. */
#ifndef LOPE_SCRIPT_OBJECTS_H
#define LOPE_SCRIPT_OBJECTS_H

#include "script/world.h"

/* The functions of the `lope` table. */
int lp_new_vec(lua_State *L);
int lp_new_frame(lua_State *L);
int lp_new_path(lua_State *L);
int lp_new_steering(lua_State *L);
int lp_new_world(lua_State *L);
int lp_list_settings(lua_State *L);

lope_frame lp_to_frame(lua_State *L, int index, const char *name);
int lp_push_frame(lua_State *L, lope_frame value);

/* The option `frame`, or else the identity. */
lope_frame lp_option_frame(lua_State *L, int options);

/* A frame that may be changed: any but a mover's. */
lope_frame *lp_to_free_frame(lua_State *L, int index, const char *name);

/* NULL for a value that is not a path. */
lope_path *lp_test_path(lua_State *L, int index);

/* Pushes the one userdata of a path, or nil. */
int lp_push_path(lua_State *L, lope_path *path);

/* Each pushes a new view of the mover at index 1. */
void lp_push_frame_view(lua_State *L);
void lp_push_steering_view(lua_State *L);
void lp_push_input_view(lua_State *L);

/* Methods of a world that add solids, from bind_shapes.c. */
int lp_add_plane(lua_State *L);
int lp_add_box(lua_State *L);
int lp_add_sphere(lua_State *L);
int lp_add_capsule(lua_State *L);
int lp_add_height_field(lua_State *L);
int lp_add_mesh(lua_State *L);

/* Methods of a world for its volumes, from bind_volume.c. */
int lp_add_volume(lua_State *L);
int lp_list_volumes(lua_State *L);

/* Methods of a mover for input and changes, from bind_controls.c. */
int lp_give_move(lua_State *L);
int lp_give_back(lua_State *L);
int lp_give_look(lua_State *L);
int lp_give_move_away(lua_State *L);
int lp_give_input(lua_State *L);
int lp_give_jump(lua_State *L);
int lp_give_impulse(lua_State *L);
int lp_give_force(lua_State *L);
int lp_give_root_motion(lua_State *L);
int lp_give_scale(lua_State *L);
int lp_teleport(lua_State *L);
int lp_place(lua_State *L);
int lp_set_velocity(lua_State *L);
int lp_crouch(lua_State *L);
int lp_constrain(lua_State *L);
int lp_set_mode(lua_State *L);

/* Methods of a mover that give orders, from bind_orders.c. */
int lp_give_go_to(lua_State *L);
int lp_give_follow(lua_State *L);
int lp_give_detour(lua_State *L);
int lp_give_face(lua_State *L);
int lp_give_stop(lua_State *L);

/* Methods of a mover for its settings, from bind_tuning.c. */
int lp_get_setting(lua_State *L);
int lp_set_settings(lua_State *L);
int lp_unset_setting(lua_State *L);

/* name -> const lope_setting *, for KEPT_SETTINGS. */
void lp_push_settings_by_name(lua_State *L);

/* The core's tuning inside a runtime's one. */
lope_tuning *lp_to_tuning(lua_State *L, int index);

/* The functions that bind_tuning.c gives to the runtime. */
extern const luaL_Reg lp_tuning_natives[];

#endif
