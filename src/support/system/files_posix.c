#include "support/list.h"
#include "support/system/files.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FileStatus status_of(const struct stat *file) {
    return (FileStatus){.plain = S_ISREG(file->st_mode),
                        .folder = S_ISDIR(file->st_mode),
                        .device = S_ISCHR(file->st_mode),
                        .volume = (uint64_t)file->st_dev,
                        .index = file->st_ino,
                        .size = (uint64_t)file->st_size,
                        .links = file->st_nlink};
}

bool file_status(const char *path, FileStatus *status) {
    struct stat file;
    return stat(path, &file) == 0 && (*status = status_of(&file), true);
}

bool file_status_of_stdout(FileStatus *status) {
    struct stat file;
    return fstat(STDOUT_FILENO, &file) == 0 && (*status = status_of(&file), true);
}

bool file_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

bool file_names_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

size_t file_root_length(const char *path) {
    return *path == '/';
}

char *file_link_target(const char *path) {
    char link[PATH_MAX];
    ssize_t size = readlink(path, link, sizeof link);
    return size > 0 ? format_text("%.*s", (int)size, link) : NULL;
}

FILE *file_temporary(void) {
    return tmpfile();
}

bool file_sync(FILE *file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == EROFS || errno == ENOTSUP;
}

static mode_t permissions_for(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0) return file.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool file_replace(const char *from, const char *to) {
    (void)chmod(from, permissions_for(to)); /* some file systems have none */
    return rename(from, to) == 0;
}

const char *file_failure(void) {
    return strerror(errno);
}
