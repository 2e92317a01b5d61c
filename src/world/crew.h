/* Runs a phase for every mover that has a part in the tick, on as many threads as the world may
 * use. In such a phase a mover writes only itself, so the threads cannot change a result. */
#ifndef LOPE_WORLD_CREW_H
#define LOPE_WORLD_CREW_H

#include "base/pool.h"
#include "mover/mover.h"

/* What a phase has to say of some mover. */
enum { NEWS_STARVED = 1, NEWS_TRACKS = 2, NEWS_SHUNTED = 4 };

typedef unsigned CrewPhase(const lope_world *world, Mover *mover, Surroundings *around);

typedef void CrewFetch(const Mover *next);

typedef struct Task {
    CrewPhase *run;
    CrewFetch *fetch; /* may be NULL */
} Task;

typedef struct Hand {
    WalkMemory memory;
    char apart[64]; /* so that two threads share no line of cache */
} Hand;

typedef struct Crew {
    Hand *hands; /* one for each thread, from the first phase that is large enough */
    Pool *pool;
} Crew;

/* Returns all the movers' news together. */
unsigned lp_crew_run(lope_world *world, Task task);
void lp_crew_free(lope_world *world);

#endif
