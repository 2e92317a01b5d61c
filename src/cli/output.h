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
    Output svg, csv, record;
} Outputs;

/* Complains if two are one file, if one is the `input`, which is a `kind` of file, or if the
 * recording is named like a script or a mesh. */
bool outputs_spare(const Outputs *outputs, const char *input, const char *kind);

/* Each complains if it fails, and does nothing to an output with no path. Opening finds out
 * whether the paths can be written, before any time is spent on them. */
bool outputs_open(Outputs *outputs);
bool outputs_keep(Outputs *outputs); /* the picture and the table */
bool output_keep(Output *output);
void outputs_close(Outputs *outputs);

/* Where lines for people go: standard output, unless an output has taken it. */
FILE *outputs_commentary(const Outputs *outputs);

#endif
