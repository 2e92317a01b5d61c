#include "support/print.h"

#include "support/system/process.h"

#include <stdarg.h>

static const char *program_name = "lope";

void set_program_name(const char *name) {
    program_name = name;
}

void put(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
    process_printed(file);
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

int flushed(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("cannot write to standard output");
    return EXIT_FAULT;
}
