/* The files that a command writes, which must never be the files that it reads.
 *
 * A picture, a table or a saved game is written to a nameless draft, and replaces its file whole at
 * the end. So a run that fails or is interrupted leaves nothing behind. A recording is written as
 * the run goes.
 */
#ifndef LOPE_STAGE_OUTPUT_H
#define LOPE_STAGE_OUTPUT_H

#include "stage/recording/recording_file.h"
#include "stage/sources.h"
#include "support/list.h"

typedef struct Output {
    const char *path; /* NULL if it was not asked for; "-" is standard output */
    FILE *draft;
} Output;

typedef struct Outputs {
    Output svg, csv, screenshot, save;
    const char *record; /* its path, or NULL */
    RecordingFile recording_file;
    LIST(char *) inputs;
    Sources sources;    /* found by the last outputs_check; free them if the scene fails to load */
    const char *loaded; /* the file of --load, or NULL: the one input that --save may replace */
    bool refused; /* one of them is an input. That has been complained of, and the run must end */
} Outputs;

/* For before the run. It complains if two outputs are one file; if one is the `input`, which is a
 * `kind` of file, a file that the input names in quotes, or the loaded game; if a recording or a
 * saved game is named like a script or a mesh; or if a loaded game would be recorded. */
bool outputs_check(Outputs *outputs, const char *input, const char *kind);

/* For a command that takes saved files, which may come to name any script, mesh or surface
 * there is. It complains if an output would replace one. */
bool outputs_check_sources(const Outputs *outputs);

/* Returns the scene's sources with their checksums, for the caller to free. The first call reuses
 * the search that outputs_check made. Later calls search again, as the files may have changed. */
Sources outputs_take_sources(Outputs *outputs, const char *scene);

/* A lope_reading_fn, for each file that the run reads. */
void outputs_note_input(void *outputs, const char *path);

/* Compares them with all the inputs again, since a link may have been made meanwhile. */
bool outputs_are_safe(Outputs *outputs);

/* Each complains if it fails, and does nothing to an output with no path. Opening finds out
 * whether the paths can be written, before any time is spent on them. */
bool outputs_open(Outputs *outputs);
bool outputs_keep(Outputs *outputs); /* the drafts */
bool outputs_keep_recording(Outputs *outputs);

void output_close(Output *output);    /* its draft, which then is not kept */
void outputs_close(Outputs *outputs); /* the drafts; they may be opened again */
void outputs_free(Outputs *outputs);

/* The status to exit with: this one, unless an output was refused. */
int outputs_status(const Outputs *outputs, int status);

/* Where lines for people go: standard output, unless an output has taken it. */
FILE *outputs_commentary(const Outputs *outputs);

#endif
