/* The lines that say what each mover did. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "chronicle.h"

/* Flushed, so that they come before any complaint. */
void print_summary(FILE *file, const Chronicle *chronicle);

#endif
