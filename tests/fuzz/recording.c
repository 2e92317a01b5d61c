/* The recordings of `lope replay`. They are read, but not played: each names a scene on the disk.
 */
#include "stage/recording/recording.h"
#include "base/bytes.h"
#include "fuzz.h"
#include "stage/recording/blocks.h"

#include <stdio.h>
#include <unistd.h>

static void check_entries(const Recording *recording) {
    RecordingEntry entry = {0};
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

static void try_file(Buffer bytes) {
    Recording recording;
    if (recording_read(&recording, as_file(bytes), &fault)) check_entries(&recording);
    recording_free(&recording);
}

/* The same blocks with right checksums, so that a change reaches the rules behind them. */
static ByteList resealed(Input input) {
    ByteList out = {0};
    uint32_t chain = 0;
    bytes_append(&out, RECORDING_PREFIX, PREFIX_SIZE);
    Reader reader = {input.at, input.size, 0, false};
    for (read_bytes(&reader, PREFIX_SIZE); !reader.ran_out;) {
        BlockKind kind = (BlockKind)read_whole(&reader, 1);
        size_t size = (size_t)read_whole(&reader, 3);
        read_bytes(&reader, 2);
        const unsigned char *contents = read_bytes(&reader, size);
        if (!reader.ran_out) block_write(&out, kind, contents, size, &chain);
        read_bytes(&reader, BLOCK_CHECKSUM);
    }
    return out;
}

/* As it is, as format 1, and as format 2. */
static void take(Input input) {
    Buffer whole = sealed(input);
    ByteList blocks = resealed(input);
    try_file((Buffer){whole.at, input.size});
    try_file(whole);
    try_file((Buffer){blocks.at, blocks.count});
    free(whole.at);
    free(blocks.at);
}

static void sow(SeedFn *seed) {
    sow_unsealed(seed, read_file(PROJECT "/tests/kept/format-1.recording"));
    sow_unsealed(seed, read_file(PROJECT "/tests/kept/format-2.recording"));
}

const Target recording_target = {"recording", take, sow, true};
