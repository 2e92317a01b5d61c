/* A thread pool, for a host that has no job system of its own. */
#ifndef LOPE_BASE_POOL_H
#define LOPE_BASE_POOL_H

#include <lope/jobs.h>

typedef struct Pool Pool;

/* The pool has fewer threads if the system will not start them all. Returns NULL without memory. */
Pool *lp_pool_create(size_t workers, const lope_allocator *allocator);
void lp_pool_destroy(Pool *pool, const lope_allocator *allocator);

/* Runs the task on the calling thread, and on each worker that wakes before that call returns. */
void lp_pool_run(Pool *pool, lope_task_fn *task, void *data);

#endif
