/* Checking and committing the behaviours' part of a snapshot. The check builds every table that
 * the commit needs, so that the commit only swaps them in. */
#include "script/pause.h"
#include "script/runtime.h"
#include "script/save/part.h"
#include "script/turns.h"

#include <math.h>

typedef struct Reading {
    World *world;
    lope_restoring *request;
    Decoder decoder;
    lua_Integer runs, changes; /* in the lists below */
} Reading;

/* The stack of the check. Those up to LAST_STAGED are kept for the commit, in this order. */
enum {
    RUNS = 1, /* of the movers that are restored, in order */
    NEXT,     /* for each of those: the values that NEXT_PARAMS and the rest name */
    CHANGES,  /* mover, member, runs; false for the last two is none, and true leaves it be */
    MOVERS,   /* the next WORLD_MOVERS */
    PLAN,     /* the runtime's; false until it is needed */
    DICE,
    LAST_STAGED = DICE,
    SEEN,
    MEMBERS,
    MOVER,
    MEMBER,
    OWN_RUNS,
    OVERRIDES
};

enum {
    NEXT_PARAMS = 1,
    NEXT_STATE,
    NEXT_NAME,
    NEXT_SIGNATURE,
    NEXT_BACKLOG,
    NEXT_STRIDE = NEXT_BACKLOG
};

static lua_Integer next_slot(lua_Integer run, int slot) {
    return (run - 1) * NEXT_STRIDE + slot;
}

/* Calls a function of runtime/restore.lua with the plan first. */
static void call_with_plan(Reading *reading, const char *function, int arguments, int results) {
    lua_State *L = reading->decoder.L;
    if (!lua_toboolean(L, PLAN)) {
        lp_call_context(L, reading->world, "begin_restore", 0, 1);
        lua_replace(L, PLAN);
    }
    lp_push_kept(L, KEPT_RUNTIME);
    lua_getfield(L, -1, function);
    lua_replace(L, -2);
    lua_pushvalue(L, PLAN);
    lua_rotate(L, -arguments - 2, 2);
    lp_call_metered(L, arguments + 1, results, (Owner){.name = "restore"}, false);
}

/* ---- Which behaviours a mover has ---- */

typedef struct Origin {
    uint64_t identity, version;
    bool same; /* the mover is there, with the tuning that it was saved with */
} Origin;

static Mover *push_own(Reading *reading, lope_mover handle) {
    lua_State *L = reading->decoder.L;
    lua_settop(L, MEMBERS);
    lp_push_any_handle(L, reading->world, TYPE_MOVER, handle.id);
    lua_pushvalue(L, MOVER);
    lua_rawget(L, MEMBERS);
    lua_getiuservalue(L, MOVER, MOVER_RUNS);
    reading->decoder.owner = handle;
    return lua_touserdata(L, MOVER);
}

/* Pushes the recipe, or nil. A mover of the scene keeps the tuning that this world's scene gave
 * it, which may have been edited or moved. */
static Origin take_origin(Reading *reading, const Mover *mover) {
    Decoder *decoder = &reading->decoder;
    lua_State *L = decoder->L;
    uint64_t flags = read_varint(&decoder->reader);
    Origin origin = {.identity = flags & HAS_IDENTITY ? read_whole(&decoder->reader, 8) : 0};
    decoder_expects(decoder, flags <= (HAS_IDENTITY | HAS_RECIPE), "a flag is of no known kind");
    if (flags & HAS_RECIPE) {
        lp_decode_string(decoder);
        origin.version = read_whole(&decoder->reader, 8);
    } else {
        lua_pushnil(L);
    }
    bool of_scene = origin.identity && mover->identity;
    origin.same = !mover->removed;
    if (of_scene || mover->removed) return origin;
    push_field_of(L, MEMBER, "root");
    push_field_of(L, -1, "recipe");
    origin.same = lua_rawequal(L, -1, -3);
    lua_pop(L, 2);
    return origin;
}

static void note_change(Reading *reading, bool new_runs) {
    lua_State *L = reading->decoder.L;
    lua_pushvalue(L, MOVER);
    if (lua_rawget(L, MEMBERS) == LUA_TNIL) { /* its place, so that the commit needs no memory */
        lua_pushvalue(L, MOVER);
        lua_pushboolean(L, false);
        lua_rawset(L, MEMBERS);
    }
    lua_pop(L, 1);
    for (int slot = MOVER; slot <= OWN_RUNS; slot++) {
        bool stays = slot == OWN_RUNS && !new_runs;
        stays || lua_isnil(L, slot) ? lua_pushboolean(L, stays) : lua_pushvalue(L, slot);
        lua_rawseti(L, CHANGES, ++reading->changes);
    }
}

static bool is_up_to_date(lua_State *L, const Origin *origin) {
    bool plain = push_field_of(L, MEMBER, "overrides") == LUA_TNIL && lua_isnil(L, OVERRIDES);
    bool current = push_field_of(L, MEMBER, "version") == LUA_TNIL || !origin->version ||
                   (uint64_t)lua_tointeger(L, -1) == origin->version;
    lua_pop(L, 2);
    return origin->same && plain && current;
}

/* Leaves the mover's next member and runs in their places. Pushes the runtime's entries for those
 * runs, which have their params; or nil, if they stay as they are. */
static void choose_runs(Reading *reading, const Origin *origin, int recipe) {
    lua_State *L = reading->decoder.L;
    if (is_up_to_date(L, origin) || (origin->same && !lua_istable(L, MEMBER))) {
        lua_pushnil(L);
        return;
    }
    lua_pushvalue(L, MOVER);
    lua_pushvalue(L, origin->same ? MEMBER : recipe);
    lua_pushvalue(L, OVERRIDES);
    origin->version ? lua_pushinteger(L, (lua_Integer)origin->version) : lua_pushnil(L);
    call_with_plan(reading, "restore_mover", 4, 2);
    lua_insert(L, -2);
    lua_replace(L, MEMBER);
    if (!origin->same) {
        lp_push_new_runs(L, MOVER, lua_gettop(L));
        lua_replace(L, OWN_RUNS);
    }
    note_change(reading, !origin->same);
}

/* ---- Their states ---- */

/* Each starts afresh, unless the snapshot has a state for it. */
static void list_runs(Reading *reading, int entries) {
    lua_State *L = reading->decoder.L;
    for (lua_Integer i = 1; lua_istable(L, OWN_RUNS) && i <= (lua_Integer)lua_rawlen(L, OWN_RUNS);
         i++) {
        lua_rawgeti(L, OWN_RUNS, i);
        ((Run *)lua_touserdata(L, -1))->next = (RunProgress){0};
        if (lua_isnil(L, entries)) {
            lua_getiuservalue(L, -1, RUN_PARAMS);
        } else {
            lua_rawgeti(L, entries, i);
            lua_getfield(L, -1, "params");
            lua_replace(L, -2);
        }
        lua_rawseti(L, NEXT, next_slot(++reading->runs, NEXT_PARAMS));
        lua_rawseti(L, RUNS, reading->runs);
    }
}

static Run *run_at(lua_State *L, lua_Integer place) {
    lua_rawgeti(L, RUNS, place);
    Run *run = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return run;
}

/* False if the mover has no behaviour of that name, or has had its state already. */
static bool take_run(Reading *reading, lua_Integer first) {
    Decoder *decoder = &reading->decoder;
    lua_State *L = decoder->L;
    int top = lua_gettop(L);
    const char *name = lp_decode_string(decoder);
    lua_Integer place = first;
    while (place <= reading->runs && strcmp(run_at(L, place)->program->name, name) != 0) place++;
    Run *run = place <= reading->runs ? run_at(L, place) : NULL;
    RunProgress next = {.flags = (unsigned)read_varint(&decoder->reader), .found = true};
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_PARAMS));
    next.flags &RUN_PAUSED ? lp_decode_tree(decoder) : lua_pushnil(L);
    decoder_expects(decoder, lua_isnil(L, -1) || lua_type(L, -1) == LUA_TSTRING,
                    "a pause is wrong");
    decoder->params = top + 2;
    lp_decode_tree(decoder);
    if (!lua_isnil(L, -1) || next.flags & RUN_TIMED) next.seconds = read_double(&decoder->reader);
    lp_decode(decoder);
    decoder->params = 0;
    decoder_expects(decoder,
                    next.flags <= RUN_FLAGS && next.seconds >= 0 && isfinite(next.seconds) &&
                        lua_istable(L, -1) && (lua_isnil(L, -2) || lua_type(L, -2) == LUA_TSTRING),
                    "a behaviour is wrong");
    next.flags &RUN_HAS_BACKLOG ? lp_decode(decoder) : lua_pushnil(L);
    decoder_expects(decoder, lua_isnil(L, -1) || lua_istable(L, -1), "a list of events is wrong");
    bool fits = run && !run->next.found;
    if (fits) {
        run->next = next;
        lua_rawseti(L, NEXT, next_slot(place, NEXT_BACKLOG));
        lua_rawseti(L, NEXT, next_slot(place, NEXT_STATE));
        lua_rawseti(L, NEXT, next_slot(place, NEXT_NAME));
        lua_rawseti(L, NEXT, next_slot(place, NEXT_SIGNATURE));
    }
    lua_settop(L, top);
    return fits;
}

/* A world's behaviours may have been edited since, so they need not match; one mover's must. */
static void take_runs(Reading *reading, size_t count, int entries) {
    lua_State *L = reading->decoder.L;
    lua_Integer first = reading->runs + 1;
    list_runs(reading, entries);
    bool match = (lua_Integer)count == reading->runs + 1 - first;
    for (; count > 0; count--) match &= take_run(reading, first);
    if (!match && reading->request->mover.id) {
        lp_raise_plain(L, "the saved mover has other behaviours than %s",
                       lp_push_mover_title(L, reading->world, reading->request->mover));
    }
    for (lua_Integer place = first; place <= reading->runs; place++) {
        if (run_at(L, place)->next.found) continue;
        lua_newtable(L);
        lua_rawseti(L, NEXT, next_slot(place, NEXT_STATE));
    }
}

static void take_mover(Reading *reading, lope_mover handle) {
    Decoder *decoder = &reading->decoder;
    lua_State *L = decoder->L;
    Mover *mover = push_own(reading, handle);
    Origin origin = {mover->identity, .same = true};
    lua_pushnil(L);
    if (!reading->request->mover.id) origin = take_origin(reading, mover);
    int recipe = lua_gettop(L);
    size_t count = read_count(&decoder->reader, 1);
    if (count > 0) {
        lp_decode_tree(decoder);
        lua_replace(L, OVERRIDES);
    }
    mover->next_identity = origin.identity;
    choose_runs(reading, &origin, recipe);
    take_runs(reading, count, lua_gettop(L));
    lua_pushvalue(L, MOVER);
    lua_rawseti(L, MOVERS, (lua_Integer)handle.id);
}

/* ---- The check ---- */

static void take_camera(Reading *reading, lope_camera handle) {
    Decoder *decoder = &reading->decoder;
    lua_State *L = decoder->L;
    lua_settop(L, MEMBERS);
    lp_push_camera(L, reading->world, handle);
    lp_decode_tree(decoder);
    for (int i = 0; i < 2; i++)
        lua_isnil(L, MEMBERS + 2) ? lua_pushnil(L) : lp_decode_tree(decoder);
    call_with_plan(reading, "restore_camera", 4, 0);
}

static void take_tokens(Reading *reading) {
    lua_State *L = reading->decoder.L;
    lope_restoring *request = reading->request;
    lua_settop(L, MEMBERS);
    lua_newtable(L);
    for (size_t i = 1; i <= request->token_count; i++) {
        lp_decode(&reading->decoder);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    decoder_expects(&reading->decoder, bytes_left(&reading->decoder.reader) == 0,
                    "it goes on past its end");
}

/* The list of their values is on top. */
static void give_tokens(Reading *reading) {
    lua_State *L = reading->decoder.L;
    lp_push_world_value(L, reading->world, WORLD_TOKENS);
    for (size_t i = 0; i < reading->request->token_count; i++) {
        reading->request->tokens[i] = (uint64_t)++reading->world->last_token;
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        lua_rawseti(L, -2, reading->world->last_token);
    }
}

static void take_head(Reading *reading) {
    Decoder *decoder = &reading->decoder;
    if (decoder->reader.size == 0)
        lp_raise_plain(decoder->L, "it was saved without behaviours, so it has no state for these");
    decoder_expects(decoder, read_whole(&decoder->reader, 1) == PART_VERSION,
                    "it is not from a script, or is of a later format");
    if (reading->request->mover.id) return;
    Dice *dice = lua_newuserdatauv(decoder->L, sizeof *dice, 0);
    dice->seed = read_whole(&decoder->reader, 8);
    dice->state = read_whole(&decoder->reader, 8);
    lua_replace(decoder->L, DICE);
}

static int room_for(size_t count) {
    return count < INT16_MAX ? (int)count : INT16_MAX;
}

static int check(lua_State *L, void *data) {
    Reading *reading = data;
    const lope_restoring *request = reading->request;
    int runs = room_for(request->mover.id ? 2 : (size_t)reading->world->run_count);
    reading->decoder.L = L;
    lua_createtable(L, runs, 0);
    lua_createtable(L, NEXT_STRIDE * runs, 0);
    lua_newtable(L);
    lua_createtable(L, 0, room_for(request->mover_count));
    lua_pushboolean(L, false);
    lua_pushboolean(L, false);
    lua_createtable(L, request->mover.id ? 16 : reading->world->values_saved, 0);
    lp_push_world_value(L, reading->world, WORLD_CONTEXT);
    lua_getfield(L, -1, "members");
    lua_replace(L, MEMBERS);
    take_head(reading);
    for (size_t i = 0; i < request->mover_count; i++) take_mover(reading, request->movers[i]);
    if (!request->mover.id) reading->decoder.owner.id = 0;
    for (size_t i = 0; i < request->camera_count; i++) take_camera(reading, request->cameras[i]);
    take_tokens(reading);
    lp_push_world(L, reading->world);
    lua_createtable(L, LAST_STAGED, 0);
    for (int slot = RUNS; slot <= LAST_STAGED; slot++) {
        lua_pushvalue(L, slot);
        lua_rawseti(L, -2, slot);
    }
    lua_pushvalue(L, -3);
    give_tokens(reading);
    lua_pop(L, 2);
    lua_setiuservalue(L, -2, WORLD_STAGED);
    return 0;
}

bool lp_part_check(void *world, lope_world *core, lope_restoring *restoring, lope_error *error) {
    (void)core;
    if (restoring->mover.id && restoring->byte_count + restoring->token_count == 0 &&
        !lp_is_scripted(world, restoring->mover))
        return true;
    Reading reading = {.world = world,
                       .request = restoring,
                       .decoder = {.world = world,
                                   .reader = {restoring->bytes, restoring->byte_count, 0, false},
                                   .seen = SEEN}};
    return lp_part_run(world, check, &reading, LOPE_ERROR_FILE, error);
}

/* ---- The commit ---- */

/* A present state that the code no longer has gives way to the initial one. */
static void commit_run(lua_State *L, lua_Integer place) {
    lua_rawgeti(L, RUNS, place);
    int index = lua_gettop(L);
    Run *run = lua_touserdata(L, index);
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_PARAMS));
    lp_set_params(L, index);
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_STATE));
    lua_setiuservalue(L, index, RUN_STATE);
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_NAME));
    bool in_place =
        run->program->has_states ? lp_set_current(L, index, index + 1) : lua_isnil(L, -1);
    if (!in_place && run->program->has_states) {
        lua_getiuservalue(L, index, RUN_BEHAVIOUR);
        lua_getfield(L, -1, "initial");
        lp_set_current(L, index, lua_gettop(L));
    }
    run->started = run->next.flags & RUN_STARTED;
    run->entered = in_place && run->started && run->next.flags & RUN_ENTERED;
    bool timed = run->program->has_states || run->program->when.count > 0;
    run->seconds = in_place && timed ? run->next.seconds : 0;
    run->paused = run->next.flags & RUN_PAUSED;
    lp_set_run_status(run, false, run->next.flags & RUN_RAN_AWAY);
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_BACKLOG));
    lp_set_backlog(L, index);
    lua_rawgeti(L, NEXT, next_slot(place, NEXT_SIGNATURE));
    lua_setiuservalue(L, index, RUN_SIGNATURE);
    lua_settop(L, index - 1);
}

static void commit_changes(lua_State *L) {
    for (lua_Integer i = 1; lua_rawgeti(L, CHANGES, i) != LUA_TNIL; i += 3) {
        int mover = lua_gettop(L);
        lua_rawgeti(L, CHANGES, i + 2);
        if (lua_istable(L, -1) || !lua_toboolean(L, -1)) lp_drop_runs(L, mover);
        if (lua_istable(L, -1)) {
            ((Mover *)lua_touserdata(L, mover))->scripted = lua_rawlen(L, -1) > 0;
            lua_setiuservalue(L, mover, MOVER_RUNS);
        }
        lua_settop(L, mover);
        if (lua_rawgeti(L, CHANGES, i + 1) != LUA_TTABLE) lua_pop(L, 1), lua_pushnil(L);
        lua_rawset(L, MEMBERS);
    }
    lua_pop(L, 1);
}

static void commit_movers(lua_State *L, World *world) {
    lp_push_world(L, world);
    int self = lua_gettop(L);
    lua_getiuservalue(L, self, WORLD_MOVERS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        Mover *mover = lua_touserdata(L, -1);
        mover->removed = !lope_mover_valid(world->aside, mover->handle);
        if (mover->removed) lp_drop_runs(L, lua_gettop(L));
    }
    for (lua_pushnil(L); lua_next(L, MOVERS); lua_pop(L, 1)) {
        Mover *mover = lua_touserdata(L, -1);
        mover->removed = false;
        mover->identity = mover->next_identity;
    }
    lua_pushvalue(L, MOVERS);
    lua_setiuservalue(L, self, WORLD_MOVERS);
    lua_pushvalue(L, RUNS);
    lua_setiuservalue(L, self, WORLD_RUNS);
    world->run_count = (lua_Integer)lua_rawlen(L, RUNS);
    world->runs_dropped = false;
    lua_settop(L, self - 1);
}

static void commit_world(lua_State *L, World *world) {
    const Dice *dice = lua_touserdata(L, DICE);
    commit_movers(L, world);
    world->dice.seed = dice->seed;
    world->dice.state = dice->state;
    world->restored = true;
    if (world->module->budget) world->module->budget->sent = 0;
}

static void push_staged(lua_State *L, World *world) {
    lp_push_world_value(L, world, WORLD_STAGED);
    for (int slot = RUNS; slot <= LAST_STAGED; slot++) lua_rawgeti(L, 1, slot);
    lua_remove(L, 1);
}

static int commit(lua_State *L, void *data) {
    World *world = data;
    push_staged(L, world);
    lp_push_world_value(L, world, WORLD_CONTEXT);
    lua_getfield(L, -1, "members");
    commit_changes(L);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, RUNS); i > 0; i--) commit_run(L, i);
    if (lua_isuserdata(L, DICE)) commit_world(L, world);
    return 0;
}

/* What needs the world open again, or memory. */
static int follow_up(lua_State *L, void *data) {
    World *world = data;
    push_staged(L, world);
    lp_push_world(L, world);
    lua_pushnil(L);
    lua_setiuservalue(L, -2, WORLD_STAGED);
    if (lua_isuserdata(L, DICE)) lp_refresh_handles(L, world);
    if (lua_toboolean(L, PLAN)) {
        lua_pushvalue(L, PLAN);
        lp_call_runtime(L, "finish_restore", 1, 0);
    }
    lp_review_pauses(L, world, RUNS);
    return 0;
}

void lp_part_commit(void *user, lope_world *core, const lope_restoring *restoring) {
    World *world = lp_world_enter(user);
    lope_error error;
    Failure failure;
    if (restoring->byte_count > 0 && !lp_part_run(world, commit, world, LOPE_ERROR_STATE, &error)) {
        lope_world_report_error(core, (lope_mover){0}, error.message, NULL);
    } else if (restoring->byte_count > 0 &&
               !lp_world_run(world, follow_up, world, false, &failure)) {
        lope_world_report_error(core, (lope_mover){0}, failure.message, NULL);
    }
    lp_world_leave(world);
}
