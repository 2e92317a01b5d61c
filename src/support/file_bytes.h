/* A whole file in memory. */
#ifndef LOPE_SUPPORT_FILE_BYTES_H
#define LOPE_SUPPORT_FILE_BYTES_H

#include "support/list.h"

typedef LIST(unsigned char) ByteList;

void bytes_append(ByteList *bytes, const void *more, size_t size);

/* Returns NULL, or the reason for failure. A zero byte follows the contents. Free `bytes->at`. */
const char *read_contents(const char *path, size_t most, ByteList *bytes);

#endif
