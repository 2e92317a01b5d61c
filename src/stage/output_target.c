#include "stage/output_target.h"

#include "support/list.h"
#include "support/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Identifying a target ---- */

static bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool look_at(const char *path, struct stat *file) {
    return (is_dash(path) ? fstat(STDOUT_FILENO, file) : stat(path, file)) == 0;
}

bool targets_match(const char *a, const char *b) {
    if (is_dash(a) && is_dash(b)) return true;
    struct stat first, second;
    bool has_first = look_at(a, &first), has_second = look_at(b, &second);
    if (has_first || has_second) {
        return has_first && has_second && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino && !S_ISCHR(first.st_mode);
    }
    char *one = path_followed(a), *other = path_followed(b);
    bool same = strcmp(one, other) == 0;
    free(one);
    free(other);
    return same;
}

bool target_is_stdout(const char *path) {
    return targets_match(path, "-");
}

bool target_is_file(const char *path) {
    struct stat file;
    return !target_is_stdout(path) && (stat(path, &file) != 0 || S_ISREG(file.st_mode));
}

/* ---- Writing a target ---- */

static mode_t permissions_for(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) return file.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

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

/* Without fsync, a power cut after the rename could leave an empty file. Pipes and devices cannot
 * be synced, which is no failure. */
static bool reaches_disk(FILE *file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == EROFS || errno == ENOTSUP;
}

static bool copy_and_close(FILE *from, FILE *to) {
    if (!to) return false;
    bool copied = copy(from, to) && reaches_disk(to);
    return fclose(to) == 0 && copied;
}

/* Copies the draft to a new file beside the target, and renames the copy over the target. With no
 * draft, only tests that such a file can be created. */
static bool replace(const char *target, FILE *draft) {
    char *beside = format_text("%s.XXXXXX", target);
    int file = mkstemp(beside);
    bool ok = file >= 0;
    if (ok && draft) {
        (void)fchmod(file, permissions_for(target)); /* some file systems have none */
        ok = copy_and_close(draft, fdopen(file, "wb")) && rename(beside, target) == 0;
    } else if (ok) {
        close(file);
    }
    if (file >= 0 && !(ok && draft)) unlink(beside);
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
    struct stat file;
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (access(path, W_OK) != 0 && errno != ENOENT) return false;
    return !target_is_file(path) || replace_through_links(path, NULL);
}

bool target_fill(const char *path, FILE *draft) {
    if (target_is_stdout(path)) return copy(draft, stdout);
    if (!target_is_file(path)) return copy_and_close(draft, fopen(path, "wb"));
    return replace_through_links(path, draft);
}
