/* The wall clock, in seconds from some fixed moment. */
#ifndef LOPE_SUPPORT_CLOCK_H
#define LOPE_SUPPORT_CLOCK_H

#include <time.h>

static inline double clock_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* `seconds` must be below 1. A signal ends the sleep early. */
static inline void clock_sleep(double seconds) {
    if (seconds > 0) (void)nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

#endif
