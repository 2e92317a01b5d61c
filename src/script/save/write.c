/* Writing the behaviours' part of a snapshot. */
#include "script/arguments.h"
#include "script/save/part.h"

bool lp_part_run(World *world, JobFn *job, void *data, lope_error_code code, lope_error *error) {
    Failure failure;
    if (!world->core) return lp_fail(error, LOPE_ERROR_STATE, "the world is closed");
    world->aside = world->core;
    world->core = NULL;
    bool good = lp_world_run(lp_world_enter(world), job, data, false, &failure);
    world->core = world->aside;
    world->aside = NULL;
    lp_world_leave(world);
    return good ||
           lp_fail(error, failure.out_of_memory ? LOPE_ERROR_MEMORY : code, "%s", failure.message);
}

enum { RECENT_NAMES = 16 };

typedef struct Named {
    const Program *program;
    lua_Integer number;
} Named;

typedef struct Saving {
    World *world;
    lope_saving *request;
    Encoder encoder;
    Named names[RECENT_NAMES];
} Saving;

/* The stack. */
enum { SEEN = 1, BUFFER, MOVERS, MEMBERS, RIGS, LIST, MOVER, MEMBER };

static void put_value_of(Encoder *encoder, const char *what, const char *root, bool tree) {
    encoder->what = what;
    encoder->root = root;
    (tree ? lp_encode_tree : lp_encode)(encoder, -1);
    lua_pop(encoder->L, 1);
}

/* A herd has the same few names over and over. */
static void put_name(Saving *saving, const Program *program) {
    Encoder *encoder = &saving->encoder;
    Named *named = &saving->names[(unsigned char)program->name[0] % RECENT_NAMES];
    if (named->program == program) {
        lp_encode_again(encoder, named->number);
        return;
    }
    lua_pushstring(encoder->L, program->name);
    lp_encode_tree(encoder, -1);
    lua_rawget(encoder->L, SEEN);
    *named = (Named){program, lua_tointeger(encoder->L, -1)};
    lua_pop(encoder->L, 1);
}

static void put_run(Saving *saving, int index) {
    Encoder *encoder = &saving->encoder;
    lua_State *L = encoder->L;
    const Run *run = lua_touserdata(L, index);
    bool timed = run->program->when.count > 0 && run->seconds > 0;
    put_name(saving, run->program);
    write_varint(&encoder->writer,
                 (run->started ? RUN_STARTED : 0) | (run->entered ? RUN_ENTERED : 0) |
                     (timed ? RUN_TIMED : 0) | (run->paused ? RUN_PAUSED : 0) |
                     (run->ran_away ? RUN_RAN_AWAY : 0) | (run->has_backlog ? RUN_HAS_BACKLOG : 0));
    if (run->paused && !saving->request->hashing) {
        lua_getiuservalue(L, index, RUN_SIGNATURE);
        put_value_of(encoder, "", "", true);
    }
    bool has_states = lua_getiuservalue(L, index, RUN_CURRENT_NAME) != LUA_TNIL;
    put_value_of(encoder, "", "", true);
    if (has_states || timed) write_double(&encoder->writer, run->seconds);
    encoder->behaviour = run->program->name;
    lua_getiuservalue(L, index, RUN_STATE);
    put_value_of(encoder, "the behaviour", "state", false);
    if (run->has_backlog) {
        lua_getiuservalue(L, index, RUN_BACKLOG);
        put_value_of(encoder, "what waits for the behaviour", "events", false);
    }
    encoder->behaviour = NULL;
}

static void put_runs(Saving *saving) {
    Encoder *encoder = &saving->encoder;
    lua_State *L = encoder->L;
    if (!encoder->owner || !encoder->owner->scripted) {
        write_varint(&encoder->writer, 0);
        return;
    }
    lua_getiuservalue(L, MOVER, MOVER_RUNS);
    lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
    write_varint(&encoder->writer, (uint64_t)count);
    push_field_of(L, MEMBER, "overrides");
    put_value_of(encoder, "what was set on the behaviours", "params", true);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        put_run(saving, lua_gettop(L));
        lua_pop(L, 1);
    }
}

/* What the runtime needs to make its behaviours again. */
static void put_origin(Encoder *encoder) {
    lua_State *L = encoder->L;
    uint64_t identity = encoder->owner ? encoder->owner->identity : 0;
    bool is_member = lua_istable(L, MEMBER);
    write_varint(&encoder->writer, (identity ? HAS_IDENTITY : 0) | (is_member ? HAS_RECIPE : 0));
    if (identity) write_whole(&encoder->writer, identity, 8);
    if (!is_member) return;
    lua_getfield(L, MEMBER, "root");
    lua_getfield(L, -1, "recipe");
    put_value_of(encoder, "", "", true);
    lua_getfield(L, MEMBER, "version");
    write_whole(&encoder->writer, (uint64_t)lua_tointeger(L, -1), 8);
    if (lua_getfield(L, -2, "pin") == LUA_TNIL) return;
    lua_pushvalue(L, -3); /* its functions cannot be written, so the world must keep them */
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
}

static void put_mover(Saving *saving, lope_mover handle) {
    Encoder *encoder = &saving->encoder;
    lua_State *L = encoder->L;
    lua_settop(L, LIST);
    lua_rawgeti(L, MOVERS, (lua_Integer)handle.id);
    encoder->owner = lua_touserdata(L, MOVER);
    lua_pushvalue(L, MOVER);
    lua_rawget(L, MEMBERS);
    if (!saving->request->mover.id && !saving->request->hashing) put_origin(encoder);
    put_runs(saving);
}

static void put_cameras(Saving *saving) {
    Encoder *encoder = &saving->encoder;
    lua_State *L = encoder->L;
    const lope_world *core = saving->world->aside;
    size_t count = lope_world_cameras(core, NULL, 0);
    lope_camera *cameras = count ? lp_push_array(L, count, sizeof *cameras) : NULL;
    lope_world_cameras(core, cameras, count);
    for (int top = lua_gettop(L); count > 0; count--, lua_settop(L, top)) {
        lp_push_camera(L, saving->world, *cameras++);
        bool rigged = lua_rawget(L, RIGS) != LUA_TNIL;
        push_field_of(L, top + 1, "recipe");
        put_value_of(encoder, "", "", true);
        if (!rigged) continue;
        lua_getfield(L, top + 1, "overrides");
        put_value_of(encoder, "", "", true);
        lua_getfield(L, top + 1, "applied");
        lua_getfield(L, -1, "settings");
        put_value_of(encoder, "", "", true);
    }
}

static void put_world(Saving *saving) {
    lua_State *L = saving->encoder.L;
    const World *world = saving->world;
    write_whole(&saving->encoder.writer, world->dice.seed, 8);
    write_whole(&saving->encoder.writer, world->dice.state, 8);
    size_t count = lope_world_movers(world->aside, NULL, 0);
    lope_mover *movers = lp_push_array(L, count, sizeof *movers);
    lua_replace(L, LIST);
    lope_world_movers(world->aside, movers, count);
    for (size_t i = 0; i < count; i++) put_mover(saving, movers[i]);
    saving->encoder.owner = NULL;
    if (!saving->request->hashing) put_cameras(saving);
}

static void put_part(Saving *saving) {
    Encoder *encoder = &saving->encoder;
    lua_State *L = encoder->L;
    const lope_saving *request = saving->request;
    lua_createtable(L, 0, request->mover.id ? 16 : saving->world->values_saved);
    lua_replace(L, SEEN);
    lua_settop(L, LIST);
    encoder->count = 0;
    memset(saving->names, 0, sizeof saving->names);
    write_whole(&encoder->writer, PART_VERSION, 1);
    request->mover.id ? put_mover(saving, request->mover) : put_world(saving);
    lp_push_world_value(L, saving->world, WORLD_TOKENS);
    for (size_t i = 0; i < request->token_count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)request->tokens[i]);
        put_value_of(encoder, "a sent message", "data", false);
    }
    if (!request->mover.id && encoder->count < INT16_MAX)
        saving->world->values_saved = (int)encoder->count;
}

static int save(lua_State *L, void *data) {
    Saving *saving = data;
    Writer *writer = &saving->encoder.writer;
    saving->encoder.L = L;
    lua_pushnil(L);
    lp_push_world_value(L, saving->world, WORLD_BUFFER);
    lp_push_world_value(L, saving->world, WORLD_MOVERS);
    lp_push_world_value(L, saving->world, WORLD_CONTEXT);
    lua_getfield(L, MEMBERS, "rigs");
    lua_getfield(L, MEMBERS, "members");
    lua_replace(L, MEMBERS);
    for (;;) {
        *writer = (Writer){lua_touserdata(L, BUFFER), lua_rawlen(L, BUFFER), 0};
        put_part(saving);
        if (writer->size <= writer->capacity) break;
        lp_push_world(L, saving->world);
        lp_push_array(L, writer->size + writer->size / 2, 1);
        lua_copy(L, -1, BUFFER);
        lua_setiuservalue(L, -2, WORLD_BUFFER);
    }
    saving->request->write(saving->request, writer->bytes, writer->size);
    return 0;
}

bool lp_part_save(void *world, lope_world *core, lope_saving *saving, lope_error *error) {
    (void)core;
    if (saving->mover.id && saving->token_count == 0 && !lp_is_scripted(world, saving->mover))
        return true;
    Saving job = {world, saving, .encoder = {.world = world, .seen = SEEN}};
    return lp_part_run(world, save, &job, LOPE_ERROR_STATE, error);
}

/* ---- For the runtime ---- */

/* encode(value, world): raises for what cannot be saved. */
static int encode(lua_State *L) {
    Encoder encoder = {L, lua_touserdata(L, 2), .seen = 4, .what = "a tuning", .root = "tuning"};
    for (int pass = 0; pass < 2; pass++) {
        lua_settop(L, 2);
        encoder.writer = (Writer){lp_push_array(L, encoder.writer.size, 1), encoder.writer.size, 0};
        encoder.count = 0;
        lua_newtable(L);
        lp_encode_tree(&encoder, 1);
    }
    if (encoder.writer.size != encoder.writer.capacity) lp_raise(L, "the tuning changed meanwhile");
    lua_pushlstring(L, (const char *)encoder.writer.bytes, encoder.writer.size);
    return 1;
}

/* decode(bytes, world) */
static int decode(lua_State *L) {
    Decoder decoder = {L, lua_touserdata(L, 2), .seen = 3};
    decoder.reader.bytes = (const unsigned char *)lua_tolstring(L, 1, &decoder.reader.size);
    lua_newtable(L);
    lp_decode_tree(&decoder);
    decoder_expects(&decoder, true, "");
    return 1;
}

/* digest(text, digest?) */
static int digest(lua_State *L) {
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    lua_pushinteger(L, (lua_Integer)lp_digest_bytes((uint64_t)lua_tointeger(L, 2), text, size));
    return 1;
}

/* identify(mover, digest) */
static int identify(lua_State *L) {
    Mover *mover = lua_touserdata(L, 1);
    const World *world = mover->world;
    if (!world->restored && world->steps == 0) mover->identity = (uint64_t)lua_tointeger(L, 2) | 1;
    return 0;
}

const luaL_Reg lp_part_natives[] = {{"encode", encode},
                                    {"decode", decode},
                                    {"digest", digest},
                                    {"identify", identify},
                                    {NULL, NULL}};
