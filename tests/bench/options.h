/* The benchmark's command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

enum { MAX_REPEATS = 99 };

typedef struct Options {
    bool terrain;
    const char *level; /* NULL for none */
    const char *row;   /* NULL for all */
    int warm_ticks, timed_ticks, repeats;
} Options;

Options read_options(int argc, char **argv);

#endif
