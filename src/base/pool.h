/* A few threads that sleep until there is a task, for a host that has no jobs of its own. */
#ifndef LOPE_BASE_POOL_H
#define LOPE_BASE_POOL_H

#include <lope/jobs.h>

typedef struct Pool Pool;

/* It makes do with as many as the system will start. NULL without memory. */
Pool *lp_pool_create(size_t helpers, const lope_allocator *allocator);
void lp_pool_destroy(Pool *pool, const lope_allocator *allocator);

/* Runs the task on this thread, and on each helper that wakes before that has returned. */
void lp_pool_run(Pool *pool, lope_task_fn *task, void *data);

#endif
