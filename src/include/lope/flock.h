/* Flocking: where a mover's neighbours, and whatever frightens it, urge it to go.
 *
 * Threads: as for any call that changes a world; see world.h. */
#ifndef LOPE_FLOCK_H
#define LOPE_FLOCK_H

#include <lope/mover.h>

/* Must not call the world. */
typedef bool lope_flock_member_fn(void *user, lope_mover mover);

/* Each weight is the urge that its rule gives at full strength, where 1 is to run. */
typedef struct lope_flock_def {
    size_t size;
    lope_flock_member_fn *is_member; /* NULL takes every mover but `threat` for a member */
    void *user;
    uint64_t id;       /* if not 0, calls of one tick with this id share is_member's answers */
    double range;      /* m within which it heeds its 7 nearest mates; default 30 */
    double spacing;    /* m that it likes between its body and theirs; default 0.8 */
    double separation; /* away from mates that are nearer than that; default 0.6 */
    double cohesion;   /* toward their middle; default 0.5 */
    double alignment;  /* along their way; default 0.7 */
    double amble;      /* straight ahead; default 0 */
    lope_mover threat; /* null for every mover that is no member */
    double fear;       /* m within which it shies from a threat; default 8 */
    double speed;      /* m/s at which it runs; default 4 */
} lope_flock_def;

LOPE_API void lope_flock_def_init(lope_flock_def *def, size_t size);

static inline lope_flock_def lope_flock_defaults(void) {
    lope_flock_def def;
    lope_flock_def_init(&def, sizeof def);
    return def;
}

typedef struct lope_flock_urge {
    double strength;    /* of the rules' sum, from 0 to 1 */
    double speed;       /* m/s for that, or less for a turn or a wall */
    double alarm;       /* from 0 with no threat in range, to 1 for one that touches it */
    lope_vec direction; /* of the sum, turned aside from walls and ledges; zero with no urge */
} lope_flock_urge;

/* It moves nothing. Behaviours share one spatial hash in a tick, which holds the movers as they
 * were at the first such call, so the cost does not grow with the flock. Any other call lays its
 * own. */
LOPE_API bool lope_mover_sense_flock(lope_world *world, lope_mover mover, const lope_flock_def *def,
                                     lope_flock_urge *urge, lope_error *error);

#endif
