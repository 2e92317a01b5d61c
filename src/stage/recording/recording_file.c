#include "stage/recording/recording_file.h"

#include "stage/output_target.h"
#include "support/list.h"
#include "support/paths.h"
#include "support/system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_PARTS 100 /* names that are tried beside a file */

static bool is_recording(const char *path) {
    return path_starts_with(path, RECORDING_MAGIC);
}

/* Whether the path is unused, an empty file, or an older recording, and so safe to overwrite. */
static bool is_free(const char *path) {
    FileStatus file;
    if (!file_status(path, &file)) return true;
    bool blank = file.plain && file.size == 0 && file.links == 1;
    return (blank && !path_is_source(path)) || is_recording(path);
}

/* The first of FILE.part, FILE.2.part and so on that `fits`, or NULL. */
static char *part_of(const char *target, bool (*fits)(const char *path)) {
    for (int i = 1; i <= MOST_PARTS; i++) {
        char *path = i == 1 ? format_text("%s.part", target) : format_text("%s.%d.part", target, i);
        if (fits(path)) return path;
        free(path);
    }
    return NULL;
}

char *recording_file_find(const char *path) {
    char *target = path_followed(path),
         *part = is_recording(target) ? NULL : part_of(target, is_recording);
    free(target);
    return part ? part : copy_text(path);
}

static bool open_file(RecordingFile *out, const char *path, const void *prefix, size_t size) {
    out->target = path_followed(path);
    out->written = is_free(out->target) ? copy_text(out->target) : part_of(out->target, is_free);
    if (!out->written) return errno = EEXIST, false;
    out->is_new = access(out->written, F_OK) != 0;
    out->was_empty = !out->is_new && !is_recording(out->written);
    FILE *draft = file_temporary();
    if (!draft) return false;
    if (fwrite(prefix, 1, size, draft) == size && target_fill(out->written, draft))
        out->file = fopen(out->written, "ab");
    int cause = errno;
    (void)fclose(draft);
    errno = cause;
    return out->file != NULL;
}

bool recording_file_start(RecordingFile *out, const char *path, const void *prefix, size_t size) {
    if (out->file && !out->target) return true;
    recording_file_close(out);
    if (target_is_file(path)) return open_file(out, path, prefix, size);
    out->file = target_is_stdout(path) ? stdout : fopen(path, "wb");
    return out->file && recording_file_write(out, prefix, size);
}

bool recording_file_write(RecordingFile *out, const void *bytes, size_t size) {
    return !out->file || (fwrite(bytes, 1, size, out->file) == size && fflush(out->file) == 0);
}

/* Windows neither renames nor removes a file that is open. */
static void close_stream(RecordingFile *out) {
    if (out->file && out->file != stdout) (void)fclose(out->file);
    out->file = NULL;
}

bool recording_file_keep(RecordingFile *out) {
    if (!out->file || !out->target) return true;
    close_stream(out);
    bool is_part = strcmp(out->written, out->target) != 0;
    if (is_part ? !file_replace(out->written, out->target) : access(out->target, F_OK) != 0)
        return false;
    recording_file_close(out);
    return true;
}

void recording_file_discard(RecordingFile *out) {
    /* The user may have replaced the file during the run, so check that it is still a recording. */
    if (out->file && out->written && is_recording(out->written)) {
        bool is_part = strcmp(out->written, out->target) != 0;
        if (out->was_empty) (void)!ftruncate(fileno(out->file), 0);
        close_stream(out);
        if (out->is_new || is_part) unlink(out->written);
    }
    recording_file_close(out);
}

void recording_file_close(RecordingFile *out) {
    close_stream(out);
    free(out->target);
    free(out->written);
    *out = (RecordingFile){0};
}
