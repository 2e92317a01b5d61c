#include "base/prefetch.h"
#include "world/world.h"

#include <stdatomic.h>

/* Movers that a thread takes at a time: at least the first, and about a sixteenth of its share. */
enum { LEAST_BATCH = 16, BATCHES_EACH = 16 };

enum { FETCH_AHEAD = 6 }; /* movers */

typedef struct Shift {
    lope_world *world;
    Task task;
    size_t batch;
    atomic_size_t next, hands;
    atomic_uint news;
} Shift;

static unsigned run_range(const lope_world *world, Task task, Surroundings *around, size_t first,
                          size_t end) {
    unsigned news = 0;
    for (size_t i = first; i < end; i++) {
        Mover *mover = world->movers.items[i];
        if (i + FETCH_AHEAD < end)
            prefetch(world->movers.items[i + FETCH_AHEAD], offsetof(Mover, steering));
        if (task.fetch && i + 1 < end && !world->movers.items[i + 1]->dozing)
            task.fetch(world->movers.items[i + 1]);
        if (world_ticks_mover(world, mover)) news |= task.run(world, mover, around);
    }
    return news;
}

static void take_batches(Shift *shift, WalkMemory *memory) {
    Surroundings around = lp_world_surroundings(shift->world);
    size_t count = shift->world->movers.count;
    unsigned news = 0;
    around.memory = memory;
    for (size_t first; (first = atomic_fetch_add(&shift->next, shift->batch)) < count;) {
        size_t end = count - first < shift->batch ? count : first + shift->batch;
        news |= run_range(shift->world, shift->task, &around, first, end);
    }
    atomic_fetch_or(&shift->news, news);
}

/* A host's jobs may call it more often than they were asked to. */
static void work(void *data) {
    Shift *shift = data;
    size_t hand = atomic_fetch_add(&shift->hands, 1);
    if (hand < shift->world->def.threads)
        take_batches(shift, &shift->world->crew.hands[hand].memory);
}

/* Without the memory for threads, it goes on with one. */
static bool is_ready(lope_world *world) {
    Crew *crew = &world->crew;
    size_t threads = world->def.threads;
    if (!crew->hands) crew->hands = lp_alloc(&world->allocator, threads, sizeof(Hand));
    if (crew->hands && !crew->pool && !world->def.jobs)
        crew->pool = lp_pool_create(threads - 1, &world->allocator);
    return crew->hands && (crew->pool || world->def.jobs);
}

/* Which thread meets the densest place is chance, so all are given what any has needed. */
static void pool_results(lope_world *world) {
    Hand *hands = world->crew.hands, *end = hands + world->def.threads;
    for (Hand *hand = hands; hand < end; hand++) {
        lp_walk_memory_take_counts(&world->memory, &hand->memory);
        lp_walk_memory_match(&world->memory, &hand->memory, &world->allocator);
    }
    for (Hand *hand = hands; hand < end; hand++)
        lp_walk_memory_match(&hand->memory, &world->memory, &world->allocator);
}

unsigned lp_crew_run(lope_world *world, Task task) {
    Surroundings around = lp_world_surroundings(world);
    size_t count = world->movers.count, threads = world->def.threads;
    if (world->soloist)
        return world->soloist->handle.id ? task.run(world, world->soloist, &around) : 0;
    if (threads == 1 || count < (size_t)2 * LEAST_BATCH || !is_ready(world))
        return run_range(world, task, &around, 0, count);
    Shift shift = {.world = world, .task = task, .batch = count / threads / BATCHES_EACH};
    if (shift.batch < LEAST_BATCH) shift.batch = LEAST_BATCH;
    if (world->def.jobs) {
        size_t batches = count / shift.batch;
        world->def.jobs(world->def.jobs_user, work, &shift, batches < threads ? batches : threads);
        take_batches(&shift, &world->memory);
    } else {
        lp_pool_run(world->crew.pool, work, &shift);
    }
    pool_results(world);
    return shift.news;
}

void lp_crew_free(lope_world *world) {
    Crew *crew = &world->crew;
    lp_pool_destroy(crew->pool, &world->allocator);
    for (size_t i = 0; crew->hands && i < world->def.threads; i++)
        lp_walk_memory_free(&crew->hands[i].memory, &world->allocator);
    lp_free(&world->allocator, crew->hands, world->def.threads, sizeof(Hand));
}
