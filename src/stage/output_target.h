/* The place that an output's path leads to: a file, a device, a pipe, or for "-" standard output.
 */
#ifndef LOPE_STAGE_OUTPUT_TARGET_H
#define LOPE_STAGE_OUTPUT_TARGET_H

#include <stdbool.h>
#include <stdio.h>

bool target_is_stdout(const char *path);

/* Whether the path is a regular file or would create one. Other targets are written in place. */
bool target_is_file(const char *path);

/* Whether two paths lead to one file, by any names or links, even if it does not exist yet. A named
 * device, such as /dev/null, matches nothing. */
bool targets_match(const char *a, const char *b);

/* These set errno if they fail. A file is replaced whole or not at all. */
bool target_can_be_written(const char *path);
bool target_fill(const char *path, FILE *draft);

#endif
