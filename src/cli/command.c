#include "command.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 31 /* bytes: a longer word is near to no command or option */

static const char *program_name = "lope";

void set_program_name(const char *name) {
    program_name = name;
}

void put(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(stderr, "%s: ", program_name);
    (void)vfprintf(stderr, format, arguments);
    put(stderr, "\n");
    va_end(arguments);
    return false;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The letters to add, drop, change or swap. */
static size_t edits_between(const char *a, size_t rows, const char *b, size_t columns) {
    if (rows > LONGEST_NAME || columns > LONGEST_NAME) return rows + columns;
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = least(edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                             least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

/* Dashes are ignored. A word is near to a name that it begins, or with a third of it mistyped. */
static const char *nearest(const char *word, const Words *known) {
    word += strspn(word, "-");
    size_t length = strcspn(word, "="), fewest = (length + 1) / 3 + 1;
    const char *found = NULL;
    for (size_t i = 0; i < known->count; i++) {
        const char *name = known->at[i] + strspn(known->at[i], "-");
        bool begins = length > 1 && strncmp(name, word, length) == 0;
        size_t edits = begins ? 0 : edits_between(word, length, name, strlen(name));
        if (edits >= fewest) continue;
        fewest = edits;
        found = known->at[i];
    }
    return found;
}

bool complain_unknown(const char *kind, const char *word, const Words *known) {
    const char *meant = nearest(word, known);
    if (meant) return complain("unknown %s '%s'; did you mean '%s'?", kind, word, meant);
    return complain("unknown %s '%s'", kind, word);
}

static bool read_number(const Option *option, const char *text) {
    char *end = NULL;
    *option->number = strtod(text, &end);
    double number = *option->number;
    bool in_range = !*end && number >= option->min && number <= option->max;
    if (in_range && (!option->whole || number == floor(number))) return true;
    return complain("%s is '%s', but must be a %snumber from %g to %g", option->name, text,
                    option->whole ? "whole " : "", option->min, option->max);
}

static bool read_value(const Option *option, const char *text) {
    const char *needs = option->needs ? option->needs : option->number ? "a number" : "a file name";
    if (!text || !*text || strncmp(text, "--", 2) == 0)
        return complain("%s needs %s", option->name, needs);
    if (option->number) return read_number(option, text);
    if (option->texts) LIST_ADD(*option->texts, text);
    if (option->file) *option->file = text;
    return true;
}

static bool read_flag(const Option *option, bool has_value) {
    *option->flag = true;
    return !has_value || complain("%s takes no value", option->name);
}

static void complain_of_option(const char *word, const Option *options, size_t count) {
    Words known = {0};
    for (size_t i = 0; i < count; i++) LIST_ADD(known, options[i].name);
    LIST_ADD(known, "--help");
    LIST_ADD(known, "--version");
    complain_unknown("option", word, &known);
    free(known.at);
}

static const Option *find_option(const char *word, const Option *options, size_t count) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < count; i++) {
        const char *name = options[i].name;
        if (strlen(name) == length && strncmp(name, word, length) == 0) return &options[i];
    }
    complain_of_option(word, options, count);
    return NULL;
}

bool read_words(char **words, const Option *options, size_t count, Words *operands) {
    bool options_ended = false;
    for (; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-') {
            LIST_ADD(*operands, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            const Option *option = find_option(word, options, count);
            const char *equals = strchr(word, '=');
            if (!option) return false;
            if (option->flag ? !read_flag(option, equals != NULL)
                             : !read_value(option, equals ? equals + 1 : *++words))
                return false;
        }
    }
    return true;
}

bool take_operand(const Words *operands, const char *name, const char **operand) {
    if (operands->count == 0) return complain("the %s is missing", name);
    if (operands->count > 1)
        return complain("'%s' is a second %s; give one", operands->at[1], name);
    *operand = operands->at[0];
    return true;
}

bool has_word(char **words, const char *word) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, word) == 0) return true;
    return false;
}

int flushed(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("cannot write to standard output");
    return EXIT_FAULT;
}
