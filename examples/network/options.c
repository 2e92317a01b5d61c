#include "options.h"

#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Option {
    const char *name, *unit;
    size_t offset;
    double most;
    int sides;
    const char *help;
} Option;

#define OPTION(name, unit, ...)                                                                    \
    { "--" #name, unit, offsetof(Options, name), __VA_ARGS__ }

/* The longest round trip must stay under the client's MOST_BEHIND. */
static const Option table[] = {
    OPTION(port, "N", 65535, SERVER, "listen on this port of 127.0.0.1; default 0, a free one"),
    OPTION(port, "N", 65535, CLIENT, "the server's port on 127.0.0.1"),
    OPTION(seconds, "S", 1e6, SERVER | CLIENT, "end after this long; default never"),
    OPTION(delay, "MS", 300, SERVER | CLIENT, "hold back all that this end sends"),
    OPTION(jitter, "MS", 300, SERVER | CLIENT, "and each packet by up to this much more"),
    OPTION(loss, "PERCENT", 100, SERVER | CLIENT, "drop this share of its packets"),
    OPTION(shove, "S", 1e6, SERVER, "shove each horse this long after it joins; default never"),
    OPTION(ride, "S", 1e6, CLIENT, "let go of the stick after this long; default never"),
    {0}};

static _Noreturn void refuse(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "; see %s --help\n", program);
    exit(2);
}

static _Noreturn void help(Side side, const char *program) {
    printf("usage: %s SCENE [OPTION...]\n\nSCENE is examples/network/ferry.lua.\n\n", program);
    for (const Option *option = table; option->name; option++) {
        if (option->sides & side)
            printf("  %-9s %-8s %s\n", option->name, option->unit, option->help);
    }
    exit(0);
}

static void take(Options *options, Side side, const char *program, const char *name,
                 const char *text) {
    const Option *option = table;
    while (option->name && !(option->sides & side && strcmp(option->name, name) == 0)) option++;
    if (!option->name) refuse(program, "unknown option '%s'", name);
    if (!text) refuse(program, "%s needs a number", name);
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= 0 && value <= option->most))
        refuse(program, "%s is '%s', but must be a number from 0 to %.0f", name, text,
               option->most);
    memcpy((char *)options + option->offset, &value, sizeof value);
}

Options read_options(Side side, char **argv) {
    Options options = {.seconds = INFINITY, .shove = INFINITY, .ride = INFINITY};
    const char *program = argv[0];
    for (char **word = argv + 1; *word; word++) {
        if (strcmp(*word, "--help") == 0) help(side, program);
        if (**word == '-') {
            take(&options, side, program, word[0], word[1]);
            word++;
        } else if (options.scene) {
            refuse(program, "'%s' is a second scene", *word);
        } else {
            options.scene = *word;
        }
    }
    if (!options.scene) refuse(program, "the scene is missing");
    if (options.port != (int)options.port) refuse(program, "--port must be a whole number");
    if (side == CLIENT && options.port == 0) refuse(program, "--port must be the server's port");
    return options;
}
