#include "stage/recording/entries.h"

#include "stage/options.h"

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

void write_entry(Writer *writer, const RecordingEntry *entry) {
    const HostCommand *command = &entry->command;
    CommandFields fields = command_fields(command->kind);
    write_whole(writer, command->kind, 1);
    if (!command->kind) write_hashes(writer, &entry->hashes);
    if (fields.parts) write_varint(writer, command->parts);
    if (fields.mover) write_varint(writer, command->mover.id);
    if (fields.camera) write_varint(writer, command->camera.id);
    if (fields.name) write_text(writer, command->name);
    if (fields.numbers > 0) write_double(writer, command->numbers.x);
    if (fields.numbers > 1) write_double(writer, command->numbers.y);
    if (fields.numbers > 2) write_double(writer, command->numbers.z);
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

static bool read_entry(Parser *parser, RecordingEntry *entry) {
    Reader *reader = &parser->reader;
    uint64_t kind = read_whole(reader, 1);
    if (!expect(parser, kind < COMMAND_KINDS, "an entry is of no known kind")) return false;
    HostCommand *command = &entry->command;
    *command = (HostCommand){.kind = (CommandKind)kind, .name = entry->name};
    CommandFields fields = command_fields(command->kind);
    if (!command->kind) read_hashes(reader, &entry->hashes);
    if (fields.parts) command->parts = read_parts(parser);
    if (fields.mover) command->mover.id = read_varint(reader);
    if (fields.camera) command->camera.id = read_varint(reader);
    if (fields.name) read_text(parser, entry->name, MAX_COMMAND_NAME);
    if (fields.numbers > 0) command->numbers.x = read_number(parser);
    if (fields.numbers > 1) command->numbers.y = read_number(parser);
    if (fields.numbers > 2) command->numbers.z = read_number(parser);
    return expect(parser, true, NULL);
}

bool recording_next(const Recording *recording, size_t *place, RecordingEntry *entry) {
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
        LIST_ADD(*sources, (SourceFile){name, (uint32_t)read_whole(reader, 4)});
    }
}

bool check_entries(Parser *parser) {
    RecordingEntry entry = {0};
    bool hashes_due = true;
    while (bytes_left(&parser->reader) > 0 && read_entry(parser, &entry)) {
        expect(parser, entry.command.kind || hashes_due, "hashes follow no tick");
        hashes_due = command_takes_time(&entry.command);
    }
    free(entry.hashes.movers.at);
    return expect(parser, true, NULL);
}
