/* The lines that say what each mover did. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "chronicle.h"

/* How it ended, such as "arrived after 2.15 s". */
typedef struct Outcome {
    char text[160];
    const char *why; /* a clause that may follow, where there is room; or "" */
} Outcome;

Outcome track_outcome(const Track *track);

/* Flushed, so that they come before any complaint. */
void print_summary(FILE *file, const Chronicle *chronicle);

#endif
