/* Format 1 is one sealed file: a head, and then all the entries. Format 2 has the same entries in
 * blocks. docs/formats.md gives both layouts. */
#include "migrations/recording_1.h"

#include "base/bytes.h"
#include "base/error.h"

static const Format format = {{'L', 'O', 'P', 'E', 'R', 'C', 'R', 'D'}, 1, "recording"};

/* A text of format 2, with its length. Format 1 did not say which build made it. */
static const char unknown_build[] = "\7unknown";

enum { BLOCK_HEAD = 1, BLOCK_ENTRIES, BLOCK_RELOAD, BLOCK_REWIND, BLOCK_END };
enum {
    SETUP_NUMBERS = 17,      /* bytes: the seed, the tick rate and a flag */
    LARGEST_BLOCK = 0xffffff /* bytes of contents */
};

typedef struct Span {
    const unsigned char *bytes;
    size_t size;
} Span;

typedef struct OldRecording {
    Span setup, files, entries;
    uint64_t reloaded, rewound; /* the first tick after each; 0 for none */
} OldRecording;

/* ---- Format 1 ---- */

static void skip_text(Reader *reader) {
    read_bytes(reader, read_count(reader, 1));
}

static Span span_since(const Reader *reader, size_t start) {
    return (Span){reader->bytes + start, reader->at - start};
}

static Span read_setup(Reader *reader) {
    size_t start = reader->at;
    read_bytes(reader, SETUP_NUMBERS);
    skip_text(reader); /* the release */
    skip_text(reader); /* the scene */
    return span_since(reader, start);
}

static Span read_files(Reader *reader) {
    size_t start = reader->at;
    for (uint64_t count = read_varint(reader); count > 0 && !reader->ran_out; count--) {
        skip_text(reader);
        read_whole(reader, 4);
    }
    return span_since(reader, start);
}

static bool read_recording(Reader *reader, OldRecording *old, lope_error *error) {
    old->setup = read_setup(reader);
    old->reloaded = read_varint(reader);
    old->rewound = read_varint(reader);
    old->files = read_files(reader);
    old->entries = (Span){reader->bytes + reader->at, bytes_left(reader)};
    if (reader->ran_out)
        return lp_fail(error, LOPE_ERROR_FILE, "the recording is damaged: it ends too soon");
    if (old->setup.size + sizeof unknown_build + old->files.size > LARGEST_BLOCK)
        return lp_fail(error, LOPE_ERROR_FILE, "the recording is damaged: its head is too long");
    return true;
}

/* ---- Format 2 ---- */

typedef struct BlockWriter {
    Writer writer;
    uint32_t chain; /* the checksum of the block before */
} BlockWriter;

/* A writer that only measures has no bytes to sum. */
static uint32_t checksum_since(const Writer *writer, size_t start) {
    return writer->size <= writer->capacity ? lp_crc32(writer->bytes + start, writer->size - start)
                                            : 0;
}

static void write_block(BlockWriter *out, unsigned kind, const Span *parts, size_t count) {
    Writer *writer = &out->writer;
    size_t start = writer->size, size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    write_whole(writer, kind, 1);
    write_whole(writer, size, 3);
    write_whole(writer, checksum_since(writer, start), 2);
    for (size_t i = 0; i < count; i++) write_bytes(writer, parts[i].bytes, parts[i].size);
    out->chain ^= checksum_since(writer, start);
    write_whole(writer, out->chain, 4);
}

/* A rewind first says how many bytes of entries remain, which before the first entry is none. */
static void write_notice(BlockWriter *out, unsigned kind, uint64_t tick) {
    unsigned char room[16];
    Writer numbers = {room, sizeof room, 0};
    if (tick == 0) return;
    if (kind == BLOCK_REWIND) write_varint(&numbers, 0);
    write_varint(&numbers, tick);
    write_block(out, kind, &(Span){room, numbers.size}, 1);
}

/* The reader joins the blocks before it looks at an entry, so they may be cut anywhere. */
static void write_entries(BlockWriter *out, Span entries) {
    for (size_t at = 0; at < entries.size; at += LARGEST_BLOCK) {
        size_t left = entries.size - at;
        Span part = {entries.bytes + at, left < LARGEST_BLOCK ? left : LARGEST_BLOCK};
        write_block(out, BLOCK_ENTRIES, &part, 1);
    }
}

size_t lp_migrate_recording_1(const void *old, size_t old_size, void *bytes, size_t capacity,
                              lope_error *error) {
    Reader reader;
    OldRecording recording;
    if (!lp_seal_open(&reader, old, old_size, &format, error) ||
        !read_recording(&reader, &recording, error))
        return 0;
    Span build = {(const unsigned char *)unknown_build, sizeof unknown_build - 1};
    BlockWriter out = {{bytes, capacity, 0}, 0};
    write_bytes(&out.writer, format.magic, sizeof format.magic);
    write_whole(&out.writer, 2, 4);
    write_block(&out, BLOCK_HEAD, (Span[]){recording.setup, build, recording.files}, 3);
    /* In this order, since a rewind that follows a reload brings the reload forward. */
    write_notice(&out, BLOCK_REWIND, recording.rewound);
    write_notice(&out, BLOCK_RELOAD, recording.reloaded);
    write_entries(&out, recording.entries);
    write_block(&out, BLOCK_END, NULL, 0);
    return out.writer.size;
}
