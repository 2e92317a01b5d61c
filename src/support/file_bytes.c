#include "support/file_bytes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

void bytes_append(ByteList *bytes, const void *more, size_t size) {
    LIST_RESERVE(*bytes, bytes->count + size);
    if (size > 0) memcpy(bytes->at + bytes->count, more, size);
    bytes->count += size;
}

const char *read_contents(const char *path, size_t most, ByteList *bytes) {
    struct stat status;
    *bytes = (ByteList){0};
    if (stat(path, &status) != 0) return strerror(errno);
    if (!S_ISREG(status.st_mode)) return "it is not a plain file";
    if (status.st_size > (off_t)most) return "it is too large";
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    bytes->capacity = (size_t)status.st_size + 1;
    bytes->at = allocate(bytes->capacity, 1);
    bytes->count = fread(bytes->at, 1, bytes->capacity - 1, file);
    const char *failure = ferror(file) ? strerror(errno) : NULL;
    (void)fclose(file);
    return failure;
}
