/* What the subcommands of `lope` share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __GNUC__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

typedef struct Command {
    const char *name;
    const char *usage;
    const char *help;
    int (*main)(char **words); /* those after the name, ending in NULL */
} Command;

extern const Command run_command;

/* An option takes a file or a number, as `--name VALUE` or `--name=VALUE`. */
typedef struct Option {
    const char *name;
    const char **file;
    double *number;
    double min, max;
} Option;

/* Reads options, in any order round the one operand. Complains of wrong usage. */
bool read_options(char **words, const Option *options, size_t count, const char *operand_name,
                  const char **operand);

/* Like fprintf. A stream remembers a failure, and is asked once, when it is finished. */
void put(FILE *file, const char *format, ...) PRINTF_LIKE(2);

/* Writes "lope: message" to stderr. Returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);

#endif
