/* The instruction and memory budgets of an interpreter that Lope makes. They never depend on time.
 *
 * A count hook alone is not enough, for three reasons. Its error can be caught, so an overrun is
 * remembered and raised again at each instruction. It cannot see into C, so call_costs.c charges
 * for such calls first. And it is off while its own error unwinds, so guards.c wraps the functions
 * that could run a script then. */
#ifndef LOPE_SCRIPT_SANDBOX_BUDGET_H
#define LOPE_SCRIPT_SANDBOX_BUDGET_H

#include "script/bind/binding.h"
#include "script/sandbox/heap_profile.h"

/* The state of one call from C into Lua. A nested call saves and restores it. */
typedef struct Meter {
    lua_State *thread;
    Owner owner;            /* whose callback is running */
    bool suspect;           /* that behaviour has run away for another mover */
    uint64_t began;         /* what `used` was as this call began */
    uint64_t depth_checked; /* `used` when the stack's depth was last checked */
    uint64_t taken;         /* bytes allocated in this call, garbage included */
    uint64_t allowed;       /* instructions for this call */
    uint64_t deadline;      /* what `used` may reach in this call */
    uint64_t ceiling;       /* the deadline of the call that this one is inside */
} Meter;

struct Budget {
    lope_allocator allocator; /* the host's */
    uint64_t allowance;       /* instructions for one call; 0 is no limit */
    uint64_t used;            /* instructions, over all calls */
    Meter meter;
    size_t limit;   /* bytes; 0 is no limit */
    size_t granted; /* the limit, and room for what stopped scripts still hold */
    size_t bytes;
    bool heap_check_due;              /* the hook must collect and measure the heap */
    bool refused;                     /* an allocation was refused in this call */
    char overrun[sizeof(lope_error)]; /* why this call was stopped, or "" */
    bool shared;                      /* the overrun is memory that many movers hold */
    Leaker leaker;                    /* who is to be stopped when it next runs */
    uint64_t sent, sent_tick;         /* messages, and the tick in which they were sent */
    HeapProfile heap_profile;
};

/* The budget must outlive the interpreter. NULL without memory. */
lua_State *lp_budget_open(Budget *budget, const lope_allocator *allocator, uint64_t allowance,
                          size_t limit);

/* These bracket a call from C into `thread`. Both take a NULL budget. */
Meter lp_budget_enter(Budget *budget, lua_State *thread);
void lp_budget_leave(Budget *budget, Meter outer);

/* The cause of a memory error, if that was the limit; else NULL. */
const char *lp_budget_refusal(Budget *budget);

/* Which limit a failed call passed. */
typedef enum Excess {
    EXCESS_NONE,
    EXCESS_STACK,        /* the stack overflowed */
    EXCESS_STOPPED,      /* its instructions or its memory ran out */
    EXCESS_SHARED_MEMORY /* the movers that have its behaviour hold too much between them */
} Excess;

Excess lp_budget_excess(const Budget *budget, const char *message); /* takes NULL */

/* Whether this call has allocated so much that it was slow for its instruction count. Takes
 * NULL. */
bool lp_budget_was_greedy(const Budget *budget);

/* Whether a failed call passed a limit, and its behaviour has done so before. Takes NULL. */
bool lp_budget_ran_away_again(const Budget *budget, const char *message);

/* Whether scripts hold over half of their memory limit. It may collect the garbage. */
bool lp_budget_is_half_full(lua_State *L);

/* lua_call for a callback, with an allowance of its own. `suspect` is as in Meter. */
void lp_call_metered(lua_State *L, int arguments, int results, Owner owner, bool suspect);

/* run(allowances, f, ...): pcall for the runtime, with that many allowances. Inside a script's call
 * it shares the script's budget. */
int lp_run_metered(lua_State *L);

/* Charges for work in C, and raises if there is not that much left. */
void lp_charge(lua_State *L, double instructions);
void lp_charge_for_error(Budget *budget);                  /* takes NULL, and does not raise */
void lp_charge_for_mesh(Budget *budget, size_t file_size); /* likewise */
double lp_budget_left(const Budget *budget);

/* Installs the count hook on a coroutine. */
void lp_meter_coroutine(lua_State *L);

/* The interpreter must be one that Lope made. */
static inline Budget *lp_budget_of(lua_State *L) {
    void *budget;
    lua_getallocf(L, &budget);
    return budget;
}

#endif
