/* An output that is written as the run goes, so that a run that dies leaves it behind.
 *
 * A file that holds something else may yet turn out to be an input. It is left alone until the run
 * is over, and the tape lies beside it meanwhile, with ".part" after its name, or a number and
 * ".part" if that is taken too. */
#ifndef CLI_TAPE_H
#define CLI_TAPE_H

#include <stdbool.h>
#include <stdio.h>

#define TAPE_MAGIC "LOPERCRD" /* what each starts with */

/* All zeros is one that is closed. */
typedef struct Tape {
    FILE *file;
    char *target;           /* the file that it is for; NULL for a pipe or a device */
    char *written;          /* that, or the one beside it */
    bool is_new, was_empty; /* what was at `written` before: nothing, or an empty file */
} Tape;

/* These three set errno if they fail. Starting again replaces a file, and goes on in a pipe.
 * `lead` is what the file or the pipe begins with. */
bool tape_start(Tape *tape, const char *path, const void *lead, size_t size);
bool tape_write(Tape *tape, const void *bytes, size_t size);
bool tape_keep(Tape *tape);

/* Closes it, and leaves its target as it was before, unless that was an older tape. */
void tape_withdraw(Tape *tape);

/* Leaves what has been written where it is. */
void tape_close(Tape *tape);

/* The path of the tape that was written for `path`, which is beside it if it was never kept.
 * Free it. */
char *tape_find(const char *path);

#endif
