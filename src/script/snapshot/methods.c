/* save, restore and hash, of a world and of a mover. */
#include "base/memory.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"
#include "script/sandbox/call_costs.h"

#include <string.h>

/* A null mover stands for the whole world. */
typedef struct SaveTarget {
    World *world;
    lope_mover mover;
} SaveTarget;

static SaveTarget subject_of(lua_State *L, bool is_mover) {
    const LuaMover *mover = is_mover ? lp_mover_self(L) : NULL;
    World *world = mover ? mover->world : lp_self(L, TYPE_WORLD);
    lp_check_between_steps(L, world);
    return (SaveTarget){world, mover ? mover->handle : (lope_mover){0}};
}

/* The buffer's size is guessed from the last snapshot, so that most snapshots are written only
 * once. */
static int save(lua_State *L, bool is_mover) {
    size_t *usual = &subject_of(L, is_mover).world->usual_sizes[is_mover];
    for (;; lua_settop(L, 1)) {
        luaL_Buffer buffer;
        size_t room = *usual + *usual / 8;
        char *bytes = luaL_buffinitsize(L, &buffer, room);
        SaveTarget it = subject_of(L, is_mover);
        lope_error error;
        size_t size = is_mover ? lope_mover_save(it.world->core, it.mover, bytes, room, &error)
                               : lope_world_save(it.world->core, bytes, room, &error);
        lp_finish(L, size > 0, &error);
        *usual = size;
        lp_charge_for_archive(L, size);
        if (size <= room) return luaL_pushresultsize(&buffer, size), 1;
    }
}

static const char *snapshot_argument(lua_State *L, size_t *size) {
    const char *bytes = lp_to_bytes(L, 2, "bytes", "the string that save gave", size);
    lp_charge_for_archive(L, *size);
    return bytes;
}

int lp_restore_mover(lua_State *L) {
    SaveTarget it = subject_of(L, true);
    size_t size;
    const char *bytes = snapshot_argument(L, &size);
    lope_error error;
    return lp_finish(L, lope_mover_restore(it.world->core, it.mover, bytes, size, &error), &error);
}

/* The core's messages wait in C memory, since Lua may neither raise nor run a finalizer while the
 * core is giving them. */
typedef struct Differences {
    const lope_allocator *allocator;
    LP_ARRAY(char) texts; /* each ends with a zero */
    bool out_of_memory;
} Differences;

static void keep_difference(void *user, const char *message) {
    Differences *all = user;
    size_t size = strlen(message) + 1;
    if (!lp_reserve(all->allocator, &all->texts, all->texts.count + size)) {
        all->out_of_memory = true;
        return;
    }
    memcpy(all->texts.items + all->texts.count, message, size);
    all->texts.count += size;
}

/* (list) */
static int fill_list(lua_State *L, void *data) {
    const Differences *all = data;
    lua_Integer count = 0;
    if (all->out_of_memory) lp_raise_no_memory(L);
    for (size_t at = 0; at < all->texts.count; at += strlen(all->texts.items + at) + 1) {
        lua_pushstring(L, all->texts.items + at);
        lua_rawseti(L, 1, ++count);
    }
    return 1;
}

int lp_restore_whole_world(lua_State *L) {
    static const char *const keys[] = {"exact", NULL};
    subject_of(L, false);
    size_t size;
    const char *bytes = snapshot_argument(L, &size);
    lp_check_options(L, 3, keys);
    Differences differences = {.allocator = &lp_module(L)->allocator};
    lope_restore_def def = lope_restore_defaults();
    def.exact = lp_option_boolean(L, 3, "exact", false);
    def.difference = keep_difference;
    def.user = &differences;
    lua_newtable(L);
    lope_world *core = subject_of(L, false).world->core;
    lope_error error;
    lp_finish(L, lope_world_restore_with(core, bytes, size, &def, &error), &error);
    if (differences.texts.count == 0 && !differences.out_of_memory) return 1;
    bool listed = lp_try(L, fill_list, &differences, 1);
    lp_free_array(differences.allocator, &differences.texts);
    return listed ? 1 : lua_error(L);
}

static int hash(lua_State *L, bool is_mover) {
    SaveTarget it = subject_of(L, is_mover);
    uint64_t value = 0;
    lope_error error;
    lp_finish(L,
              is_mover ? lope_mover_hash(it.world->core, it.mover, &value, &error)
                       : lope_world_hash(it.world->core, &value, &error),
              &error);
    lp_charge_for_archive(L, lua_rawlen(L, (lp_push_world_value(L, it.world, WORLD_BUFFER), -1)));
    lua_pushinteger(L, (lua_Integer)value);
    return 1;
}

#define METHODS(name)                                                                              \
    int lp_##name##_whole_world(lua_State *L) {                                                    \
        return name(L, false);                                                                     \
    }                                                                                              \
    int lp_##name##_mover(lua_State *L) {                                                          \
        return name(L, true);                                                                      \
    }

METHODS(save)
METHODS(hash)
