/* A whole file in memory. */
#ifndef CLI_CONTENTS_H
#define CLI_CONTENTS_H

#include "list.h"

typedef LIST(unsigned char) Bytes;

void bytes_append(Bytes *bytes, const void *more, size_t size);

/* Returns NULL, or why it cannot be read. A zero byte follows the contents. Free `bytes->at`. */
const char *read_contents(const char *path, size_t most, Bytes *bytes);

#endif
