#include "commands.h"
#include "list.h"

#include <lope/lope.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {&run_command};

static void print_usage(FILE *file) {
    for (size_t i = 0; i < COUNT(commands); i++)
        put(file, "%s lope %s %s\n", i ? "      " : "usage:", commands[i]->name,
            commands[i]->usage);
    put(file, "       lope --help | --version\n");
}

static void print_help(void) {
    print_usage(stdout);
    for (size_t i = 0; i < COUNT(commands); i++) put(stdout, "\n%s", commands[i]->help);
    put(stdout, "\nExit status: 0 for success, 1 for a fault in the files or a goal missed,\n"
                "2 for wrong usage.\n");
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) return true;
    return false;
}

static int dispatch(char **words) {
    if (!*words) return EXIT_USAGE;
    if (asks_for_help(words)) {
        print_help();
        return EXIT_SUCCESS;
    }
    if (strcmp(*words, "--version") == 0) {
        put(stdout, "lope %s\n", lope_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(*words, commands[i]->name) == 0) return commands[i]->main(words + 1);
    complain("unknown %s '%s'", **words == '-' ? "option" : "command", *words);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    int status = argc > 0 ? dispatch(argv + 1) : EXIT_USAGE;
    if (status == EXIT_USAGE) print_usage(stderr);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("cannot write to standard output");
    return EXIT_FAULT;
}
