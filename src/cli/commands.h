/* The subcommands of `lope`. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "command.h"

typedef struct Command {
    const char *name;
    const char *usage;
    const char *help;
    int (*main)(char **words); /* those after the name, ending in NULL */
} Command;

extern const Command run_command, replay_command, reach_command, check_command, settings_command;

static inline int exit_status(bool ok) {
    return ok ? 0 : EXIT_FAULT;
}

#endif
