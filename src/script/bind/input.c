/* mover.input: a view of what is waiting for the mover's tick. Any name may be read. */
#include "base/vec.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

#include <string.h>

void lp_push_input_view(lua_State *L) {
    *(const LuaMover **)lp_new(L, TYPE_INPUT, sizeof(LuaMover *), 1) = lua_touserdata(L, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
}

/* Most input is zero in most ticks, so the zero vec is shared and makes no garbage. */
static int push_direction(lua_State *L, lope_vec direction) {
    if (!vec_is_zero(direction)) return lp_push_vec(L, direction);
    lp_push_kept(L, KEPT_ZERO);
    return 1;
}

static int read_input(lua_State *L) {
    const LuaMover *mover = *(const LuaMover **)lua_touserdata(L, 1);
    const char *name = lp_to_text(L, 2, "the input's name");
    const lope_world *core = lp_core_of(L, mover);
    lope_mover handle = mover->handle;
    if (strcmp(name, "move") == 0) return push_direction(L, lope_mover_input_move(core, handle));
    if (strcmp(name, "look") == 0) return push_direction(L, lope_mover_input_look(core, handle));
    return lp_push_number(L, lope_mover_input(core, handle, name));
}

static const ClassMember members[] = {{0}};

static const luaL_Reg metamethods[] = {{"__index", read_input}, {NULL, NULL}};

const Class lp_input_class = {"input", members, metamethods,
                              "use mover:set_input(name, value), mover:move or mover:look"};
