/* lope_script_check_rollback runs the world, rolls back and runs again. If the second run differs,
 * it repeats that stretch with one upvalue at a time left unrestored, to find which ones matter.
 * lua/runtime/upvalues.lua keeps their values. */
#include "base/memory.h"
#include "script/bind/arguments.h"
#include "script/bind/world.h"
#include "script/runtime.h"

#include <math.h>

#define LONGEST 3600.0 /* s */

typedef struct SavedTick {
    LP_ARRAY(unsigned char) bytes;
    size_t tick;
} SavedTick;

typedef struct Check {
    World *world;
    const lope_allocator *allocator;
    lope_error *error;
    bool broken; /* it cannot go on, and `error` says why */

    size_t tick;
    LP_ARRAY(lope_mover) movers;
    LP_ARRAY(uint64_t) hashes; /* of the first run: for each tick the world's, then its movers' */
    LP_ARRAY(size_t) ends;     /* of each tick's hashes; the start has none */
    SavedTick start, mark;
    size_t returned_to; /* the tick of the last rollback */
} Check;

static bool holds(Check *check, bool good) {
    check->broken |= !good;
    return good;
}

static bool has_room(Check *check, bool good) {
    return holds(check, good || lp_no_memory(check->error));
}

/* ---- The world ---- */

static bool save(Check *check, SavedTick *mark) {
    mark->tick = check->tick;
    for (;;) {
        size_t room = mark->bytes.capacity;
        size_t size = lope_world_save(check->world->core, mark->bytes.items, room, check->error);
        mark->bytes.count = size;
        if (size <= room) return holds(check, size > 0);
        if (!has_room(check, lp_reserve(check->allocator, &mark->bytes, size))) return false;
    }
}

static bool restore(Check *check, const SavedTick *mark) {
    check->tick = mark->tick;
    lope_restore_def def = lope_restore_defaults();
    def.exact = true;
    return holds(check, lope_world_restore_with(check->world->core, mark->bytes.items,
                                                mark->bytes.count, &def, check->error));
}

static bool step(Check *check, uint64_t *hash) {
    lope_world *core = check->world->core;
    check->tick++;
    return holds(check, lope_world_step(core, 1 / lope_world_tick_rate(core), check->error) &&
                            lope_world_hash(check->world->core, hash, check->error));
}

static bool list_movers(Check *check) {
    size_t count = lope_world_movers(check->world->core, NULL, 0);
    if (!has_room(check, lp_reserve(check->allocator, &check->movers, count))) return false;
    check->movers.count = lope_world_movers(check->world->core, check->movers.items, count);
    return true;
}

static bool hash_mover(Check *check, size_t index, uint64_t *hash) {
    return holds(
        check, lope_mover_hash(check->world->core, check->movers.items[index], hash, check->error));
}

static bool keep(Check *check, uint64_t hash) {
    return has_room(check, lp_push(check->allocator, &check->hashes, hash));
}

static bool run_first(Check *check, size_t ticks) {
    if (!has_room(check, lp_reserve(check->allocator, &check->ends, ticks + 1))) return false;
    check->ends.items[0] = 0;
    while (check->tick < ticks) {
        uint64_t hash;
        if (!step(check, &hash) || !keep(check, hash) || !list_movers(check)) return false;
        for (size_t i = 0; i < check->movers.count; i++)
            if (!hash_mover(check, i, &hash) || !keep(check, hash)) return false;
        check->ends.items[check->tick] = check->hashes.count;
    }
    return true;
}

/* Whether the world reaches that tick with the hashes of the first run. Stops after the first tick
 * that differs. */
static bool agrees_until(Check *check, size_t tick) {
    while (check->tick < tick) {
        uint64_t hash, first = check->hashes.items[check->ends.items[check->tick]];
        if (!step(check, &hash) || hash != first) return false;
    }
    return true;
}

/* The oldest mover whose hash differs now, or a null handle. */
static lope_mover odd_mover(Check *check) {
    size_t at = check->ends.items[check->tick - 1] + 1, end = check->ends.items[check->tick];
    if (!list_movers(check) || check->movers.count != end - at) return (lope_mover){0};
    uint64_t hash;
    for (size_t i = 0; i < check->movers.count && hash_mover(check, i, &hash); i++)
        if (hash != check->hashes.items[at + i]) return check->movers.items[i];
    return (lope_mover){0};
}

/* ---- The upvalues ---- */

typedef struct UpvalueQuery {
    Check *check;
    const char *name;
    size_t number;
    lope_mover mover;
    size_t answer;
} UpvalueQuery;

static int ask_runtime(lua_State *L, void *data) {
    UpvalueQuery *request = data;
    World *world = request->check->world;
    lua_pushstring(L, request->name);
    lua_pushinteger(L, (lua_Integer)request->number);
    lp_push_mover(L, world, request->mover);
    lp_call_context(L, world, "trace_upvalues", 3, 1);
    if (lua_type(L, -1) == LUA_TSTRING)
        lp_set_error(request->check->error, LOPE_ERROR_SCRIPT, "%s", lua_tostring(L, -1));
    request->answer = (size_t)lua_tointeger(L, -1);
    return 0;
}

/* A failure here costs only the upvalue's name, so it is passed over. */
static size_t ask_about(Check *check, const char *name, size_t number, lope_mover mover) {
    UpvalueQuery request = {check, name, number, mover, 0};
    Failure failure;
    lp_world_run(check->world, ask_runtime, &request, false, &failure);
    return request.answer;
}

static size_t ask(Check *check, const char *name, size_t number) {
    return ask_about(check, name, number, (lope_mover){0});
}

/* ---- The check ---- */

static bool roll_back(Check *check, const SavedTick *mark) {
    ask(check, "note_left", 0);
    check->returned_to = mark->tick;
    return restore(check, mark);
}

/* Rolls back to the start first, and then over stretches of 1, 2, 3, 5, 8 and so on ticks, since a
 * counter that wraps round may fit any one length. */
static bool run_again(Check *check, size_t ticks) {
    if (!roll_back(check, &check->start)) return false;
    for (size_t length = 1, next = 2; check->tick < ticks; next += length, length = next - length) {
        size_t end = check->tick + length < ticks ? check->tick + length : ticks;
        if (!save(check, &check->mark) || !agrees_until(check, end) ||
            !roll_back(check, &check->mark) || !agrees_until(check, end))
            return false;
    }
    return true;
}

/* Suspect 0 is none: all the upvalues go back with the world. */
static bool agrees_without(Check *check, size_t suspect, size_t tick) {
    ask(check, "put_back_all_but", suspect);
    return restore(check, &check->mark) && agrees_until(check, tick);
}

static void find_cause(Check *check) {
    size_t tick = check->tick;
    ask_about(check, "note_difference", tick, odd_mover(check));
    ask(check, "put_back_start", 0);
    bool repeats = restore(check, &check->start) && agrees_until(check, check->returned_to);
    size_t suspects = ask(check, "list_suspects", 0);
    repeats = repeats && save(check, &check->mark) && agrees_without(check, 0, tick);
    for (size_t i = 1; repeats && i <= suspects && !check->broken; i++)
        if (!agrees_without(check, i, tick) && !check->broken) ask(check, "convict", i);
    lp_set_error(check->error, LOPE_ERROR_SCRIPT,
                 "after a rollback, tick %zu goes otherwise; keep what changes in 'state'", tick);
    ask(check, "explain", repeats);
}

static bool run_check(Check *check, size_t ticks) {
    ask(check, "note_start", 0);
    if (save(check, &check->start) && run_first(check, ticks) && run_again(check, ticks))
        return true;
    if (check->broken) {
        lope_error cause = *check->error;
        return lp_fail(check->error, cause.code, "%.960s (at tick %zu)", cause.message,
                       check->tick);
    }
    find_cause(check);
    return false;
}

bool lp_check_rollback(World *world, double seconds, lope_error *error) {
    if (!lp_check_range(seconds, 0, LONGEST, "seconds", "s", error)) return false;
    lope_error own;
    Check check = {lp_world_enter(world), &world->script->allocator, error ? error : &own,
                   .tick = 0};
    bool good = run_check(&check, (size_t)ceil(seconds * lope_world_tick_rate(world->core)));
    ask(&check, "forget", 0);
    lp_free_array(check.allocator, &check.movers);
    lp_free_array(check.allocator, &check.hashes);
    lp_free_array(check.allocator, &check.ends);
    lp_free_array(check.allocator, &check.start.bytes);
    lp_free_array(check.allocator, &check.mark.bytes);
    lp_world_leave(world);
    return good;
}

/* ---- For the runtime ---- */

/* upvalue(code, index) */
static int upvalue(lua_State *L) {
    int index = (int)lua_tointeger(L, 2);
    const char *name = lua_getupvalue(L, 1, index);
    if (!name) return 0;
    lua_pushstring(L, name);
    lua_pushlightuserdata(L, lua_upvalueid(L, 1, index));
    return 3;
}

/* set_upvalue(code, index, value) */
static int set_upvalue(lua_State *L) {
    lua_setupvalue(L, 1, (int)lua_tointeger(L, 2));
    return 0;
}

/* source_of(code) */
static int source_of(lua_State *L) {
    lua_Debug code;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &code);
    if (code.source[0] != '@') return 0;
    lua_pushstring(L, code.source + 1);
    lua_pushinteger(L, code.linedefined);
    return 2;
}

const luaL_Reg lp_rollback_natives[] = {
    {"upvalue", upvalue}, {"set_upvalue", set_upvalue}, {"source_of", source_of}, {NULL, NULL}};
