/* lope.vec: an immutable vector. */
#include "base/vec.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

static lope_vec self(lua_State *L) {
    return *(const lope_vec *)lp_self(L, TYPE_VEC);
}

int lp_new_vec(lua_State *L) {
    if (lua_gettop(L) == 0) return lp_push_vec(L, VEC_ZERO);
    if (lua_gettop(L) == 1 && (lua_istable(L, 1) || lua_isuserdata(L, 1))) {
        return lp_push_vec(L, lp_to_vec(L, 1, "v"));
    }
    if (lua_gettop(L) > 3) lp_raise(L, "expected 3 numbers, got %d values", lua_gettop(L));
    double x = lp_to_number(L, 1, "x"), y = lp_to_number(L, 2, "y"), z = lp_to_number(L, 3, "z");
    return lp_push_vec(L, (lope_vec){x, y, z});
}

static int get_x(lua_State *L) {
    return lp_push_number(L, ((const lope_vec *)lua_touserdata(L, 1))->x);
}

static int get_y(lua_State *L) {
    return lp_push_number(L, ((const lope_vec *)lua_touserdata(L, 1))->y);
}

static int get_z(lua_State *L) {
    return lp_push_number(L, ((const lope_vec *)lua_touserdata(L, 1))->z);
}

static int length(lua_State *L) {
    return lp_push_finite(L, vec_length(self(L)));
}

static int unit(lua_State *L) {
    lp_push_finite(L, vec_length(self(L))); /* raises on overflow, which would give zero */
    return lp_push_vec(L, vec_unit(self(L)));
}

static int dot(lua_State *L) {
    lope_vec v = self(L);
    return lp_push_finite(L, vec_dot(v, lp_to_vec(L, 2, "v")));
}

static int cross(lua_State *L) {
    lope_vec v = self(L);
    return lp_push_vec(L, vec_cross(v, lp_to_vec(L, 2, "v")));
}

static int distance(lua_State *L) {
    lope_vec v = self(L);
    return lp_push_finite(L, vec_distance(v, lp_to_vec(L, 2, "v")));
}

static int lerp(lua_State *L) {
    lope_vec from = self(L), to = lp_to_vec(L, 2, "v");
    double t = lp_to_number(L, 3, "t");
    return lp_push_vec(L, t == 1 ? to : vec_lerp(from, to, t));
}

static int rotate(lua_State *L) {
    lope_vec v = self(L), axis = vec_unit(lp_to_direction(L, 2, "axis"));
    return lp_push_vec(L, lp_vec_rotate(v, axis, lp_to_number(L, 3, "degrees")));
}

static int unpack(lua_State *L) {
    lope_vec v = self(L);
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static int add(lua_State *L) {
    lope_vec left = lp_to_vec(L, 1, "the left of +");
    return lp_push_vec(L, vec_add(left, lp_to_vec(L, 2, "the right of +")));
}

static int subtract(lua_State *L) {
    lope_vec left = lp_to_vec(L, 1, "the left of -");
    return lp_push_vec(L, vec_sub(left, lp_to_vec(L, 2, "the right of -")));
}

static int multiply(lua_State *L) {
    const lope_vec *left = lp_test(L, 1, TYPE_VEC), *right = lp_test(L, 2, TYPE_VEC);
    if (left && right) lp_raise(L, "expected a number to multiply a vec by; use :dot or :cross");
    if (left) return lp_push_vec(L, vec_scale(*left, lp_to_number(L, 2, "the right of *")));
    double factor = lp_to_number(L, 1, "the left of *");
    return lp_push_vec(L, vec_scale(lp_to_vec(L, 2, "the right of *"), factor));
}

static int divide(lua_State *L) {
    lope_vec v = lp_to_vec(L, 1, "the left of /");
    double divisor = lp_to_number(L, 2, "the right of /");
    if (divisor == 0) lp_raise(L, "cannot divide a vec by zero");
    return lp_push_vec(L, (lope_vec){v.x / divisor, v.y / divisor, v.z / divisor});
}

static int negate(lua_State *L) {
    return lp_push_vec(L, vec_negate(self(L)));
}

static int equal(lua_State *L) {
    const lope_vec *left = lp_test(L, 1, TYPE_VEC), *right = lp_test(L, 2, TYPE_VEC);
    return lp_push_boolean(L, left && right && vec_equal(*left, *right));
}

static int to_string(lua_State *L) {
    lope_vec v = vec_add(self(L), VEC_ZERO); /* "0", not "-0" */
    lua_pushfstring(L, "vec(%s, %s, %s)", lp_number(v.x).text, lp_number(v.y).text,
                    lp_number(v.z).text);
    return 1;
}

static int concatenate(lua_State *L) {
    for (int side = 1; side <= 2; side++) {
        if (!lua_isstring(L, side) && !lp_test(L, side, TYPE_VEC)) {
            lp_raise(L, "cannot join a vec and %s", lp_describe(L, side).text);
        }
        luaL_tolstring(L, side, NULL);
    }
    lua_concat(L, 2);
    return 1;
}

static const ClassMember members[] = {
    {"x", .get = get_x},        {"y", .get = get_y},
    {"z", .get = get_z},        {"length", .call = length},
    {"unit", .call = unit},     {"dot", .call = dot},
    {"cross", .call = cross},   {"distance", .call = distance},
    {"lerp", .call = lerp},     {"rotate", .call = rotate},
    {"unpack", .call = unpack}, {0},
};

static const luaL_Reg metamethods[] = {
    {"__add", add},  {"__sub", subtract},       {"__mul", multiply},       {"__div", divide},
    {"__eq", equal}, {"__tostring", to_string}, {"__concat", concatenate}, {"__unm", negate},
    {NULL, NULL},
};

const Class lp_vec_class = {"vec", members, metamethods,
                            "a vec is immutable, so make another with lope.vec(x, y, z)"};
