#include "tape.h"

#include "list.h"
#include "paths.h"
#include "target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_PARTS 100 /* names that are tried beside a file */

static bool is_tape(const char *path) {
    return path_starts_with(path, TAPE_MAGIC);
}

/* Whether writing over it loses nothing but an older tape. */
static bool is_free(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return true;
    bool blank = S_ISREG(file.st_mode) && file.st_size == 0 && file.st_nlink == 1;
    return (blank && !path_is_source(path)) || is_tape(path);
}

/* The first of FILE.part, FILE.2.part and so on that `fits`, or NULL. */
static char *part_of(const char *target, bool (*fits)(const char *path)) {
    size_t room = strlen(target) + sizeof ".100.part";
    char *path = allocate(room, 1);
    (void)snprintf(path, room, "%s.part", target);
    for (int next = 2; !fits(path); next++) {
        if (next > MOST_PARTS) return free(path), NULL;
        (void)snprintf(path, room, "%s.%d.part", target, next);
    }
    return path;
}

char *tape_find(const char *path) {
    char *target = path_followed(path), *part = is_tape(target) ? NULL : part_of(target, is_tape);
    free(target);
    return part ? part : copy_text(path);
}

static bool open_file(Tape *tape, const char *path, const void *lead, size_t size) {
    tape->target = path_followed(path);
    tape->written =
        is_free(tape->target) ? copy_text(tape->target) : part_of(tape->target, is_free);
    if (!tape->written) return errno = EEXIST, false;
    tape->is_new = access(tape->written, F_OK) != 0;
    tape->was_empty = !tape->is_new && !is_tape(tape->written);
    FILE *draft = tmpfile();
    if (!draft) return false;
    if (fwrite(lead, 1, size, draft) == size && target_fill(tape->written, draft))
        tape->file = fopen(tape->written, "ab");
    int cause = errno;
    (void)fclose(draft);
    errno = cause;
    return tape->file != NULL;
}

bool tape_start(Tape *tape, const char *path, const void *lead, size_t size) {
    if (tape->file && !tape->target) return true;
    tape_close(tape);
    if (target_is_file(path)) return open_file(tape, path, lead, size);
    tape->file = target_is_stdout(path) ? stdout : fopen(path, "wb");
    return tape->file && tape_write(tape, lead, size);
}

bool tape_write(Tape *tape, const void *bytes, size_t size) {
    return !tape->file || (fwrite(bytes, 1, size, tape->file) == size && fflush(tape->file) == 0);
}

bool tape_keep(Tape *tape) {
    if (!tape->file || !tape->target) return true;
    struct stat old;
    if (stat(tape->target, &old) == 0) (void)fchmod(fileno(tape->file), old.st_mode & 0777);
    if (rename(tape->written, tape->target) != 0) return false;
    tape_close(tape);
    return true;
}

void tape_withdraw(Tape *tape) {
    /* The user may have saved a file of their own over it. */
    if (tape->file && tape->written && is_tape(tape->written)) {
        bool is_part = strcmp(tape->written, tape->target) != 0;
        if (tape->is_new || is_part) unlink(tape->written);
        if (tape->was_empty) (void)!ftruncate(fileno(tape->file), 0);
    }
    tape_close(tape);
}

void tape_close(Tape *tape) {
    if (tape->file && tape->file != stdout) (void)fclose(tape->file);
    free(tape->target);
    free(tape->written);
    *tape = (Tape){0};
}
