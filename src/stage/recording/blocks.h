/* The blocks that a recording is written in. Each has its own checksum, so a truncated file can be
 * told from a damaged one. docs/formats.md gives the layout. */
#ifndef LOPE_STAGE_RECORDING_BLOCKS_H
#define LOPE_STAGE_RECORDING_BLOCKS_H

#include "stage/recording/recording_file.h"
#include "support/file_bytes.h"

#include <stdint.h>

/* What comes before the first block: the name and the version. */
#define RECORDING_PREFIX RECORDING_MAGIC "\2\0\0\0"

enum {
    RECORDING_FORMAT = 2,
    PREFIX_SIZE = sizeof RECORDING_PREFIX - 1,
    BLOCK_HEADER = 6, /* bytes */
    BLOCK_CHECKSUM = 4,
    LARGEST_BLOCK = 0xffffff /* bytes of contents */
};

typedef enum BlockKind {
    BLOCK_HEAD = 1,
    BLOCK_ENTRIES,
    BLOCK_RELOAD,
    BLOCK_REWIND,
    BLOCK_END
} BlockKind;

typedef struct RecordingBlock {
    BlockKind kind;
    size_t start, size; /* of its contents, in the file */
} RecordingBlock;

/* Appends a block to `out`. `chain` is the checksum of the block before, and is updated. */
void block_write(ByteList *out, BlockKind kind, const void *contents, size_t size, uint32_t *chain);

typedef enum BlockStatus { BLOCK_OK, BLOCK_TRUNCATED, BLOCK_DAMAGED } BlockStatus;

/* Reads the block at `*place`. On BLOCK_OK, advances `*place` and updates `*chain`. */
BlockStatus block_read(const ByteList *file, size_t *place, uint32_t *chain, RecordingBlock *block);

#endif
