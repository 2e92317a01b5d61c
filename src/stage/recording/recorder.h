/* Executes a host's commands, and records them with the hashes after each tick. Each tick is
 * written as soon as it has run, so a hang or a crash loses no earlier tick. */
#ifndef LOPE_STAGE_RECORDING_RECORDER_H
#define LOPE_STAGE_RECORDING_RECORDER_H

#include "stage/output.h"
#include "stage/recording/handle_index.h"

/* How far a recording has got. */
typedef struct RecordingPosition {
    size_t size; /* of its entries */
    uint64_t ticks;
} RecordingPosition;

/* A zeroed Recorder executes commands and records nothing. */
typedef struct Recorder {
    Outputs *outputs; /* NULL when not recording */
    RecordingPosition now;
    size_t written;   /* bytes, in the file */
    uint32_t chain;   /* see blocks.h */
    ByteList pending; /* entries that are not in the file yet */
    ByteList block;   /* scratch space for a block */
    bool full;        /* no more entries fit */
    bool broken;      /* a write has failed */
    bool flawed;      /* full, or a tick has no hashes */
    lope_error flaw;  /* the first such problem, which has been printed */
    RecordingEntry entry;
    HandleIndex handles;
} Recorder;

/* Starts a new recording of a world whose scene has just run. Does nothing without --record. */
void recorder_begin(Recorder *recorder, Outputs *outputs, lope_world *world, const char *scene,
                    bool until_idle);

/* Ends the recording and keeps its file. Returns false if it is flawed; the cause has been
 * printed. */
bool recorder_end(Recorder *recorder);
void recorder_free(Recorder *recorder);

bool recorder_execute(Recorder *recorder, lope_world *world, HostCommand command,
                      lope_error *error);

/* Notes a hot reload, which takes effect from the next tick. */
void recorder_note_reload(Recorder *recorder);

/* Discards everything recorded after `position`. Call this after restoring the world to that
 * point. */
void recorder_rewind(Recorder *recorder, RecordingPosition position);

#endif
