/* Makes a host's calls on its world, and records them with the hashes after each tick. */
#ifndef CLI_RECORDER_H
#define CLI_RECORDER_H

#include "roll.h"

/* How far a recording has got. */
typedef struct Bookmark {
    size_t size;
    uint64_t ticks;
    bool full;
} Bookmark;

/* All zeros is one that only makes the calls. */
typedef struct Recorder {
    bool on;
    Recording recording;
    uint64_t ticks;
    bool full;
    bool flawed;     /* it is full, or a tick has no hashes. The first cause is complained of */
    lope_error flaw; /* and is this */
    Entry entry;
    Roll roll;
} Recorder;

/* Starts afresh, on a world whose scene has just run. The recording is to be kept at `path`. */
void recorder_begin(Recorder *recorder, lope_world *world, const char *scene, const char *path);
void recorder_free(Recorder *recorder);

bool recorder_call(Recorder *recorder, lope_world *world, Call call, lope_error *error);

/* A file has been taken, which is in force from this tick on. */
void recorder_note_reload(Recorder *recorder, uint64_t tick);

Bookmark recorder_bookmark(const Recorder *recorder);

/* For a world that has been restored: forgets all that came after the bookmark. */
void recorder_rewind(Recorder *recorder, Bookmark bookmark);

#endif
