/* What Lope's programs share: reading a command line, and complaining. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "list.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __GNUC__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

/* Words of the command line. Whoever owns the list frees `at`. */
typedef LIST(const char *) Words;

/* Set one of `flag`, `file`, `texts` and `number`. All but a flag take a value, as `--name VALUE`
 * or `--name=VALUE`. */
typedef struct Option {
    const char *name;
    bool *flag;
    const char **file;
    Words *texts; /* may be given many times */
    double *number;
    double min, max;
    bool whole;
    const char *needs; /* what a text is, for messages; NULL is "a file name" */
} Option;

enum { MIN_HZ = 4, MAX_HZ = 10000 }; /* as for a world's tick_rate */

static inline Option hz_option(double *hz) {
    return (Option){"--hz", .number = hz, .min = MIN_HZ, .max = MAX_HZ};
}

/* Its limit is what a double holds exactly, and more than is ever typed. */
static inline Option seed_option(double *seed) {
    return (Option){"--seed", .number = seed, .max = 1e15, .whole = true};
}

/* Reads options, in any order round the operands, from words that end in NULL. It complains of
 * wrong usage. */
bool read_words(char **words, const Option *options, size_t count, Words *operands);

/* Complains unless there is exactly one. */
bool take_operand(const Words *operands, const char *name, const char **operand);

/* Whether the word comes before any `--`. For --help and --version, which win over all else. */
bool has_word(char **words, const char *word);

/* Complains of an unknown command or option, and offers the nearest of the known ones. */
bool complain_unknown(const char *kind, const char *word, const Words *known);

/* Like fprintf. A stream remembers a failure, and is asked once, when it is finished. */
void put(FILE *file, const char *format, ...) PRINTF_LIKE(2);

/* Writes "lope: message" to stderr, or another program's name. Returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);
void set_program_name(const char *name);

/* The status to exit with: this one, unless standard output has failed. */
int flushed(int status);

#endif
