/* Serializes the entries of a recording, and the fields of its head. */
#ifndef LOPE_STAGE_RECORDING_ENTRIES_H
#define LOPE_STAGE_RECORDING_ENTRIES_H

#include "base/bytes.h"
#include "stage/recording/recording.h"

void write_text(Writer *writer, const char *text);
void write_entry(Writer *writer, const RecordingEntry *entry);

typedef struct Parser {
    Reader reader;
    const char *fault; /* the first rule that was broken */
} Parser;

/* Records `fault` unless `holds`. Returns whether the parser is still free of faults. */
bool expect(Parser *parser, bool holds, const char *fault);

/* The caller frees the result. */
char *read_new_text(Parser *parser);

/* read_setup reads the seed, tick rate, idle flag, release and scene; read_sources, the files. */
void read_setup(Parser *parser, Recording *recording);
void read_sources(Parser *parser, Sources *sources);

/* Validates the remaining entries. The parser must be at a recording's first entry. */
bool check_entries(Parser *parser);

#endif
