/* Spreading a tick over threads, and timing it. Both are set in lope_world_def.
 *
 * With `threads` above 1, the world's allocator, `gather` and `gravity_at` are called from several
 * threads at once. All else is called only on the thread that steps. */
#ifndef LOPE_JOBS_H
#define LOPE_JOBS_H

#include <lope/base.h>

#define LOPE_MAX_THREADS 64

/* A task takes work until none is left, and never waits for another task. */
typedef void lope_task_fn(void *data);

/* The host's job system. It calls task(data) `count` times, on any threads, this one included, and
 * returns once every call that it has begun has returned. It may leave calls out: the thread that
 * steps does what remains. */
typedef void lope_jobs_fn(void *user, lope_task_fn *task, void *data, size_t count);

/* Called as each phase begins and ends, on the thread that steps. Phases nest. A name is a string
 * that lasts for ever, and always the same pointer. The callback must not call into the world. */
typedef void lope_profile_fn(void *user, const char *phase, bool begins);

#endif
