#include "stage/output_target.h"

#include "support/list.h"
#include "support/paths.h"
#include "support/system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Identifying a target ---- */

static bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool look_at(const char *path, FileStatus *file) {
    return is_dash(path) ? file_status_of_stdout(file) : file_status(path, file);
}

bool targets_match(const char *a, const char *b) {
    if (is_dash(a) && is_dash(b)) return true;
    FileStatus first, second;
    bool has_first = look_at(a, &first), has_second = look_at(b, &second);
    if (has_first || has_second) {
        return has_first && has_second && !first.device && !second.device &&
               first.volume == second.volume && first.index == second.index;
    }
    char *one = path_followed(a), *other = path_followed(b);
    bool same = file_names_equal(one, other);
    free(one);
    free(other);
    return same;
}

bool target_is_stdout(const char *path) {
    return targets_match(path, "-");
}

bool target_is_file(const char *path) {
    FileStatus file;
    return !target_is_stdout(path) && (!file_status(path, &file) || file.plain);
}

/* ---- Writing a target ---- */

static bool copy(FILE *from, FILE *to) {
    if (fflush(from) != 0 || ferror(from) || fseek(from, 0, SEEK_SET) != 0) return false;
    char block[BUFSIZ];
    size_t size = sizeof block;
    while (size == sizeof block) {
        size = fread(block, 1, sizeof block, from);
        if (fwrite(block, 1, size, to) != size) return false;
    }
    return !ferror(from) && fflush(to) == 0;
}

/* Without the sync, a power cut after the rename could leave an empty file. */
static bool copy_and_close(FILE *from, FILE *to) {
    if (!to) return false;
    bool copied = copy(from, to) && file_sync(to);
    return fclose(to) == 0 && copied;
}

/* Copies the draft to a new file beside the target, and renames the copy over the target. With no
 * draft, only tests that such a file can be created. */
static bool replace(const char *target, FILE *draft) {
    char *beside = format_text("%s.XXXXXX", target);
    int file = mkstemp(beside);
    bool ok = file >= 0;
    if (ok && draft) {
        ok = copy_and_close(draft, fdopen(file, "wb")) && file_replace(beside, target);
    } else if (ok) {
        close(file);
    }
    int cause = errno;
    if (file >= 0 && !(ok && draft)) unlink(beside);
    errno = cause;
    free(beside);
    return ok;
}

static bool replace_through_links(const char *path, FILE *draft) {
    char *target = path_followed(path);
    bool ok = replace(target, draft);
    free(target);
    return ok;
}

bool target_can_be_written(const char *path) {
    if (target_is_stdout(path)) return true;
    FileStatus file;
    if (file_status(path, &file) && file.folder) {
        errno = EISDIR;
        return false;
    }
    if (!file_is_writable(path) && errno != ENOENT) return false;
    return !target_is_file(path) || replace_through_links(path, NULL);
}

bool target_fill(const char *path, FILE *draft) {
    if (target_is_stdout(path)) return copy(draft, stdout);
    if (!target_is_file(path)) return copy_and_close(draft, fopen(path, "wb"));
    return replace_through_links(path, draft);
}
