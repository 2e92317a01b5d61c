/* A host's own C functions, which scripts call as `host.NAME(...)`. See lope_script_add_function.
 *
 * Threads: they run on the thread that uses the script. */
#ifndef LOPE_FUNCTIONS_H
#define LOPE_FUNCTIONS_H

#include <lope/event.h>

/* Arguments of one call, and its results. */
#define LOPE_MAX_VALUES 8

/* Lope owns the call, which is valid until the function returns, and may grow at its end. */
typedef struct lope_call {
    lope_world *world;
    lope_mover mover; /* whose behaviour is calling; null in a scene, or while a file loads */
    bool replayed;    /* this tick has run before, so a sound must not be played again */
    /* One for each parameter, of its kind. One that was left out is LOPE_VALUE_NONE. */
    lope_value arguments[LOPE_MAX_VALUES];
    /* The function fills these. Text and tables are copied just after the function returns, so they
     * must not be on the function's stack. */
    lope_value results[LOPE_MAX_VALUES];
} lope_call;

/* To raise an error in the script, write `error`'s message and return false. The function may call
 * into the world as a behaviour may. It must not throw or longjmp. */
typedef bool lope_function_fn(void *user, lope_call *call, lope_error *error);

typedef struct lope_function_def {
    size_t size;
    const char *name;
    /* Such as "sound: text, at: vec, volume: number?", where `?` marks one that may be left out.
     * The kinds are boolean, integer, number, text, vec, mover, solid and table, and any for any of
     * those. Lope checks each call against it. NULL is none. */
    const char *parameters;
    lope_function_fn *call;
    void *user;
    double price; /* what a call takes from the script's budget, in instructions; default 100 */
} lope_function_def;

LOPE_API void lope_function_def_init(lope_function_def *def, size_t size);

static inline lope_function_def lope_function_defaults(void) {
    lope_function_def def;
    lope_function_def_init(&def, sizeof def);
    return def;
}

#endif
