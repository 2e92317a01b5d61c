#include "script/bind/binding.h"

#include "script/bind/arguments.h"
#include "script/runtime.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/call_costs.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* ---- Errors ---- */

static bool is_ours(const lua_Debug *function) {
    return strncmp(function->source, RUNTIME_CHUNK, strlen(RUNTIME_CHUNK)) == 0;
}

bool lp_find_caller(lua_State *L, lua_Debug *caller) {
    for (int level = 0; lua_getstack(L, level, caller); level++) {
        lua_getinfo(L, "Sl", caller);
        if (caller->currentline > 0 && !is_ours(caller)) return true;
    }
    return false;
}

bool lp_is_runtime(lua_State *L, int level) {
    lua_Debug function;
    return lua_getstack(L, level, &function) && lua_getinfo(L, "S", &function) &&
           is_ours(&function);
}

/* short_src would cut a long path, and an editor could not open it. */
const char *lp_file_of(const lua_Debug *function) {
    return function->source[0] == '@' ? function->source + 1 : function->short_src;
}

void lp_push_where(lua_State *L) {
    lua_Debug caller;
    if (lp_find_caller(L, &caller)) {
        lua_pushfstring(L, "%s:%d: ", lp_file_of(&caller), caller.currentline);
    } else {
        lua_pushliteral(L, "");
    }
}

static const char *function_name(lua_State *L) {
    return lua_type(L, lua_upvalueindex(2)) == LUA_TSTRING ? lua_tostring(L, lua_upvalueindex(2))
                                                           : NULL;
}

/* Lua does not declare that lua_error never returns. */
static _Noreturn void raise_top(lua_State *L) {
    for (;;) lua_error(L);
}

void lp_raise(lua_State *L, const char *format, ...) {
    char message[sizeof(lope_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *name = function_name(L);
    const Module *module = lp_module(L); /* NULL under a read-only table's metamethod */
    if (module) lp_charge_for_error(module->budget);
    luaL_checkstack(L, 3, NULL);
    lp_push_where(L);
    lua_pushfstring(L, "%s%s%s", name ? name : "", name ? ": " : "", message);
    lua_concat(L, 2);
    raise_top(L);
}

/* lua_error knows this text, and raises it as LUA_ERRMEM. */
void lp_raise_no_memory(lua_State *L) {
    lua_pushliteral(L, "not enough memory");
    raise_top(L);
}

void lp_raise_error(lua_State *L, const lope_error *error) {
    if (error->code == LOPE_ERROR_MEMORY) lp_raise_no_memory(L);
    lp_raise(L, "%s", error->message);
}

void lp_wrong_self(lua_State *L, Type type) {
    lp_raise(L, "expected a %s before the ':', got %s; call it with ':', not '.'",
             lp_module(L)->type_names[type], lp_describe(L, 1).text);
}

/* ---- Protected calls ---- */

int lp_run_job(lua_State *L) {
    const Job *job = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return job->run(L, job->data);
}

bool lp_try(lua_State *L, JobFn *run, void *data, int arguments) {
    Job job = {run, data};
    lp_push_kept(L, KEPT_JOB);
    lua_insert(L, -arguments - 1);
    lua_pushlightuserdata(L, &job);
    return lua_pcall(L, arguments + 1, 1, 0) == LUA_OK;
}

/* ---- Functions and objects ---- */

void lp_push_function(lua_State *L, lua_CFunction function, const char *name) {
    if (lp_push_charged(L, function, name)) return;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushstring(L, name);
    lua_pushcclosure(L, function, 2);
}

void lp_set_functions(lua_State *L, const luaL_Reg *functions) {
    lua_pushvalue(L, lua_upvalueindex(1));
    luaL_setfuncs(L, functions, 1);
}

void lp_push_weak_table(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void *lp_new(lua_State *L, Type type, size_t size, int user_values) {
    void *object = memset(lua_newuserdatauv(L, size, user_values), 0, size);
    lua_rawgeti(L, LUA_REGISTRYINDEX, lp_module(L)->metatable_refs[type]);
    lua_setmetatable(L, -2);
    return object;
}

const char *lp_class_name(lua_State *L, int index) {
    for (Type type = 0; type < TYPE_COUNT; type++) {
        if (lp_test(L, index, type)) return lp_module(L)->type_names[type];
    }
    return NULL;
}

/* ---- Classes ---- */

#define CLASS lua_upvalueindex(2)
#define MEMBERS lua_upvalueindex(3) /* name -> a method, or the ClassMember of a fact */

static _Noreturn void no_such_member(lua_State *L, const Class *class) {
    if (lua_type(L, 2) != LUA_TSTRING) {
        lp_raise(L, "a %s has named members, and cannot be indexed by %s", class->name,
                 lp_describe(L, 2).text);
    }
    Speller speller = {.word = lua_tostring(L, 2)};
    for (const ClassMember *row = class->members; row->name; row++)
        lp_spell_offer(&speller, row->name);
    lp_raise(L, "a %s has no member '%s'%s", class->name, speller.word,
             lp_spell_hint(&speller).text);
}

/* Scripts cannot reach the metatable, so index 1 needs no check. */
static int read_member(lua_State *L) {
    lua_pushvalue(L, 2);
    int found = lua_rawget(L, MEMBERS);
    if (found == LUA_TFUNCTION) return 1;
    if (found == LUA_TNIL) no_such_member(L, lua_touserdata(L, CLASS));
    return ((const ClassMember *)lua_touserdata(L, -1))->get(L);
}

static int refuse_assignment(lua_State *L) {
    const Class *class = lua_touserdata(L, CLASS);
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?";
    const ClassMember *row = class->members;
    while (row->name && strcmp(row->name, key) != 0) row++;
    lp_raise(L, "cannot assign to %s.%s; %s", class->name, key,
             row->instead ? row->instead : class->instead);
}

static void push_members(lua_State *L, const Class *class) {
    lua_newtable(L);
    for (const ClassMember *row = class->members; row->name; row++) {
        if (row->call) {
            char name[64];
            (void)snprintf(name, sizeof name, "%s:%s", class->name, row->name);
            lp_push_function(L, row->call, name);
        } else {
            lua_pushlightuserdata(L, (void *)row);
        }
        lua_setfield(L, -2, row->name);
    }
}

static void set_access(lua_State *L, const Class *class) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushlightuserdata(L, (void *)class);
    push_members(L, class);
    lua_pushcclosure(L, read_member, 3);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushlightuserdata(L, (void *)class);
    lua_pushcclosure(L, refuse_assignment, 2);
    lua_setfield(L, -2, "__newindex");
}

void lp_add_class(lua_State *L, Type type, const Class *description) {
    Module *module = lp_module(L);
    lua_newtable(L);
    set_access(L, description);
    lp_set_functions(L, description->metamethods);
    lua_pushfstring(L, "lope.%s", description->name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    module->type_names[type] = description->name;
    module->metatables[type] = lua_topointer(L, -1);
    module->metatable_refs[type] = luaL_ref(L, LUA_REGISTRYINDEX);
}
