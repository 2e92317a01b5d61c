/* save, restore and hash, of a world and of a mover. */
#include "script/arguments.h"
#include "script/objects.h"
#include "script/prices.h"

/* A null mover stands for the whole world. */
typedef struct Subject {
    World *world;
    lope_mover mover;
} Subject;

static Subject subject_of(lua_State *L, bool is_mover) {
    const Mover *mover = is_mover ? lp_mover_self(L) : NULL;
    World *world = mover ? mover->world : lp_self(L, TYPE_WORLD);
    lp_check_between_steps(L, world);
    return (Subject){world, mover ? mover->handle : (lope_mover){0}};
}

/* The room is a guess from the last snapshot, so that most are written only once. */
static int save(lua_State *L, bool is_mover) {
    size_t *usual = &subject_of(L, is_mover).world->usual_sizes[is_mover];
    for (;; lua_settop(L, 1)) {
        luaL_Buffer buffer;
        size_t room = *usual + *usual / 8;
        char *bytes = luaL_buffinitsize(L, &buffer, room);
        Subject it = subject_of(L, is_mover);
        lope_error error;
        size_t size = is_mover ? lope_mover_save(it.world->core, it.mover, bytes, room, &error)
                               : lope_world_save(it.world->core, bytes, room, &error);
        lp_finish(L, size > 0, &error);
        *usual = size;
        lp_charge_for_archive(L, size);
        if (size <= room) return luaL_pushresultsize(&buffer, size), 1;
    }
}

static int restore(lua_State *L, bool is_mover) {
    Subject it = subject_of(L, is_mover);
    size_t size;
    const char *bytes = lp_to_bytes(L, 2, "bytes", "the string that save gave", &size);
    lope_error error;
    lp_charge_for_archive(L, size);
    return lp_finish(L,
                     is_mover ? lope_mover_restore(it.world->core, it.mover, bytes, size, &error)
                              : lope_world_restore(it.world->core, bytes, size, &error),
                     &error);
}

static int hash(lua_State *L, bool is_mover) {
    Subject it = subject_of(L, is_mover);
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
METHODS(restore)
METHODS(hash)
