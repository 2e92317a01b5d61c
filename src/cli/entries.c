#include "entries.h"

#include "command.h"

#include <math.h>
#include <stdlib.h>

#define LONGEST_TEXT 4096 /* bytes */

/* ---- Writing ---- */

void write_text(Writer *writer, const char *text) {
    write_varint(writer, strlen(text));
    write_bytes(writer, text, strlen(text));
}

static void write_hashes(Writer *writer, const Hashes *hashes) {
    write_whole(writer, hashes->world, 4);
    write_varint(writer, hashes->movers.count);
    for (size_t i = 0; i < hashes->movers.count; i++) write_whole(writer, hashes->movers.at[i], 2);
}

void write_entry(Writer *writer, const Entry *entry) {
    const Call *call = &entry->call;
    CallShape shape = call_shape(call->kind);
    write_whole(writer, call->kind, 1);
    if (!call->kind) write_hashes(writer, &entry->hashes);
    if (shape.parts) write_varint(writer, call->parts);
    if (shape.mover) write_varint(writer, call->mover.id);
    if (shape.camera) write_varint(writer, call->camera.id);
    if (shape.name) write_text(writer, call->name);
    if (shape.numbers > 0) write_double(writer, call->numbers.x);
    if (shape.numbers > 1) write_double(writer, call->numbers.y);
    if (shape.numbers > 2) write_double(writer, call->numbers.z);
}

/* ---- Reading ---- */

bool expect(Parser *parser, bool holds, const char *fault) {
    if (parser->fault) return false;
    if (holds && !parser->reader.ran_out) return true;
    parser->fault = parser->reader.ran_out ? "it ends too soon" : fault;
    return false;
}

/* `text` has room for `most` bytes and a zero. */
static void read_text(Parser *parser, char *text, size_t most) {
    size_t size = read_count(&parser->reader, 1);
    const unsigned char *bytes = read_bytes(&parser->reader, size);
    bool good = bytes && size > 0 && size <= most && !memchr(bytes, 0, size);
    if (good) memcpy(text, bytes, size);
    text[good ? size : 0] = '\0';
    expect(parser, good, "a name is empty, too long, or holds a zero byte");
}

char *read_new_text(Parser *parser) {
    char text[LONGEST_TEXT + 1];
    read_text(parser, text, LONGEST_TEXT);
    return copy_text(text);
}

static double read_number(Parser *parser) {
    double number = read_double(&parser->reader);
    expect(parser, isfinite(number), "a number is not finite");
    return number;
}

static unsigned read_parts(Parser *parser) {
    uint64_t parts = read_varint(&parser->reader);
    expect(parser, parts <= TICK_PARTS, "an advance is longer than a tick");
    return (unsigned)parts;
}

static void read_hashes(Reader *reader, Hashes *hashes) {
    hashes->world = (uint32_t)read_whole(reader, 4);
    size_t count = read_count(reader, 2);
    LIST_RESERVE(hashes->movers, count);
    hashes->movers.count = count;
    for (size_t i = 0; i < count; i++) hashes->movers.at[i] = (uint16_t)read_whole(reader, 2);
}

static bool read_entry(Parser *parser, Entry *entry) {
    Reader *reader = &parser->reader;
    uint64_t kind = read_whole(reader, 1);
    if (!expect(parser, kind < CALL_KINDS, "an entry is of no known kind")) return false;
    Call *call = &entry->call;
    *call = (Call){.kind = (CallKind)kind, .name = entry->name};
    CallShape shape = call_shape(call->kind);
    if (!call->kind) read_hashes(reader, &entry->hashes);
    if (shape.parts) call->parts = read_parts(parser);
    if (shape.mover) call->mover.id = read_varint(reader);
    if (shape.camera) call->camera.id = read_varint(reader);
    if (shape.name) read_text(parser, entry->name, MAX_CALL_NAME);
    if (shape.numbers > 0) call->numbers.x = read_number(parser);
    if (shape.numbers > 1) call->numbers.y = read_number(parser);
    if (shape.numbers > 2) call->numbers.z = read_number(parser);
    return expect(parser, true, NULL);
}

bool recording_next(const Recording *recording, size_t *place, Entry *entry) {
    Parser parser = {.reader = {recording->entries.at, recording->entries.count, *place, false}};
    bool read = read_entry(&parser, entry);
    *place = parser.reader.at;
    return read;
}

void read_setup(Parser *parser, Recording *recording) {
    Reader *reader = &parser->reader;
    recording->seed = read_whole(reader, 8);
    recording->hz = read_double(reader);
    expect(parser, recording->hz >= MIN_HZ && recording->hz <= MAX_HZ,
           "the tick rate is out of range");
    uint64_t until_idle = read_whole(reader, 1);
    recording->until_idle = expect(parser, until_idle <= 1, "a flag is not 0 or 1") && until_idle;
    recording->release = read_new_text(parser);
    recording->scene = read_new_text(parser);
}

void read_sources(Parser *parser, Sources *sources) {
    Reader *reader = &parser->reader;
    uint64_t count = read_varint(reader);
    expect(parser, count >= 1 && count <= MAX_SOURCES, "it lists no files, or too many");
    for (uint64_t i = 0; i < count && !parser->fault; i++) {
        char *name = read_new_text(parser);
        LIST_ADD(*sources, (Source){name, (uint32_t)read_whole(reader, 4)});
    }
}

bool check_entries(Parser *parser) {
    Entry entry = {0};
    bool hashes_due = true;
    while (bytes_left(&parser->reader) > 0 && read_entry(parser, &entry)) {
        expect(parser, entry.call.kind || hashes_due, "hashes follow no tick");
        hashes_due = call_takes_time(&entry.call);
    }
    free(entry.hashes.movers.at);
    return expect(parser, true, NULL);
}
