/* Makes a host's calls on its world, and records them with the hashes after each tick. Each tick
 * goes to the file as soon as it has run, so a run that hangs or dies loses none before it. */
#ifndef LOPE_STAGE_RECORDING_RECORDER_H
#define LOPE_STAGE_RECORDING_RECORDER_H

#include "stage/output.h"
#include "stage/recording/handle_index.h"

/* How far a recording has got. */
typedef struct RecordingPosition {
    size_t size; /* of its entries */
    uint64_t ticks;
} RecordingPosition;

/* All zeros is one that only makes the calls. */
typedef struct Recorder {
    Outputs *outputs; /* NULL unless it records */
    RecordingPosition now;
    size_t written;   /* bytes, in the file */
    uint32_t chain;   /* see blocks.h */
    ByteList pending; /* entries that are not in the file yet */
    ByteList block;   /* room to make one in */
    bool full;        /* it takes no more entries */
    bool broken;      /* a write has failed */
    bool flawed;      /* it is full, or a tick has no hashes. The first cause is complained of */
    lope_error flaw;  /* and is this */
    RecordingEntry entry;
    HandleIndex handles;
} Recorder;

/* Starts afresh, on a world whose scene has just run, if the outputs have a recording. */
void recorder_begin(Recorder *recorder, Outputs *outputs, lope_world *world, const char *scene,
                    bool until_idle);

/* Marks the recording as whole, and keeps it. False if it is flawed, which has been complained of.
 */
bool recorder_end(Recorder *recorder);
void recorder_free(Recorder *recorder);

bool recorder_execute(Recorder *recorder, lope_world *world, HostCommand command,
                      lope_error *error);

/* A file has been taken, which is in force from the next tick on. */
void recorder_note_reload(Recorder *recorder);

/* For a world that has been restored: takes back all that came after the bookmark. */
void recorder_rewind(Recorder *recorder, RecordingPosition position);

#endif
