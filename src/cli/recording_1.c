/* Format 1 of recordings, which Lope 0.1.0 wrote: one head, all the entries, and one checksum. */
#include "entries.h"

static const Format format = {{'L', 'O', 'P', 'E', 'R', 'C', 'R', 'D'}, 1, "recording"};

bool migrate_format_1(Recording *recording, const Bytes *file, lope_error *error) {
    Parser parser = {0};
    if (!lp_seal_open(&parser.reader, file->at, file->count, &format, error)) return false;
    read_setup(&parser, recording);
    recording->reloaded = read_varint(&parser.reader);
    recording->rewound = read_varint(&parser.reader);
    read_sources(&parser, &recording->sources);
    size_t start = parser.reader.at;
    if (!check_entries(&parser)) return explain_fault(&parser, error);
    bytes_append(&recording->entries, file->at + start, parser.reader.size - start);
    return true;
}
