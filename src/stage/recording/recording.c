/* Reading a recording. recorder.c writes one. */
#include "migrations/recording_1.h"
#include "stage/recording/blocks.h"
#include "stage/recording/entries.h"

#include <stdlib.h>

void recording_free(Recording *recording) {
    free(recording->release);
    free(recording->build);
    free(recording->scene);
    sources_free(&recording->sources);
    free(recording->entries.at);
    *recording = (Recording){0};
}

static bool fail(lope_error *error, const char *message) {
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

static bool explain_fault(const Parser *parser, lope_error *error) {
    (void)snprintf(error->message, sizeof error->message, "the recording is damaged: %s",
                   parser->fault);
    return false;
}

static void note_first(uint64_t *first, uint64_t tick) {
    if (*first == 0 || tick < *first) *first = tick;
}

/* A pipe cannot be truncated, so a run that restarts writes a second head, which replaces the
 * first. */
static void take_head(Parser *parser, Recording *recording) {
    recording_free(recording);
    recording->truncated = true;
    read_setup(parser, recording);
    recording->build = read_new_text(parser);
    read_sources(parser, &recording->sources);
}

static void take_rewind(Parser *parser, Recording *recording) {
    uint64_t size = read_varint(&parser->reader), tick = read_varint(&parser->reader);
    if (!expect(parser, size <= recording->entries.count, "a rewind goes forward")) return;
    recording->entries.count = (size_t)size;
    note_first(&recording->rewound, tick);
    /* A restore leaves an edited file in force. */
    if (recording->reloaded) note_first(&recording->reloaded, tick);
}

static bool take_block(Parser *parser, BlockKind kind, Recording *recording) {
    Reader *reader = &parser->reader;
    size_t size = bytes_left(reader);
    bool is_open = recording->truncated;
    if (!expect(parser, kind == BLOCK_HEAD || is_open, "a block has no head before it"))
        return false;
    switch (kind) {
    case BLOCK_HEAD: take_head(parser, recording); break;
    case BLOCK_ENTRIES: bytes_append(&recording->entries, read_bytes(reader, size), size); break;
    case BLOCK_RELOAD: note_first(&recording->reloaded, read_varint(reader)); break;
    case BLOCK_REWIND: take_rewind(parser, recording); break;
    case BLOCK_END: recording->truncated = false; break;
    default: expect(parser, false, "a block is of no known kind");
    }
    return expect(parser, bytes_left(reader) == 0, "a block goes on past its end");
}

static bool read_blocks(Recording *recording, const ByteList *file, lope_error *error) {
    uint32_t chain = 0;
    for (size_t place = PREFIX_SIZE; place < file->count;) {
        RecordingBlock block;
        BlockStatus status = block_read(file, &place, &chain, &block);
        if (status == BLOCK_TRUNCATED) break;
        if (status == BLOCK_DAMAGED) {
            (void)snprintf(error->message, sizeof error->message,
                           "the recording is damaged: the block at byte %zu has a wrong checksum",
                           place);
            return false;
        }
        Parser parser = {.reader = {file->at, block.start + block.size, block.start, false}};
        if (!take_block(&parser, block.kind, recording)) return explain_fault(&parser, error);
    }
    if (!recording->scene) return fail(error, "the recording was cut short before its first tick");
    Parser parser = {.reader = {recording->entries.at, recording->entries.count, 0, false}};
    return check_entries(&parser) || explain_fault(&parser, error);
}

static bool read_migrated(Recording *recording, const ByteList *old, lope_error *error) {
    size_t size = lp_migrate_recording_1(old->at, old->count, NULL, 0, error);
    if (size == 0) return false;
    ByteList file = {.at = allocate(size, 1), .count = size, .capacity = size};
    lp_migrate_recording_1(old->at, old->count, file.at, size, error);
    bool read = read_blocks(recording, &file, error);
    free(file.at);
    return read;
}

static bool read_file(Recording *recording, const ByteList *file, lope_error *error) {
    if (file->count == 0)
        return fail(error, "the file is empty: it was cut short, or is not a saved recording");
    if (memcmp(file->at, RECORDING_PREFIX, file->count < PREFIX_SIZE ? file->count : PREFIX_SIZE) ==
        0)
        return read_blocks(recording, file, error);
    Reader prefix = {file->at, file->count, strlen(RECORDING_MAGIC), false};
    bool is_ours = file->count >= PREFIX_SIZE && memcmp(file->at, RECORDING_MAGIC, prefix.at) == 0;
    unsigned long version = is_ours ? (unsigned long)read_whole(&prefix, 4) : 0;
    if (version <= RECORDING_FORMAT) return read_migrated(recording, file, error);
    (void)snprintf(error->message, sizeof error->message,
                   "the recording has format %lu, but this Lope reads up to %d", version,
                   RECORDING_FORMAT);
    return false;
}

bool recording_read(Recording *recording, const char *path, lope_error *error) {
    *recording = (Recording){0};
    ByteList file;
    const char *failure = read_contents(path, LARGEST_RECORDING, &file);
    bool read = failure ? fail(error, failure) : read_file(recording, &file, error);
    free(file.at);
    return read;
}
