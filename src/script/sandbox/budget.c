#include "script/sandbox/budget.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    STRIDE = 1000,            /* instructions between two calls of the hook */
    CALL_COST = 20,           /* of any C function; call_costs.c adds to this */
    ERROR_COST = 3000,        /* a message may search for the nearest name */
    COSTLY = 100000,          /* instructions; a stack overflow takes more */
    DEEPEST_CALLS = 100000,   /* in a callback; Lua allows a million, which is slow to reach */
    GREEDY = 32 << 20,        /* bytes */
    LARGE_BLOCK = 1024,       /* bytes; filling a smaller one takes no time to speak of */
    BYTES_AN_INSTRUCTION = 16 /* bytes copied in the time of one instruction */
};

/* A deadline that no run reaches, and that is far from overflow. */
#define ENDLESS (UINT64_C(1) << 62)
#define LARGEST_ALLOWANCE 1e15

static void on_count(lua_State *L, lua_Debug *running);

static void count_by(lua_State *L, int stride) {
    lua_sethook(L, on_count, stride ? LUA_MASKCOUNT | LUA_MASKCALL : 0, stride);
}

/* The call hook is added only after the first stride, so that short callbacks do not pay for it. */
static void start_counting(const Budget *budget) {
    lua_sethook(budget->meter.thread, on_count, budget->allowance ? LUA_MASKCOUNT : 0, STRIDE);
}

static void count_as_usual(const Budget *budget) {
    count_by(budget->meter.thread, budget->allowance ? STRIDE : 0);
}

/* lua_sethook may be called at any moment, even from the allocator. */
static void interrupt(const Budget *budget) {
    if (budget->meter.thread) count_by(budget->meter.thread, 1);
}

static bool is_spent(const Budget *budget) {
    return budget->used > budget->meter.deadline;
}

static void spend(Budget *budget, uint64_t instructions) {
    budget->used += instructions;
    if (is_spent(budget)) interrupt(budget);
}

/* ---- Memory ----
 * The allocator cannot tell garbage from what scripts hold. So past the limit it triggers the hook,
 * which collects and then blames a line, and it refuses only at twice the limit. */

static bool admit(Budget *budget, size_t growth) {
    if (budget->limit && growth > 2 * budget->limit - budget->bytes) {
        budget->refused = true;
        spend(budget, budget->allowance / 4); /* Lua answers with a full collection */
        return false;
    }
    budget->meter.taken += growth;
    if (growth >= LARGE_BLOCK) spend(budget, growth / BYTES_AN_INSTRUCTION);
    /* The margin keeps a nearly full heap from being collected and measured in every call. */
    if (budget->limit && !budget->heap_check_due &&
        budget->bytes + growth > budget->granted + budget->limit / 8) {
        budget->heap_check_due = true;
        interrupt(budget);
    }
    return true;
}

void *lp_budget_allocate(void *user, void *memory, size_t old_size, size_t new_size) {
    Budget *budget = user;
    if (!memory) old_size = 0; /* Lua passes the kind of object there */
    if (!memory && new_size == 0) return NULL;
    if (new_size > old_size && !admit(budget, new_size - old_size)) return NULL;
    void *block = budget->allocator.resize(budget->allocator.user, memory, old_size, new_size);
    if (!block && new_size > 0) return NULL;
    budget->bytes += new_size - old_size;
    lp_heap_profile_note(&budget->heap_profile, memory, block, new_size, budget->meter.owner);
    return block;
}

static bool is_leaker(const Budget *budget) {
    const Owner *owner = &budget->meter.owner;
    const Leaker *leaker = &budget->leaker;
    return leaker->owner && owner->name && lp_owner_named(owner->name) == leaker->owner &&
           (!leaker->mover || leaker->mover == owner->mover);
}

/* Collects garbage, and returns whether the running script is to be blamed for passing the limit. A
 * stopped script keeps its state, so the limit is raised to leave room for the others. */
static bool holds_too_much(lua_State *L, Budget *budget) {
    lua_gc(L, LUA_GCCOLLECT);
    budget->heap_check_due = false;
    if (budget->bytes <= budget->limit) budget->granted = budget->limit;
    if (budget->bytes <= budget->granted) return false;
    size_t wanted = budget->bytes + budget->limit / 8, most = 2 * budget->limit - budget->limit / 4;
    budget->granted = wanted < most ? wanted : most;
    /* If the last suspect has not run since it was chosen, it cannot be what still allocates, so
     * the running script is blamed. */
    budget->leaker =
        budget->leaker.owner ? (Leaker){0} : lp_heap_profile_take_largest(&budget->heap_profile);
    return !budget->leaker.owner;
}

lua_State *lp_budget_open(Budget *budget, const lope_allocator *allocator, uint64_t allowance,
                          size_t limit) {
    if (limit > SIZE_MAX / 4) limit = 0;
    *budget = (Budget){.allocator = *allocator,
                       .allowance = (double)allowance < LARGEST_ALLOWANCE ? allowance : 0,
                       .meter = {.deadline = ENDLESS},
                       .limit = limit,
                       .granted = limit,
                       .heap_profile.interval = limit / (HEAP_PROFILE_SLOTS / 4)};
    return lp_private_lua.lua_newstate(lp_budget_allocate, budget);
}

/* ---- Overruns ---- */

typedef enum Overrun { OF_INSTRUCTIONS, OF_MEMORY, OF_DEPTH } Overrun;

static void note_overrun(Budget *budget, const lua_Debug *place, Overrun kind) {
    char *text = budget->overrun;
    size_t room = sizeof budget->overrun, length = 0;
    if (place) {
        (void)snprintf(text, room, "%.800s:%d: ", lp_file_of(place), place->currentline);
        length = strlen(text);
    }
    if (kind == OF_DEPTH) {
        (void)snprintf(text + length, room - length,
                       "stack overflow: over %d calls deep; is there an endless recursion?",
                       DEEPEST_CALLS);
    } else if (kind == OF_MEMORY) {
        (void)snprintf(text + length, room - length,
                       "scripts need more than their memory limit of %s MB; does a table or a "
                       "string grow for ever?",
                       lp_number((double)budget->limit / (1 << 20)).text);
    } else {
        (void)snprintf(text + length, room - length,
                       "stopped at its budget of %" PRIu64 " instructions; is there an endless "
                       "loop, or too much work for one call? --budget allows more",
                       budget->meter.allowed);
    }
}

const char *lp_budget_refusal(Budget *budget) {
    if (!budget || !budget->refused) return NULL;
    if (!budget->overrun[0]) note_overrun(budget, NULL, OF_MEMORY);
    return budget->overrun;
}

Excess lp_budget_excess(const Budget *budget, const char *message) {
    if (!budget) return EXCESS_NONE;
    if (budget->overrun[0]) return budget->shared ? EXCESS_SHARED_MEMORY : EXCESS_STOPPED;
    bool costly = budget->used - budget->meter.began > COSTLY;
    return costly && strstr(message, "stack overflow") ? EXCESS_STACK : EXCESS_NONE;
}

bool lp_budget_was_greedy(const Budget *budget) {
    return budget && budget->meter.taken > GREEDY;
}

bool lp_budget_ran_away_again(const Budget *budget, const char *message) {
    return lp_budget_excess(budget, message) && budget->meter.suspect;
}

bool lp_budget_is_half_full(lua_State *L) {
    const Budget *budget = lp_budget_of(L);
    if (!budget->limit || budget->bytes <= budget->limit / 2) return false;
    lua_gc(L, LUA_GCCOLLECT);
    return budget->bytes > budget->limit / 2;
}

/* Whether the script that is running must stop. What the runtime does for the host is free. */
static bool has_overrun(lua_State *L, Budget *budget) {
    lua_Debug script;
    if (budget->overrun[0]) return true;
    if (!lp_find_caller(L, &script)) return false;
    bool heavy = budget->heap_check_due && holds_too_much(L, budget);
    bool leaks = is_leaker(budget);
    budget->shared = (heavy || leaks) && !budget->leaker.mover;
    if (leaks) heavy = true, budget->leaker = (Leaker){0};
    if (!heavy && !is_spent(budget)) return false;
    note_overrun(budget, &script, heavy || budget->refused ? OF_MEMORY : OF_INSTRUCTIONS);
    return true;
}

/* Raises the overrun, if there is one. The runtime's own code is never interrupted: the script is
 * stopped once the runtime returns. */
static void check(lua_State *L, Budget *budget, int level) {
    if (!has_overrun(L, budget)) {
        if (L == budget->meter.thread) count_as_usual(budget);
        return;
    }
    interrupt(budget);
    if (lp_is_runtime(L, level)) return;
    lua_pushstring(L, budget->overrun);
    lua_error(L);
}

static bool needs_check(const Budget *budget) {
    return is_spent(budget) || budget->heap_check_due || budget->overrun[0] || is_leaker(budget);
}

/* Measuring the depth walks the whole stack, so it is done only every COSTLY instructions. */
static void check_depth(lua_State *L, Budget *budget) {
    lua_Debug frame;
    if (budget->used - budget->meter.depth_checked < COSTLY || !budget->meter.owner.name) return;
    budget->meter.depth_checked = budget->used;
    if (!budget->overrun[0] && lua_getstack(L, DEEPEST_CALLS, &frame) && lp_find_caller(L, &frame))
        note_overrun(budget, &frame, OF_DEPTH);
}

static void on_count(lua_State *L, lua_Debug *running) {
    Budget *budget = lp_budget_of(L);
    if (running->event != LUA_HOOKCOUNT) {
        if (lua_getinfo(L, "S", running) && running->what[0] == 'C') budget->used += CALL_COST;
        return;
    }
    budget->used += (uint64_t)lua_gethookcount(L);
    if (!(lua_gethookmask(L) & LUA_MASKCALL)) count_as_usual(budget);
    check_depth(L, budget);
    if (needs_check(budget)) check(L, budget, 0);
}

void lp_charge(lua_State *L, double instructions) {
    Budget *budget = lp_budget_of(L);
    if (!budget->allowance) return;
    if (instructions > 0) {
        double left = lp_budget_left(budget);
        budget->used += (uint64_t)(instructions > left ? left + 1 : instructions);
    }
    if (needs_check(budget)) check(L, budget, 1);
}

void lp_charge_for_error(Budget *budget) {
    if (budget) spend(budget, ERROR_COST);
}

/* A mesh costs at most a quarter of one allowance, so that a level of any size can be loaded. */
void lp_charge_for_mesh(Budget *budget, size_t file_size) {
    if (!budget) return;
    uint64_t most = budget->allowance / 4;
    spend(budget, file_size < most ? file_size : most);
}

double lp_budget_left(const Budget *budget) {
    return is_spent(budget) ? 0 : (double)(budget->meter.deadline - budget->used);
}

/* A coroutine counts every instruction. Otherwise a script could spread its work over many
 * coroutines that never reach a stride. */
void lp_meter_coroutine(lua_State *L) {
    count_by(L, lp_budget_of(L)->allowance ? 1 : 0);
}

/* ---- Calls ---- */

static void clear_overrun(Budget *budget) {
    budget->overrun[0] = '\0';
    budget->refused = budget->shared = false;
}

/* Starts a call's allowance. The stride restarts too, so that a call's cost never depends on the
 * previous call. */
static void renew(Budget *budget, uint64_t instructions) {
    Meter *meter = &budget->meter;
    meter->began = meter->depth_checked = budget->used;
    meter->taken = 0;
    meter->allowed = instructions;
    meter->deadline = meter->allowed ? budget->used + meter->allowed : ENDLESS;
    if (meter->deadline > meter->ceiling) meter->deadline = meter->ceiling;
    clear_overrun(budget);
    start_counting(budget);
}

Meter lp_budget_enter(Budget *budget, lua_State *thread) {
    if (!budget) return (Meter){0};
    Meter outer = budget->meter;
    budget->meter = (Meter){.thread = thread, .ceiling = outer.deadline};
    renew(budget, budget->allowance);
    return outer;
}

void lp_budget_leave(Budget *budget, Meter outer) {
    if (!budget) return;
    budget->meter = outer;
    clear_overrun(budget);
    if (!outer.thread) return;
    count_as_usual(budget);
    if (needs_check(budget)) interrupt(budget);
}

void lp_call_metered(lua_State *L, int arguments, int results, Owner owner, bool suspect) {
    Budget *budget = lp_module(L)->budget;
    if (budget) {
        renew(budget, budget->allowance);
        budget->meter.owner = owner;
        budget->meter.suspect = suspect;
        if (is_leaker(budget)) interrupt(budget);
    }
    lua_call(L, arguments, results);
    if (budget) budget->meter.owner.name = NULL;
    if (!budget || !budget->overrun[0]) return;
    lua_pushstring(L, budget->overrun); /* the script caught the error, and returned at once */
    lua_error(L);
}

int lp_run_metered(lua_State *L) {
    Budget *budget = lp_module(L)->budget;
    lua_Debug script;
    bool outermost = budget && L == budget->meter.thread && !lp_find_caller(L, &script);
    if (outermost) renew(budget, (uint64_t)lua_tointeger(L, 1) * budget->allowance);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM) lp_budget_refusal(budget);
    bool stopped = budget && budget->overrun[0];
    if (stopped) {
        lua_settop(L, 1);
        lua_pushstring(L, budget->overrun);
    }
    if (outermost) renew(budget, budget->allowance);
    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, status == LUA_OK && !stopped);
    lua_replace(L, 1);
    return lua_gettop(L);
}
