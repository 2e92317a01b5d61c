/* Printing, error messages and exit statuses. */
#ifndef LOPE_SUPPORT_PRINT_H
#define LOPE_SUPPORT_PRINT_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(index) LP_PRINTF(index, (index) + 1)

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

/* Like fprintf, with no result. The caller checks ferror once, when the stream is finished. */
void put(FILE *file, const char *format, ...) PRINTF_LIKE(2);

/* Writes "PROGRAM: message" to stderr, and returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);
void set_program_name(const char *name);

/* Flushes standard output. Returns `status`, or EXIT_FAULT if any write to it has failed. */
int flushed(int status);

#endif
