/* What the binding files know of each other's objects. */
#ifndef LOPE_SCRIPT_BIND_OBJECTS_H
#define LOPE_SCRIPT_BIND_OBJECTS_H

#include "script/bind/world.h"

/* The functions of the `lope` table. */
int lp_new_vec(lua_State *L);
int lp_new_frame(lua_State *L);
int lp_new_path(lua_State *L);
int lp_new_steering(lua_State *L);
int lp_new_world(lua_State *L);
int lp_list_settings(lua_State *L);
int lp_list_camera_settings(lua_State *L);

lope_frame lp_to_frame(lua_State *L, int index, const char *name);
int lp_push_frame(lua_State *L, lope_frame value);

/* The option `frame`, or else the identity. */
lope_frame lp_option_frame(lua_State *L, int options);

/* The argument `frame`, read into `room`; NULL if it was left out. */
const lope_frame *lp_to_frame_or_nil(lua_State *L, int index, lope_frame *room);

/* Returns a frame that may be changed, and raises for a read-only view. */
lope_frame *lp_to_free_frame(lua_State *L, int index, const char *name);

/* Like lp_to_free_frame, but returns NULL for any other value. */
const lope_frame *lp_test_free_frame(lua_State *L, int index);

/* NULL for a value that is not a path. */
lope_path *lp_test_path(lua_State *L, int index);

/* Pushes the one userdata of a path, or nil. */
int lp_push_path(lua_State *L, lope_path *path);

/* Pushes a path that has no userdata yet. This takes over the caller's reference, even if it
 * raises. */
int lp_push_new_path(lua_State *L, lope_path *path);

/* Pushes a path from the bytes of lope_path_save. Returns false if the bytes are damaged. */
bool lp_push_saved_path(lua_State *L, const void *bytes, size_t size);

/* Pushes the view that is cached in user value `slot` of the object at index 1. `make` creates it
 * on first use. */
static inline int lp_push_view(lua_State *L, int slot, void (*make)(lua_State *)) {
    if (lua_getiuservalue(L, 1, slot) != LUA_TNIL) return 1;
    make(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, slot);
    return 1;
}

/* Each pushes a new view of the mover at index 1. A frame view may also be of a camera. */
void lp_push_frame_view(lua_State *L);
void lp_push_steering_view(lua_State *L);
void lp_push_input_view(lua_State *L);

/* What any kind of solid may be given once it is added. Either text may be NULL. */
typedef struct SolidTraits {
    bool dynamic;
    uint32_t changed_layers; /* the bits that differ from the default */
    const char *name, *material, *archetype;
} SolidTraits;

/* On failure, the solid is removed from the world. */
bool lp_give_traits(lope_world *core, lope_solid solid, const SolidTraits *traits,
                    lope_error *error);

/* Defines the method of a world that lists one kind of handle. A finalizer may change the count
 * while the room is being made. */
#define LP_LIST_METHOD(name, Item, list, push)                                                     \
    int name(lua_State *L) {                                                                       \
        World *world = lp_self(L, TYPE_WORLD);                                                     \
        size_t room = list(lp_core(L, world), NULL, 0);                                            \
        void *found = lp_push_array(L, room, sizeof(Item));                                        \
        size_t count = list(lp_core(L, world), found, room);                                       \
        lua_newtable(L);                                                                           \
        for (size_t i = 0; i < count && i < room; i++) {                                           \
            push(L, world, ((const Item *)found)[i]);                                              \
            lua_rawseti(L, -2, (lua_Integer)i + 1);                                                \
        }                                                                                          \
        return 1;                                                                                  \
    }

/* Methods of a world that add solids, from shapes.c. */
int lp_add_plane(lua_State *L);
int lp_add_box(lua_State *L);
int lp_add_sphere(lua_State *L);
int lp_add_capsule(lua_State *L);
int lp_add_hull(lua_State *L);
int lp_add_height_field(lua_State *L);
int lp_add_mesh(lua_State *L);

/* Methods of a world for its volumes, from volume.c. */
int lp_add_volume(lua_State *L);
int lp_list_volumes(lua_State *L);

/* lope.draw, lope.plot and the methods of a world for them, from draw.c. */
extern const luaL_Reg lp_draw_functions[];
int lp_plot(lua_State *L);
int lp_keep_drawings(lua_State *L);
int lp_list_drawings(lua_State *L);
int lp_list_plots(lua_State *L);

/* Methods of a world, from input_bindings.c. */
int lp_bind_input(lua_State *L);
int lp_list_bindings(lua_State *L);

/* Methods of a world and of a mover for links, and of a path for its crossings, from link.c. */
int lp_add_link(lua_State *L);
int lp_list_links(lua_State *L);
int lp_get_mover_link(lua_State *L);
int lp_finish_link(lua_State *L);
int lp_list_path_crossings(lua_State *L);

/* Members of a mover for its legs, from legs.c. */
int lp_get_legs(lua_State *L);
int lp_read_foot(lua_State *L);
int lp_read_hip(lua_State *L);

/* Methods of a world for its gravity fields, from field.c. */
int lp_add_field(lua_State *L);
int lp_list_fields(lua_State *L);

/* Methods of a world for its surfaces and routes, from navigation.c. */
int lp_build_navigation(lua_State *L);
int lp_load_navigation(lua_State *L);
lope_surface lp_load_surface_file(lua_State *L, const World *world, const char *path,
                                  lope_error *error);
int lp_list_surfaces(lua_State *L);
int lp_find_route(lua_State *L);

/* Raises if the sandbox's quota of nodes is full, not counting the surface `replaced`. */
void lp_check_node_quota(lua_State *L, const World *world, lope_surface replaced);

/* Pushes the bytes of the saved surface that argument 2 gives, as a string or as { file = ... }.
 * `*file` gets the file's name, or NULL. */
const char *lp_push_saved_surface(lua_State *L, World *world, size_t *size, const char **file);

/* Raises the error of a load, with the name of its file. */
_Noreturn void lp_refuse_saved_surface(lua_State *L, World *world, const char *file,
                                       const lope_error *error);

/* The surface that a method was called on, which must still be there; from surface.c. */
const Handle *lp_surface_self(lua_State *L);

/* Pushes the bytes of that surface, or with `tile` of one of its tiles. */
int lp_push_surface_bytes(lua_State *L, const lope_tile *tile);

/* Methods of a surface for its tiles, from tiles.c. */
int lp_list_tiles(lua_State *L);
int lp_list_tiles_in(lua_State *L);
int lp_build_tile(lua_State *L);
int lp_save_tile(lua_State *L);
int lp_load_tiles(lua_State *L);
int lp_drop_tile(lua_State *L);

/* Methods of a world for its cameras, from camera.c. */
int lp_add_camera(lua_State *L);
int lp_list_cameras(lua_State *L);

/* Adds and pushes a camera, in place of the tuning and the table of overrides that are on top of
 * the stack. False if the core refuses. */
bool lp_add_tuned_camera(lua_State *L, World *world, lope_camera_def def, lope_error *error);

/* Whether the key is a camera's setting, and the value is in its range. */
bool lp_check_camera_setting(const char *key, double value, lope_error *error);

bool lp_camera_is_valid(const Handle *camera);

/* Returns the camera's world, and raises if the camera was removed. */
lope_world *lp_core_of_camera(lua_State *L, const Handle *camera);

/* Methods of a mover for input and changes, from controls.c. */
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
int lp_set_own_gravity(lua_State *L);
int lp_crouch(lua_State *L);
int lp_constrain(lua_State *L);
int lp_set_mode(lua_State *L);

/* Methods of a mover that give orders, from orders.c. */
int lp_give_go_to(lua_State *L);
int lp_give_go_along(lua_State *L);
int lp_give_keep_with(lua_State *L);
int lp_give_follow(lua_State *L);
int lp_give_detour(lua_State *L);
int lp_give_face(lua_State *L);
int lp_give_sequence(lua_State *L); /* in sequence.c */

/* Reads an order's options, which must be among `keys`. Its text stays on the stack. */
lope_order_def lp_to_order_def(lua_State *L, int options, const char *const *keys);

/* A path, or else points. */
typedef struct PathArgument {
    lope_path *path;
    const lope_point *points;
    size_t count;
} PathArgument;
PathArgument lp_to_path_argument(lua_State *L, int index);

int lp_give_stop(lua_State *L);

/* Methods of a mover for its model, from skeleton.c. */
int lp_get_joint(lua_State *L);
int lp_get_skeleton(lua_State *L);
int lp_get_skin(lua_State *L);
int lp_pose_joints(lua_State *L);
int lp_skin_matrices(lua_State *L);

/* Methods of a mover for its settings, from tuning.c. */
int lp_get_setting(lua_State *L);
int lp_set_settings(lua_State *L);
int lp_unset_setting(lua_State *L);

/* Methods of a world and of a mover, from snapshot/methods.c. */
int lp_save_whole_world(lua_State *L);
int lp_restore_whole_world(lua_State *L);
int lp_hash_whole_world(lua_State *L);
int lp_save_mover(lua_State *L);
int lp_restore_mover(lua_State *L);
int lp_hash_mover(lua_State *L);

/* Members of a mover, from network.c. */
int lp_set_role(lua_State *L);
int lp_get_role(lua_State *L);
int lp_write_packet(lua_State *L);
int lp_read_packet(lua_State *L);
int lp_get_network(lua_State *L);

/* name -> const lope_setting *, for KEPT_SETTINGS. */
void lp_push_settings_by_name(lua_State *L);

/* Returns the lope_tuning inside the userdata at `index`. */
lope_tuning *lp_to_tuning(lua_State *L, int index);

/* A new table of a setting's name, unit, meaning, kind and range. */
void lp_push_setting_row(lua_State *L, const lope_setting *setting);

/* The result of a native that can refuse: nil, or the reason. */
int lp_push_refusal(lua_State *L, bool ok, const lope_error *error);

/* The functions that tuning.c and camera.c give to the runtime. */
extern const luaL_Reg lp_tuning_natives[], lp_camera_natives[];

/* ---- world_behaviours.c ---- */

int lp_on_tick(lua_State *L);
int lp_list_behaviours(lua_State *L);
int lp_remove_behaviour(lua_State *L);
int lp_world_state(lua_State *L);
int lp_world_paused(lua_State *L);
int lp_world_resume(lua_State *L);

/* ---- flock.c ---- */

int lp_sense_flock(lua_State *L);

#endif
