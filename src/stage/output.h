/* The files that a command writes, which must never be files that it reads. A picture, a table or a
 * saved game is written to a temporary draft, which replaces the file atomically at the end. So a
 * failed or interrupted run leaves nothing behind. A recording is written as the run goes. */
#ifndef LOPE_STAGE_OUTPUT_H
#define LOPE_STAGE_OUTPUT_H

#include "stage/recording/recording_file.h"
#include "stage/sources.h"
#include "support/list.h"

typedef struct Output {
    const char *path; /* NULL if not requested; "-" is standard output */
    FILE *draft;
} Output;

typedef struct Outputs {
    Output svg, csv, screenshot, save;
    const char *record; /* the recording's path, or NULL */
    RecordingFile recording_file;
    LIST(char *) inputs;
    Sources sources;    /* found by the last outputs_check; free them if the scene fails to load */
    const char *loaded; /* the file of --load, or NULL: the one input that --save may replace */
    bool refused;       /* an output is an input: the error is printed, and the run must end */
} Outputs;

/* Checks the outputs before the run. Complains if two outputs are one file; if one is `input` (a
 * `kind` of file), a file that `input` names in quotes, or the loaded game; if a recording or a
 * saved game is named like a script or a mesh; or if a loaded game would be recorded. */
bool outputs_check(Outputs *outputs, const char *input, const char *kind);

/* Complains if an output would replace any existing script, mesh or surface. Under --watch, an edit
 * can make any of them an input. */
bool outputs_check_sources(const Outputs *outputs);

/* Returns the scene's sources with their checksums, for the caller to free. The first call reuses
 * the search that outputs_check made. Later calls search again, as the files may have changed. */
Sources outputs_take_sources(Outputs *outputs, const char *scene);

/* A lope_reading_fn, for each file that the run reads. */
void outputs_note_input(void *outputs, const char *path);

/* Compares the outputs with every input again, because a link may have been made since. */
bool outputs_are_safe(Outputs *outputs);

/* Each complains on failure, and skips an output with no path. outputs_open checks that the paths
 * can be written, before the run spends any time. */
bool outputs_open(Outputs *outputs);
bool outputs_keep(Outputs *outputs); /* the drafts */
bool outputs_keep_recording(Outputs *outputs);

void output_close(Output *output);    /* discards the draft */
void outputs_close(Outputs *outputs); /* discards the drafts; they can be reopened */
void outputs_free(Outputs *outputs);

/* Returns `status`, or EXIT_USAGE if an output was refused. */
int outputs_status(const Outputs *outputs, int status);

/* The stream for status lines: standard output, or standard error if an output uses the former. */
FILE *outputs_commentary(const Outputs *outputs);

#endif
