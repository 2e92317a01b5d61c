#include "recorder.h"

#include "command.h"
#include "paths.h"

#include <stdlib.h>

static void note_flaw(Recorder *recorder, const char *what, const char *why) {
    if (recorder->flawed) return;
    recorder->flawed = true;
    (void)snprintf(recorder->flaw.message, sizeof recorder->flaw.message,
                   "the recording %s tick %llu: %.900s", what, (unsigned long long)recorder->ticks,
                   why);
    complain("%s", recorder->flaw.message);
}

static void add(Recorder *recorder, Call call) {
    recorder->entry.call = call;
    recorder->full = !recording_add(&recorder->recording, &recorder->entry);
    if (recorder->full) note_flaw(recorder, "ends at", "the file can hold no more");
}

static void add_hashes(Recorder *recorder, lope_world *world) {
    lope_error error;
    if (roll_hash(&recorder->roll, world, &recorder->entry.hashes, &error)) {
        add(recorder, (Call){0});
    } else {
        note_flaw(recorder, "has no hashes for", error.message);
    }
}

void recorder_begin(Recorder *recorder, lope_world *world, const char *scene, const char *path) {
    char *place = path_followed(path);
    recorder_free(recorder);
    recorder->on = true;
    recorder->recording = (Recording){.release = path_beside("", lope_version()),
                                      .scene = path_from(place, scene),
                                      .seed = lope_world_seed(world),
                                      .hz = lope_world_tick_rate(world),
                                      .sources = sources_find(scene)};
    free(place);
    add_hashes(recorder, world);
}

void recorder_free(Recorder *recorder) {
    recording_free(&recorder->recording);
    free(recorder->entry.hashes.movers.at);
    roll_free(&recorder->roll);
    *recorder = (Recorder){0};
}

/* A call that is refused changes nothing, but a step that fails may have run. */
bool recorder_call(Recorder *recorder, lope_world *world, Call call, lope_error *error) {
    uint64_t before = lope_world_stats(world)->ticks;
    bool made = call_make(world, &call, error);
    if (!recorder->on || recorder->full || !(made || call_takes_time(&call))) return made;
    add(recorder, roll_to_places(&recorder->roll, world, call));
    if (recorder->full || lope_world_stats(world)->ticks == before) return made;
    recorder->ticks++;
    add_hashes(recorder, world);
    return made;
}

static void note_first(uint64_t *first, uint64_t tick) {
    if (*first == 0 || tick < *first) *first = tick;
}

void recorder_note_reload(Recorder *recorder, uint64_t tick) {
    note_first(&recorder->recording.reloaded, tick);
}

Bookmark recorder_bookmark(const Recorder *recorder) {
    return (Bookmark){recorder->recording.entries.count, recorder->ticks, recorder->full};
}

void recorder_rewind(Recorder *recorder, Bookmark bookmark) {
    Recording *recording = &recorder->recording;
    recording->entries.count = bookmark.size;
    recorder->ticks = bookmark.ticks;
    recorder->full = bookmark.full;
    note_first(&recording->rewound, bookmark.ticks + 1);
    /* A restore leaves an edited file in force. */
    if (recording->reloaded) recorder_note_reload(recorder, bookmark.ticks + 1);
}
