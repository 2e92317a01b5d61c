/* The blocks that a recording is written in. Each can be checked as soon as it is whole, so a file
 * that ends early is told apart from one that is damaged. docs/formats.md gives their layout. */
#ifndef CLI_BLOCKS_H
#define CLI_BLOCKS_H

#include "contents.h"
#include "tape.h"

#include <stdint.h>

/* What comes before the first block: the name and the version. */
#define RECORDING_LEAD TAPE_MAGIC "\2\0\0\0"

enum {
    RECORDING_FORMAT = 2,
    LEAD_SIZE = sizeof RECORDING_LEAD - 1,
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

typedef struct Block {
    BlockKind kind;
    size_t start, size; /* of its contents, in the file */
} Block;

/* Appends a block to `out`. `chain` is the checksum of the block before, and is updated. */
void block_write(Bytes *out, BlockKind kind, const void *contents, size_t size, uint32_t *chain);

typedef enum Soundness { BLOCK_SOUND, BLOCK_CUT, BLOCK_DAMAGED } Soundness;

/* Reads the block at `*place`. If it is sound, that and `chain` move on. */
Soundness block_read(const Bytes *file, size_t *place, uint32_t *chain, Block *block);

#endif
