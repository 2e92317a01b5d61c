/* mover:sense_flock. A flock is the movers that have a behaviour of one name. */
#include "base/record.h"
#include "script/behaviour/behave.h"
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

#include <string.h>

enum { OPTIONS = 2 };

typedef struct Membership {
    lua_State *L;
    const World *world;
    const char *behaviour;
} Membership;

/* It cannot raise an error. A mover that Lua has never seen has no behaviours. */
static bool is_member(void *user, lope_mover handle) {
    const Membership *flock = user;
    const LuaMover *mover = lp_find_mover(flock->L, flock->world, handle);
    for (const BehaviourRun *run = mover ? mover->first_run : NULL; run; run = run->next) {
        if (strcmp(run->program->name, flock->behaviour) == 0) return true;
    }
    return false;
}

static lope_flock_def read_rules(lua_State *L, const World *world) {
    lope_flock_def def = lope_flock_defaults();
    def.range = lp_option_size(L, OPTIONS, "range", def.range);
    def.spacing = lp_option_size(L, OPTIONS, "spacing", def.spacing);
    def.separation = lp_option_size(L, OPTIONS, "separation", def.separation);
    def.cohesion = lp_option_size(L, OPTIONS, "cohesion", def.cohesion);
    def.alignment = lp_option_size(L, OPTIONS, "alignment", def.alignment);
    def.amble = lp_option_size(L, OPTIONS, "amble", def.amble);
    def.fear = lp_option_size(L, OPTIONS, "fear", def.fear);
    def.speed = lp_option_size(L, OPTIONS, "speed", def.speed);
    int given = lp_option(L, OPTIONS, "threat");
    const LuaMover *threat = given ? lp_test_neighbour(L, given, world, "threat") : NULL;
    if (given && !threat) lp_expected(L, given, "threat", "a mover");
    if (threat) def.threat = threat->handle;
    return def;
}

int lp_sense_flock(lua_State *L) {
    static const char *const keys[] = {"behaviour", "range",     "spacing", "separation",
                                       "cohesion",  "alignment", "amble",   "threat",
                                       "fear",      "speed",     NULL};
    const LuaMover *mover = lp_mover_self(L);
    bool has_options = lp_check_options(L, OPTIONS, keys);
    lope_flock_def def = has_options ? read_rules(L, mover->world) : lope_flock_defaults();
    const char *behaviour = has_options ? lp_option_text(L, OPTIONS, "behaviour") : NULL;
    Membership flock = {L, mover->world, behaviour};
    if (behaviour) {
        def.is_member = is_member;
        def.user = &flock;
        def.id = lp_digest_bytes(0, behaviour, strlen(behaviour));
    }
    lope_flock_urge urge;
    lope_error error;
    lp_finish(L, lope_mover_sense_flock(lp_core_of(L, mover), mover->handle, &def, &urge, &error),
              &error);
    const double results[] = {urge.strength,    urge.speed,       urge.alarm,
                              urge.direction.x, urge.direction.y, urge.direction.z};
    for (size_t i = 0; i < LP_COUNT(results); i++) lua_pushnumber(L, results[i]);
    return LP_COUNT(results);
}
