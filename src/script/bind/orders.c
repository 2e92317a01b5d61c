/* The methods of a mover that give it an order. */
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

enum { WHERE = 2, OPTIONS };

lope_order_def lp_to_order_def(lua_State *L, int options, const char *const *keys) {
    lope_order_def def = lope_order_defaults();
    if (!lp_check_options(L, options, keys)) return def;
    def.gait = lp_option_text(L, options, "gait");
    def.facing = lp_option_direction(L, options, "facing", def.facing);
    def.within = lp_option_size(L, options, "within", def.within);
    def.stop = lp_option_boolean(L, options, "stop", def.stop);
    def.direct = lp_option_boolean(L, options, "direct", def.direct);
    def.partial = lp_option_boolean(L, options, "partial", def.partial);
    def.loop = lp_option_boolean(L, options, "loop", def.loop);
    def.smooth = lp_option_boolean(L, options, "smooth", def.smooth);
    def.offset = lp_option_vec(L, options, "offset", def.offset);
    def.trail = lp_option_boolean(L, options, "trail", def.trail);
    return def;
}

int lp_give_go_to(lua_State *L) {
    static const char *const keys[] = {"facing",  "within", "stop", "direct",
                                       "partial", "gait",   NULL};
    const LuaMover *mover = lp_mover_self(L),
                   *other = lp_test_neighbour(L, WHERE, mover->world, "goal");
    lope_point goal = other ? (lope_point){0} : lp_to_vec(L, WHERE, "goal");
    lope_order_def def = lp_to_order_def(L, OPTIONS, keys);
    lope_world *core = lp_core_of(L, mover);
    lope_error error;
    bool ok = other ? lope_mover_go_to_mover(core, mover->handle, other->handle, &def, &error)
                    : lope_mover_go_to(core, mover->handle, goal, &def, &error);
    return lp_finish(L, ok, &error);
}

int lp_give_go_along(lua_State *L) {
    static const char *const keys[] = {"gait", NULL};
    const LuaMover *mover = lp_mover_self(L);
    lope_vec direction = lp_to_vec(L, WHERE, "direction");
    lope_order_def def = lp_to_order_def(L, OPTIONS, keys);
    lope_error error;
    bool ok = lope_mover_go_along(lp_core_of(L, mover), mover->handle, direction, &def, &error);
    return lp_finish(L, ok, &error);
}

int lp_give_keep_with(lua_State *L) {
    static const char *const keys[] = {"offset", "trail", "gait", NULL};
    const LuaMover *mover = lp_mover_self(L),
                   *leader = lp_test_neighbour(L, WHERE, mover->world, "leader");
    if (!leader) lp_expected(L, WHERE, "leader", "a mover");
    lope_order_def def = lp_to_order_def(L, OPTIONS, keys);
    lope_error error;
    bool ok =
        lope_mover_keep_with(lp_core_of(L, mover), mover->handle, leader->handle, &def, &error);
    return lp_finish(L, ok, &error);
}

PathArgument lp_to_path_argument(lua_State *L, int index) {
    PathArgument way = {.path = lp_test_path(L, index)};
    if (way.path) return way;
    if (!lua_istable(L, index)) lp_expected(L, index, "path", "a path or a list of points");
    way.points = lp_to_points(L, index, "points", &way.count);
    return way;
}

int lp_give_follow(lua_State *L) {
    static const char *const keys[] = {"loop", "smooth", "stop", "within", "gait", NULL};
    const LuaMover *mover = lp_mover_self(L);
    lope_order_def def = lp_to_order_def(L, OPTIONS, keys);
    PathArgument way = lp_to_path_argument(L, WHERE);
    lope_world *core = lp_core_of(L, mover);
    lope_error error;
    bool ok = way.path ? lope_mover_follow(core, mover->handle, way.path, &def, &error)
                       : lope_mover_follow_points(core, mover->handle, way.points, way.count, &def,
                                                  &error);
    return lp_finish(L, ok, &error);
}

int lp_give_detour(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    PathArgument way = lp_to_path_argument(L, WHERE);
    lope_world *core = lp_core_of(L, mover);
    lope_error error;
    bool ok = way.path
                  ? lope_mover_detour(core, mover->handle, way.path, &error)
                  : lope_mover_detour_points(core, mover->handle, way.points, way.count, &error);
    return lp_finish(L, ok, &error);
}

int lp_give_face(lua_State *L) {
    static const char *const keys[] = {"gait", NULL};
    const LuaMover *mover = lp_mover_self(L),
                   *other = lp_test_neighbour(L, WHERE, mover->world, "direction");
    lope_vec direction = other ? (lope_vec){0} : lp_to_vec(L, WHERE, "direction");
    lope_order_def def = lp_to_order_def(L, OPTIONS, keys);
    lope_world *core = lp_core_of(L, mover);
    lope_error error;
    bool ok = other ? lope_mover_face_mover(core, mover->handle, other->handle, &def, &error)
                    : lope_mover_face_with(core, mover->handle, direction, &def, &error);
    return lp_finish(L, ok, &error);
}

int lp_give_stop(lua_State *L) {
    const LuaMover *mover = lp_mover_self(L);
    lope_error error;
    return lp_finish(L, lope_mover_stop(mover->world->core, mover->handle, &error), &error);
}
