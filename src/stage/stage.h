/* A world with its script, set up as the command line asks. */
#ifndef LOPE_STAGE_STAGE_H
#define LOPE_STAGE_STAGE_H

#include "stage/options.h"
#include "stage/output.h"

#include <lope/script.h>

/* What scripts may use. */
typedef struct SandboxOptions {
    Words roots;
    double budget;    /* instructions in one callback */
    double memory;    /* MB */
    Outputs *outputs; /* hear of each file that is read; may be NULL */
} SandboxOptions;

SandboxOptions sandbox_defaults(void);

/* As parse_arguments, with the sandbox's options beside the command's own. */
bool stage_parse_arguments(SandboxOptions *sandbox, char **argv, const ProgramOption *options,
                           size_t count, Words *operands);

/* It must stay where it is while it is open. */
typedef struct Stage {
    lope_world *world;
    lope_script *script;
    uint64_t seed; /* these two are set before it is opened */
    bool muted;    /* else the world's log goes to standard error */
} Stage;

/* Close it even if this fails. */
bool stage_open(Stage *stage, const SandboxOptions *sandbox, double hz, lope_error *error);
void stage_close(Stage *stage);

/* Adds an endless floor, and on it a body at the origin that goes toward -z at `speed`. */
lope_mover stage_add_body(Stage *stage, const char *tuning, double speed, lope_error *error);

/* Rounded up. */
size_t ticks_in(double seconds, double hz);

/* The first `error` event of the last step, or NULL. */
const char *stage_error(const Stage *stage);

/* Writes a line to standard error, after all that was written before. Returns false. */
bool show_fault(const char *message);

#endif
