#include "support/file_bytes.h"
#include "support/system/files.h"

#include <stdio.h>
#include <string.h>

void bytes_append(ByteList *bytes, const void *more, size_t size) {
    LIST_RESERVE(*bytes, bytes->count + size);
    if (size > 0) memcpy(bytes->at + bytes->count, more, size);
    bytes->count += size;
}

const char *read_contents(const char *path, size_t most, ByteList *bytes) {
    FileStatus status;
    *bytes = (ByteList){0};
    if (!file_status(path, &status)) return file_failure();
    if (!status.plain) return "it is not a plain file";
    if (status.size > most) return "it is too large";
    FILE *file = fopen(path, "rb");
    if (!file) return file_failure();
    bytes->capacity = (size_t)status.size + 1;
    bytes->at = allocate(bytes->capacity, 1);
    bytes->count = fread(bytes->at, 1, bytes->capacity - 1, file);
    const char *failure = ferror(file) ? file_failure() : NULL;
    (void)fclose(file);
    return failure;
}
