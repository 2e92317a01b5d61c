#include "cli/subcommands.h"
#include "support/system/process.h"

#include <lope/lope.h>
#include <stdlib.h>
#include <string.h>

static const Subcommand *const commands[] = {&run_command, &replay_command, &reach_command,
                                             &check_command, &settings_command};

static const char shared_help[] =
    "Every command takes these:\n"
    "  --root DIR        let scripts name files under this folder too; repeatable\n"
    "  --budget N        Lua instructions for one callback (default: 1e7; 0: no limit)\n"
    "  --memory MB       the most that scripts may hold (default: 256)\n"
    "  --help, --version\n"
    "\n"
    "An output FILE of - is standard output. Exit status: 0 for success, 1 for a fault\n"
    "in the files, a goal missed or a replay that differs, 2 for wrong usage.\n";

/* Prints the usage of one subcommand, or of all for NULL. */
static void print_usage(FILE *file, const Subcommand *only) {
    for (size_t i = 0; i < COUNT(commands); i++)
        if (!only || only == commands[i])
            put(file, "%s lope %s %s\n", i && !only ? "      " : "usage:", commands[i]->name,
                commands[i]->usage);
    if (!only) put(file, "       lope help [COMMAND] | --help | --version\n");
}

static int print_help(const Subcommand *only) {
    print_usage(stdout, only);
    for (size_t i = 0; i < COUNT(commands); i++)
        if (!only || only == commands[i]) put(stdout, "\n%s", commands[i]->help);
    put(stdout, "\n%s", shared_help);
    return EXIT_SUCCESS;
}

static int print_version(void) {
    put(stdout, "lope %s\n", lope_version());
    return EXIT_SUCCESS;
}

static int wrong_usage(const Subcommand *command) {
    print_usage(stderr, command);
    if (command) put(stderr, "'lope %s --help' says more.\n", command->name);
    return EXIT_USAGE;
}

static const Subcommand *find_command(const char *name) {
    for (size_t i = 0; name && i < COUNT(commands); i++)
        if (strcmp(name, commands[i]->name) == 0) return commands[i];
    return NULL;
}

static int unknown_command(const char *word) {
    Words known = {0};
    for (size_t i = 0; i < COUNT(commands); i++) LIST_ADD(known, commands[i]->name);
    LIST_ADD(known, "--help");
    LIST_ADD(known, "--version");
    complain_unknown(*word == '-' ? "option" : "command", word, &known);
    free(known.at);
    return wrong_usage(NULL);
}

static int help_with(const char *topic) {
    if (!topic || strcmp(topic, "help") == 0) return print_help(NULL);
    return find_command(topic) ? print_help(find_command(topic)) : unknown_command(topic);
}

static int dispatch(char **words) {
    if (!*words) return wrong_usage(NULL);
    const Subcommand *command = find_command(*words);
    if (has_word(words, "--help") || has_word(words, "-h")) return print_help(command);
    if (has_word(words, "--version")) return print_version();
    if (strcmp(*words, "help") == 0) return help_with(words[1]);
    if (!command) return unknown_command(*words);
    int status = command->main(words);
    return status == EXIT_USAGE ? wrong_usage(command) : status;
}

int main(int argc, char **argv) {
    process_begin(argv);
    return flushed(argc > 0 ? dispatch(argv + 1) : EXIT_USAGE);
}
