/* An output file that is replaced whole or not at all. It is written to a nameless draft, so a run
 * that fails or is interrupted leaves nothing behind. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct Output {
    const char *path; /* NULL if it was not asked for; "-" is standard output */
    FILE *draft;
} Output;

/* Each complains if it fails, and does nothing to an output with no path. Opening finds out
 * whether the path can be written, before any time is spent on it. */
bool output_open(Output *output);
bool output_keep(Output *output);
void output_close(Output *output);

bool output_is_stdout(const Output *output);

/* Whether two paths, which may be NULL, name one file. */
bool same_file(const char *a, const char *b);

#endif
