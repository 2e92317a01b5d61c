#include "script/sandbox/quota.h"

#include "base/memory.h"
#include "script/bind/world.h"
#include "script/sandbox/budget.h"

#include <string.h>

struct Quota {
    const char *name;
    const char *things;
    size_t share; /* bytes of the memory limit for each object */
    uint64_t (*count)(lua_State *L);
};

/* A wrong first argument counts as empty, and is left for the function to refuse. */
static const lope_stats *stats(lua_State *L) {
    const World *world = lp_test(L, 1, TYPE_WORLD);
    return lope_world_stats(world ? world->core : NULL);
}

static uint64_t movers(lua_State *L) {
    return stats(L)->movers;
}

static uint64_t solids(lua_State *L) {
    return stats(L)->solids;
}

static uint64_t volumes(lua_State *L) {
    return stats(L)->volumes;
}

static uint64_t links(lua_State *L) {
    const World *world = lp_test(L, 1, TYPE_WORLD);
    return lope_world_links(world ? world->core : NULL, NULL, 0);
}

/* Also counts the message that is about to be sent. */
static uint64_t messages(lua_State *L) {
    const LuaMover *mover = lp_test(L, 1, TYPE_MOVER);
    if (!mover) return 0;
    Budget *budget = lp_budget_of(L);
    uint64_t tick = lope_world_stats(mover->world->core)->ticks;
    if (tick != budget->sent_tick) budget->sent = 0;
    budget->sent_tick = tick;
    return budget->sent++;
}

static const Quota quotas[] = {
    {"world:add_mover", "movers", 4096, movers},
    {"world:add_box", "solids", 2048, solids},
    {"world:add_capsule", "solids", 2048, solids},
    {"world:add_height_field", "solids", 2048, solids},
    {"world:add_hull", "solids", 2048, solids},
    {"world:add_mesh", "solids", 2048, solids},
    {"world:add_plane", "solids", 2048, solids},
    {"world:add_sphere", "solids", 2048, solids},
    {"world:add_volume", "volumes", 2048, volumes},
    {"world:add_link", "links", 2048, links},
    {"mover:send", "messages in a tick", 1024, messages},
};

const Quota *lp_quota_for(const char *name) {
    for (size_t i = 0; i < LP_COUNT(quotas); i++) {
        if (strcmp(quotas[i].name, name) == 0) return &quotas[i];
    }
    return NULL;
}

void lp_check_quota(lua_State *L, const Quota *quota) {
    size_t most = lp_budget_of(L)->limit / quota->share;
    if (most == 0 || quota->count(L) < most) return;
    lp_raise(L,
             "the memory limit allows at most %zu %s; do they multiply for ever? --memory "
             "allows more",
             most, quota->things);
}
