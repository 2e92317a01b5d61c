/* disk.h for POSIX. */
#define _XOPEN_SOURCE 700
#define _GNU_SOURCE /* for leases */

#include "script/assets/disk.h"

#include "base/bytes.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/vfs.h>
#include <unistd.h>
#endif

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static double seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static uint64_t version_of(const struct stat *status) {
    const uint64_t parts[] = {(uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec,
                              (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec,
                              (uint64_t)status->st_size,        (uint64_t)status->st_ino};
    return lp_digest_bytes(0, parts, sizeof parts);
}

/* Uses ctime, because a program can set mtime to any value. */
bool lp_disk_facts(const char *path, FileFacts *facts) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *facts = (FileFacts){.plain = S_ISREG(status.st_mode),
                         .folder = S_ISDIR(status.st_mode),
                         .size = (uint64_t)status.st_size,
                         .version = version_of(&status),
                         .changed = seconds(status.st_ctim),
                         .coarse = status.st_mtim.tv_nsec == 0};
    return true;
}

FILE *lp_disk_open(const char *path) {
    return fopen(path, "rb");
}

#ifdef __linux__
/* NFS, CIFS and SMB2 also refuse a lease that their server has not granted. */
static bool is_remote(int file) {
    struct statfs system;
    if (fstatfs(file, &system) != 0) return true;
    uint32_t type = (uint32_t)system.f_type;
    return type == 0x6969 || type == 0xff534d42 || type == 0xfe534d42;
}

/* Linux refuses a read lease while the file is open for writing. A writer that opens the file while
 * we hold the lease raises a signal. The default, SIGIO, would end the process, so we ask for
 * SIGURG, which is ignored. */
bool lp_disk_has_writer(const char *path) {
    FileFacts facts;
    if (!lp_disk_facts(path, &facts) || !facts.plain) return false;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    bool written = false;
    if (!is_remote(file) && fcntl(file, F_SETSIG, SIGURG) == 0) {
        written = fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
        (void)fcntl(file, F_SETLEASE, F_UNLCK);
    }
    (void)close(file);
    return written;
}
#else
bool lp_disk_has_writer(const char *path) {
    (void)path;
    return false;
}
#endif

bool lp_disk_divides(char letter) {
    return letter == '/';
}

size_t lp_disk_share_length(const char *path) {
    (void)path;
    return 0;
}

bool lp_disk_real_path(const char *path, Path *real) {
    _Static_assert(sizeof real->text >= PATH_MAX, "realpath may write that much");
    return realpath(path, real->text) != NULL;
}

double lp_wall_time(void) {
    struct timespec now;
    return timespec_get(&now, TIME_UTC) ? seconds(now) : 0;
}
