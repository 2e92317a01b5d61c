/* Saved games: a world's snapshot in a file, for --load and --save. */
#ifndef LOPE_STAGE_SAVED_GAME_H
#define LOPE_STAGE_SAVED_GAME_H

#include "support/file_bytes.h"

#include <lope/lope.h>
#include <stdio.h>

/* The messages of a restore, each as one printable line. The list owns them. */
typedef LIST(char *) RestoreNotes;

bool differences_equal(const RestoreNotes *a, const RestoreNotes *b);
void differences_free(RestoreNotes *differences);

/* Restores a snapshot even if the level has been edited since, and adds a line for each edit. */
bool restore_world(lope_world *world, const void *bytes, size_t size, RestoreNotes *differences,
                   lope_error *error);

/* The file of --load. It is read once, so every restart begins at the same moment. Free
 * `bytes.at`. */
typedef struct SavedGame {
    const char *path; /* NULL without --load; the functions below then do nothing */
    ByteList bytes;
} SavedGame;

/* Complains if it fails. */
bool saved_game_read(SavedGame *saved);

/* Restores the game into a world whose scene has just run. The error names the file. */
bool saved_game_load(const SavedGame *saved, lope_world *world, RestoreNotes *differences,
                     lope_error *error);

/* Writes a snapshot. A failed write shows in ferror, and not in the result. */
bool write_world(FILE *file, lope_world *world, lope_error *error);

#endif
