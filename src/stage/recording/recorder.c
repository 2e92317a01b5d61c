#include "stage/recording/recorder.h"

#include "stage/recording/blocks.h"
#include "stage/recording/entries.h"
#include "support/paths.h"
#include "support/print.h"
#include "support/system/files.h"

#include <stdlib.h>

#define MOST_PENDING 4096 /* bytes of commands that may wait for a tick */

static void note_flaw(Recorder *recorder, const char *what, const char *why) {
    if (recorder->flawed) return;
    recorder->flawed = true;
    (void)snprintf(recorder->flaw.message, sizeof recorder->flaw.message,
                   "the recording %s tick %llu: %.900s", what,
                   (unsigned long long)recorder->now.ticks, why);
    complain("%s", recorder->flaw.message);
}

/* ---- Blocks ---- */

static void note_failed_write(Recorder *recorder) {
    char why[512];
    (void)snprintf(why, sizeof why, "cannot write %.256s: %s", recorder->outputs->record,
                   file_failure());
    recorder->broken = recorder->full = true;
    note_flaw(recorder, "ends at", why);
}

static void put_block(Recorder *recorder, BlockKind kind, const void *contents, size_t size) {
    ByteList *block = &recorder->block;
    block->count = 0;
    block_write(block, kind, contents, size, &recorder->chain);
    recorder->written += block->count;
    if (!recording_file_write(&recorder->outputs->recording_file, block->at, block->count))
        note_failed_write(recorder);
}

/* Always leaves room for the BLOCK_END that closes the file. */
static void add_block(Recorder *recorder, BlockKind kind, const void *contents, size_t size) {
    size_t needed = size + (size_t)2 * (BLOCK_HEADER + BLOCK_CHECKSUM);
    if (recorder->full) return;
    recorder->full = size > LARGEST_BLOCK || recorder->written + needed > LARGEST_RECORDING;
    if (recorder->full) {
        note_flaw(recorder, "ends at", "the file can hold no more");
    } else {
        put_block(recorder, kind, contents, size);
    }
}

static void flush(Recorder *recorder) {
    ByteList *pending = &recorder->pending;
    if (pending->count > 0) add_block(recorder, BLOCK_ENTRIES, pending->at, pending->count);
    pending->count = 0;
}

static void add_numbers(Recorder *recorder, BlockKind kind, const uint64_t *numbers, size_t count) {
    if (!recorder->outputs) return;
    unsigned char room[32];
    Writer writer = {room, sizeof room, 0};
    for (size_t i = 0; i < count; i++) write_varint(&writer, numbers[i]);
    flush(recorder);
    add_block(recorder, kind, room, writer.size);
}

/* ---- Entries ---- */

static void add(Recorder *recorder, HostCommand command) {
    ByteList *pending = &recorder->pending;
    Writer measure = {0};
    recorder->entry.command = command;
    write_entry(&measure, &recorder->entry);
    LIST_RESERVE(*pending, pending->count + measure.size);
    write_entry(&(Writer){pending->at, pending->capacity, pending->count}, &recorder->entry);
    pending->count += measure.size;
    recorder->now.size += measure.size;
}

static void add_hashes(Recorder *recorder, lope_world *world) {
    lope_error error;
    if (handle_index_hash(&recorder->handles, world, &recorder->entry.hashes, &error)) {
        add(recorder, (HostCommand){0});
    } else {
        note_flaw(recorder, "has no hashes for", error.message);
    }
    flush(recorder);
}

/* ---- Starting and ending ---- */

static void write_head(Writer *writer, const Recording *head) {
    write_whole(writer, head->seed, 8);
    write_double(writer, head->hz);
    write_whole(writer, head->until_idle, 1);
    write_text(writer, lope_version());
    write_text(writer, head->scene);
    write_text(writer, source_digest);
    write_varint(writer, head->sources.count);
    for (size_t i = 0; i < head->sources.count; i++) {
        write_text(writer, head->sources.at[i].name);
        write_whole(writer, head->sources.at[i].checksum, 4);
    }
}

static void start_file(Recorder *recorder, const Recording *head) {
    Outputs *outputs = recorder->outputs;
    Writer writer = {0};
    write_head(&writer, head);
    writer = (Writer){allocate(writer.size, 1), writer.size, 0};
    write_head(&writer, head);
    recorder->written = PREFIX_SIZE;
    if (!recording_file_start(&outputs->recording_file, outputs->record, RECORDING_PREFIX,
                              PREFIX_SIZE))
        note_failed_write(recorder);
    add_block(recorder, BLOCK_HEAD, writer.bytes, writer.size);
    free(writer.bytes);
}

void recorder_begin(Recorder *recorder, Outputs *outputs, lope_world *world, const char *scene,
                    bool until_idle) {
    if (!outputs->record || !outputs_are_safe(outputs)) return;
    recorder_free(recorder);
    recorder->outputs = outputs;
    char *place = path_followed(outputs->record);
    Recording head = {.scene = path_from(place, scene),
                      .seed = lope_world_seed(world),
                      .hz = lope_world_tick_rate(world),
                      .until_idle = until_idle,
                      .sources = outputs_take_sources(outputs, scene)};
    start_file(recorder, &head);
    add_hashes(recorder, world);
    recording_free(&head);
    free(place);
}

bool recorder_end(Recorder *recorder) {
    if (!recorder->outputs) return true;
    flush(recorder);
    if (!recorder->broken) put_block(recorder, BLOCK_END, NULL, 0);
    return !recorder->broken && outputs_keep_recording(recorder->outputs) && !recorder->flawed;
}

void recorder_free(Recorder *recorder) {
    free(recorder->pending.at);
    free(recorder->block.at);
    free(recorder->entry.hashes.movers.at);
    handle_index_free(&recorder->handles);
    *recorder = (Recorder){0};
}

/* A refused command changes nothing and is not recorded, but a failed step may have run. */
bool recorder_execute(Recorder *recorder, lope_world *world, HostCommand command,
                      lope_error *error) {
    uint64_t before = lope_world_stats(world)->ticks;
    bool made = command_execute(world, &command, error);
    if (!recorder->outputs || recorder->full || !(made || command_takes_time(&command)))
        return made;
    add(recorder, handle_index_encode(&recorder->handles, world, command));
    if (lope_world_stats(world)->ticks != before) {
        recorder->now.ticks++;
        add_hashes(recorder, world);
    } else if (recorder->pending.count > MOST_PENDING) {
        flush(recorder);
    }
    return made;
}

void recorder_note_reload(Recorder *recorder) {
    add_numbers(recorder, BLOCK_RELOAD, (uint64_t[]){recorder->now.ticks + 1}, 1);
}

void recorder_rewind(Recorder *recorder, RecordingPosition position) {
    add_numbers(recorder, BLOCK_REWIND, (uint64_t[]){position.size, position.ticks + 1}, 2);
    recorder->now = position;
}
