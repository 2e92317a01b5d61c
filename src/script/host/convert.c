#include "script/host/convert.h"

#include "script/bind/arguments.h"
#include "script/bind/events.h"

#include <math.h>

lope_value lp_to_host_value(lua_State *L, int index, World *world, const char *name) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING)
        return (lope_value){LOPE_VALUE_TEXT, .text = lp_to_text(L, index, name)};
    bool plain = type <= LUA_TBOOLEAN || type == LUA_TNUMBER;
    if (!plain && !lp_test(L, index, TYPE_VEC) && !lp_test(L, index, TYPE_MOVER) &&
        !lp_test(L, index, TYPE_SOLID))
        lp_expected(L, index, name, "a boolean, number, string, vector, mover or solid");
    return lp_to_value(L, index, world, name);
}

bool lp_check_host_value(const lope_value *value, const char *name, lope_error *error) {
    switch (value->kind) {
    case LOPE_VALUE_NONE:
    case LOPE_VALUE_BOOLEAN:
    case LOPE_VALUE_INTEGER:
    case LOPE_VALUE_MOVER:
    case LOPE_VALUE_SOLID: return true;
    case LOPE_VALUE_NUMBER:
        return isfinite(value->number) || lp_refuse(error, "%s is not finite", name);
    case LOPE_VALUE_TEXT: return value->text || lp_refuse(error, "%s has NULL for its text", name);
    case LOPE_VALUE_VEC: return lp_check_vec(value->vec, name, error);
    default:
        return lp_refuse(error, "%s is of kind %d, which scripts cannot take", name,
                         (int)value->kind);
    }
}
