#include "base/pool.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdatomic.h>

/* A thread spins this many times before it sleeps. That takes some tens of microseconds, about as
 * long as waking does, and the phases of a tick follow each other within that time. */
enum { SPINS = 40000 };

struct Pool {
    Lock lock;
    Condition posted, finished;
    lope_task_fn *task; /* NULL once it is too late for a worker to start */
    void *data;
    bool closing;
    /* These change only under the lock. */
    atomic_uint round;
    atomic_uint busy;
    size_t count;
    Thread threads[LOPE_MAX_THREADS];
};

static unsigned peek(atomic_uint *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static void run_task(Pool *pool) {
    lope_task_fn *task = pool->task;
    void *data = pool->data;
    pool->busy++;
    lock_give(&pool->lock);
    task(data);
    lock_take(&pool->lock);
    if (--pool->busy == 0) condition_wake_all(&pool->finished);
}

THREAD_MAIN(run_worker, argument) {
    Pool *pool = argument;
    for (unsigned seen = 0;;) {
        for (int i = 0; i < SPINS && peek(&pool->round) == seen; i++) continue;
        lock_take(&pool->lock);
        while (peek(&pool->round) == seen) condition_wait(&pool->posted, &pool->lock);
        seen = peek(&pool->round);
        bool closing = pool->closing;
        if (pool->task) run_task(pool);
        lock_give(&pool->lock);
        if (closing) return 0;
    }
}

static bool open_locks(Pool *pool) {
    if (!lock_init(&pool->lock)) return false;
    if (condition_init(&pool->posted)) {
        if (condition_init(&pool->finished)) return true;
        condition_free(&pool->posted);
    }
    lock_free(&pool->lock);
    return false;
}

Pool *lp_pool_create(size_t workers, const lope_allocator *allocator) {
    Pool *pool = lp_alloc(allocator, 1, sizeof *pool);
    if (!pool || !open_locks(pool)) return lp_free(allocator, pool, 1, sizeof *pool), NULL;
    while (pool->count < workers && thread_start(&pool->threads[pool->count], run_worker, pool))
        pool->count++;
    return pool;
}

static void post(Pool *pool, lope_task_fn *task, void *data) {
    lock_take(&pool->lock);
    pool->task = task;
    pool->data = data;
    pool->closing = !task;
    pool->round++;
    lock_give(&pool->lock);
    condition_wake_all(&pool->posted);
}

void lp_pool_destroy(Pool *pool, const lope_allocator *allocator) {
    if (!pool) return;
    post(pool, NULL, NULL);
    for (size_t i = 0; i < pool->count; i++) thread_join(pool->threads[i]);
    condition_free(&pool->finished);
    condition_free(&pool->posted);
    lock_free(&pool->lock);
    lp_free(allocator, pool, 1, sizeof *pool);
}

void lp_pool_run(Pool *pool, lope_task_fn *task, void *data) {
    post(pool, task, data);
    task(data);
    for (int i = 0; i < SPINS && peek(&pool->busy) > 0; i++) continue;
    lock_take(&pool->lock);
    pool->task = NULL;
    while (peek(&pool->busy) > 0) condition_wait(&pool->finished, &pool->lock);
    lock_give(&pool->lock);
}
