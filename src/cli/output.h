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

typedef struct Outputs {
    Output svg, csv;
} Outputs;

/* Complains if the two are one file, or if either is the `input`, which is a `kind` of file. */
bool outputs_spare(const Outputs *outputs, const char *input, const char *kind);

/* Each complains if it fails, and does nothing to an output with no path. Opening finds out
 * whether the paths can be written, before any time is spent on them. */
bool outputs_open(Outputs *outputs);
bool outputs_keep(Outputs *outputs);
void outputs_close(Outputs *outputs);

/* Where lines for people go: standard output, unless an output has taken it. */
FILE *outputs_commentary(const Outputs *outputs);

#endif
