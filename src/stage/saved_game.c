#include "stage/saved_game.h"

#include "support/print.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_SAVE ((size_t)1 << 30) /* bytes */

bool differences_equal(const RestoreNotes *a, const RestoreNotes *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++)
        if (strcmp(a->at[i], b->at[i]) != 0) return false;
    return true;
}

void differences_free(RestoreNotes *differences) {
    for (size_t i = 0; i < differences->count; i++) free(differences->at[i]);
    free(differences->at);
    *differences = (RestoreNotes){0};
}

static void add_difference(void *user, const char *message) {
    RestoreNotes *differences = user;
    LIST_ADD(*differences, text_clean(message));
}

bool restore_world(lope_world *world, const void *bytes, size_t size, RestoreNotes *differences,
                   lope_error *error) {
    lope_restore_def def = lope_restore_defaults();
    def.difference = add_difference;
    def.user = differences;
    return lope_world_restore_with(world, bytes, size, &def, error);
}

bool saved_game_read(SavedGame *saved) {
    if (!saved->path) return true;
    const char *failure = read_contents(saved->path, LARGEST_SAVE, &saved->bytes);
    return !failure || complain("cannot load %s: %s", saved->path, failure);
}

bool saved_game_load(const SavedGame *saved, lope_world *world, RestoreNotes *differences,
                     lope_error *error) {
    if (!saved->path) return true;
    if (restore_world(world, saved->bytes.at, saved->bytes.count, differences, error)) return true;
    char *why = text_clean(error->message); /* may quote a name from the file */
    (void)snprintf(error->message, sizeof error->message, "cannot load %s: %s", saved->path, why);
    free(why);
    return false;
}

bool write_world(FILE *file, lope_world *world, lope_error *error) {
    size_t size = lope_world_save(world, NULL, 0, error);
    if (size == 0) return false;
    void *bytes = allocate(size, 1);
    bool saved = lope_world_save(world, bytes, size, error) == size;
    if (saved) (void)fwrite(bytes, 1, size, file);
    free(bytes);
    return saved;
}
