/* Saved games: a world's snapshot in a file, for --load and --save. */
#ifndef LOPE_STAGE_SAVED_GAME_H
#define LOPE_STAGE_SAVED_GAME_H

#include "support/file_bytes.h"

#include <lope/lope.h>
#include <stdio.h>

/* A restore's messages, each as one clean line. It owns them. */
typedef LIST(char *) RestoreNotes;

bool differences_equal(const RestoreNotes *a, const RestoreNotes *b);
void differences_free(RestoreNotes *differences);

/* Restores whatever has been edited since, and adds a line for each edit. */
bool restore_world(lope_world *world, const void *bytes, size_t size, RestoreNotes *differences,
                   lope_error *error);

/* It is read once, so that every restart goes on from the same moment. Free `bytes.at`. */
typedef struct SavedGame {
    const char *path; /* NULL if none was asked for, and then these do nothing */
    ByteList bytes;
} SavedGame;

/* Complains if it fails. */
bool saved_game_read(SavedGame *saved);

/* Onto a world whose scene has just run. The error names the file. */
bool saved_game_load(const SavedGame *saved, lope_world *world, RestoreNotes *differences,
                     lope_error *error);

/* The stream remembers a write that fails. */
bool write_world(FILE *file, lope_world *world, lope_error *error);

#endif
