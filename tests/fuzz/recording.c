/* The recordings of `lope replay`. They are read, but not played: each names a scene on the disk.
 */
#include "cli/recording.h"
#include "fuzz.h"

#include <stdio.h>
#include <unistd.h>

static void check_entries(const Recording *recording) {
    Entry entry = {0};
    size_t place = 0;
    while (place < recording->entries.count) PROMISE(recording_next(recording, &place, &entry));
    free(entry.hashes.movers.at);
}

/* The reader takes only a path. This file has no name, so a crash leaves nothing behind. */
static const char *as_file(Buffer bytes) {
    static char path[32];
    static FILE *file;
    if (!file) file = tmpfile();
    PROMISE(file && pwrite(fileno(file), bytes.at, bytes.size, 0) == (ssize_t)bytes.size);
    PROMISE(ftruncate(fileno(file), (off_t)bytes.size) == 0);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

static void take(Input input) {
    Recording recording;
    Buffer bytes = sealed(input);
    if (recording_read(&recording, as_file(bytes), &fault)) check_entries(&recording);
    recording_free(&recording);
    free(bytes.at);
}

static void sow(SeedFn *seed) {
    sow_unsealed(seed, read_file(PROJECT "/tests/kept/format-1.recording"));
}

const Target recording_target = {"recording", take, sow, true};
