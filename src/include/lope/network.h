/* Roles and packets. Lope makes and reads the bytes; the host carries them, by any transport that
 * may lose, repeat and reorder them. Both ends must tick at the same fixed rate.
 *
 *     player's machine          server             other machines
 *     predicted  -- input -->   authority  -- pose -->  remote
 *                <-- state --
 *
 * The calls that can fail are not allowed inside a step.
 *
 * Threads: as for any call on a world; see world.h. */
#ifndef LOPE_NETWORK_H
#define LOPE_NETWORK_H

#include <lope/base.h>

typedef enum lope_role {
    LOPE_ROLE_AUTHORITY, /* has the true state; every mover starts in this role */
    LOPE_ROLE_PREDICTED, /* runs ahead on the player's input, and is corrected */
    LOPE_ROLE_REMOTE     /* only shows the poses that it is sent */
} lope_role;

typedef struct lope_role_def {
    size_t size;
    /* Authority: a client drives the mover, which runs one tick for each input that arrives. */
    bool client;
    /* Authority and predicted: the names of lope_mover_set_input that travel. Both ends must give
     * the same list. They are copied. */
    const char *const *inputs;
    size_t input_count;
    double input_limit; /* those inputs are clamped to plus or minus this; default 1 */
    /* The rest are in seconds. Each comment ends with the default. */
    double patience;      /* authority: waits this long for input, then goes on without; 0.3 */
    double smoothing;     /* 63% of a correction is drawn in this time; 0.1 */
    double delay;         /* remote: is shown this long after the newest pose; 0.1 */
    double extrapolation; /* remote: goes on for this long when poses stop; 0.25 */
} lope_role_def;

LOPE_API void lope_role_def_init(lope_role_def *def, size_t size);

static inline lope_role_def lope_role_defaults(void) {
    lope_role_def def;
    lope_role_def_init(&def, sizeof def);
    return def;
}

/* Starts afresh, as for a new connection. A NULL `def` is the defaults. */
LOPE_API bool lope_mover_set_role(lope_world *world, lope_mover mover, lope_role role,
                                  const lope_role_def *def, lope_error *error);
LOPE_API lope_role lope_mover_role(const lope_world *world, lope_mover mover);

typedef enum lope_packet {
    LOPE_PACKET_INPUT, /* from a predicted mover to its authority */
    LOPE_PACKET_STATE, /* the authority's reply, with the whole mover while the two disagree */
    LOPE_PACKET_POSE   /* from an authority to its remote copies */
} lope_packet;

/* Returns the size of the packet, or 0 on failure. It is written only if it fits in `capacity`;
 * `bytes` may be NULL. */
LOPE_API size_t lope_mover_write_packet(lope_world *world, lope_mover mover, lope_packet kind,
                                        void *bytes, size_t capacity, lope_error *error);

/* Takes the kind of packet that the mover's role receives. A late or repeated one is no failure.
 * A correction replays the mover's ticks before this returns, and their events are `replayed`.
 *
 * Any bytes are safe to pass. Bad ones fail with LOPE_ERROR_FILE, and change nothing. */
LOPE_API bool lope_mover_read_packet(lope_world *world, lope_mover mover, const void *bytes,
                                     size_t size, lope_error *error);

/* Counts since the mover's role was set. The world owns these facts, and may add members at its
 * end. */
typedef struct lope_network_facts {
    uint64_t corrections;    /* predicted */
    uint64_t replayed_ticks; /* predicted */
    uint64_t guessed_ticks;  /* authority: run without input, because none came */
    uint64_t dropped_inputs; /* authority: never run, because they came too late or too fast */
    uint64_t waiting_inputs; /* predicted: not yet run by the authority; authority: queued */
    /* Predicted, and an authority with a client: by their last comparison, both have the same
     * bits. */
    bool agreed;
    /* Predicted: how far the server's clock was past this world's when its input arrived there, in
     * seconds. Moving solids agree while it is from 0 to about 100 ticks. */
    double behind;
    double error;        /* metres between where the mover is drawn and where it is */
    double extrapolated; /* remote: seconds past its newest pose */
} lope_network_facts;

/* All zeros for a plain authority. Good until the next call that changes the mover. */
LOPE_API const lope_network_facts *lope_mover_network(const lope_world *world, lope_mover mover);

/* In a hook: whether the mover takes part in this tick. A remote mover never does, and a mover that
 * a client drives runs ticks of its own. */
LOPE_API bool lope_mover_ticking(const lope_world *world, lope_mover mover);

/* True in a hook that is run again, after a correction. */
LOPE_API bool lope_world_replaying(const lope_world *world);

#endif
