/* The subcommands of `lope`. */
#ifndef LOPE_CLI_SUBCOMMANDS_H
#define LOPE_CLI_SUBCOMMANDS_H

#include "stage/options.h"

typedef struct Subcommand {
    const char *name;
    const char *usage;
    const char *help;
    int (*main)(char **argv); /* starts with the subcommand's name, and ends in NULL */
} Subcommand;

extern const Subcommand run_command, replay_command, reach_command, check_command, settings_command;

static inline int exit_status(bool ok) {
    return ok ? 0 : EXIT_FAULT;
}

#endif
