#include "command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void put(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(stderr, "lope: ");
    (void)vfprintf(stderr, format, arguments);
    put(stderr, "\n");
    va_end(arguments);
    return false;
}

static bool read_value(const Option *option, const char *text) {
    if (!text || !*text || strncmp(text, "--", 2) == 0)
        return complain("%s needs %s", option->name, option->file ? "a file name" : "a number");
    if (option->file) {
        *option->file = text;
        return true;
    }
    char *end = NULL;
    *option->number = strtod(text, &end);
    if (!*end && *option->number >= option->min && *option->number <= option->max) return true;
    return complain("%s is '%s', but must be a number from %g to %g", option->name, text,
                    option->min, option->max);
}

static const Option *find_option(const char *word, const Option *options, size_t count) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < count; i++) {
        const char *name = options[i].name;
        if (strlen(name) == length && strncmp(name, word, length) == 0) return &options[i];
    }
    complain("unknown option '%s'", word);
    return NULL;
}

bool read_options(char **words, const Option *options, size_t count, const char *operand_name,
                  const char **operand) {
    bool options_ended = false;
    for (; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-') {
            if (*operand) return complain("'%s' is a second %s; give one", word, operand_name);
            *operand = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            const Option *option = find_option(word, options, count);
            const char *equals = strchr(word, '=');
            if (!option || !read_value(option, equals ? equals + 1 : *++words)) return false;
        }
    }
    return *operand || complain("the %s is missing", operand_name);
}
