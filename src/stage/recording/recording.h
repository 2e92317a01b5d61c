/* The file that `lope replay` plays. docs/formats.md gives its layout. */
#ifndef LOPE_STAGE_RECORDING_RECORDING_H
#define LOPE_STAGE_RECORDING_RECORDING_H

#include "stage/recording/host_command.h"
#include "stage/sources.h"
#include "support/file_bytes.h"

#define LARGEST_RECORDING ((size_t)256 << 20) /* bytes */
#define MAX_COMMAND_NAME 63                   /* bytes */

/* A digest of the source code of this Lope, which tells apart two builds of one version. */
extern const char source_digest[];
#define UNKNOWN_BUILD "unknown"

/* A recording in memory. It owns its strings. */
typedef struct Recording {
    char *release; /* of the Lope that made it */
    char *build;   /* that Lope's source_digest, or UNKNOWN_BUILD */
    char *scene;   /* relative to the recording's folder */
    uint64_t seed;
    double hz;
    bool until_idle; /* the run had no set length */
    bool truncated;  /* the file ends before the run did */
    /* The first tick, from 1, that ran after a reload, and after a rewind; 0 for none. */
    uint64_t reloaded, rewound;
    Sources sources;
    ByteList entries;
} Recording;

void recording_free(Recording *recording);

/* A world's hash and its movers', cut to the bits that are kept. */
typedef struct Hashes {
    uint32_t world;
    LIST(uint16_t) movers; /* oldest first */
} Hashes;

/* A command, or (with kind 0) the hashes at the start or after a tick. A later release may number
 * handles differently, so each `id` here is an index from 1: see handle_index.h. */
typedef struct RecordingEntry {
    HostCommand command;
    char name[MAX_COMMAND_NAME + 1]; /* storage for the command's name */
    Hashes hashes;                   /* the entry's owner frees `movers.at` */
} RecordingEntry;

/* Reads the entry at `*place`, which starts as 0, and moves on. False past the last. */
bool recording_next(const Recording *recording, size_t *place, RecordingEntry *entry);

/* Reads and validates a whole file. Call recording_free even if this fails. */
bool recording_read(Recording *recording, const char *path, lope_error *error);

#endif
