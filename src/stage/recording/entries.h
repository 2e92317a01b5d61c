/* The entries of a recording, and the texts and rules that they share with its head. */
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

/* Whether the rule holds, and all before it have. */
bool expect(Parser *parser, bool holds, const char *fault);

/* Free it. */
char *read_new_text(Parser *parser);

/* The seed, the tick rate, the flag, the release and the scene; and the list of files. */
void read_setup(Parser *parser, Recording *recording);
void read_sources(Parser *parser, Sources *sources);

/* Checks all that are left, which must start with the first of a recording. */
bool check_entries(Parser *parser);

#endif
