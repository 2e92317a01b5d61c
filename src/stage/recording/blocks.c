#include "stage/recording/blocks.h"

#include "base/bytes.h"

/* The header has its own checksum, or a damaged size would look like a truncated file. */
static uint16_t header_check(const unsigned char *block) {
    return (uint16_t)lp_crc32(block, 4);
}

/* Each checksum is chained to the previous one, which exposes a missing or reordered block. */
static uint32_t checksum_of(const unsigned char *block, size_t size, uint32_t chain) {
    return lp_crc32(block, BLOCK_HEADER + size) ^ (block[0] == BLOCK_HEAD ? 0 : chain);
}

void block_write(ByteList *out, BlockKind kind, const void *contents, size_t size,
                 uint32_t *chain) {
    size_t whole = BLOCK_HEADER + size + BLOCK_CHECKSUM;
    LIST_RESERVE(*out, out->count + whole);
    Writer writer = {out->at + out->count, whole, 0};
    write_whole(&writer, kind, 1);
    write_whole(&writer, size, 3);
    write_whole(&writer, header_check(writer.bytes), 2);
    if (size > 0) write_bytes(&writer, contents, size);
    *chain = checksum_of(writer.bytes, size, *chain);
    write_whole(&writer, *chain, BLOCK_CHECKSUM);
    out->count += whole;
}

/* After a power cut, a file may have its length but zeros in place of its last bytes. */
static BlockStatus classify_bad_bytes(const ByteList *file, size_t end) {
    for (size_t i = end - 1; i < file->count; i++)
        if (file->at[i] != 0) return BLOCK_DAMAGED;
    return BLOCK_TRUNCATED;
}

BlockStatus block_read(const ByteList *file, size_t *place, uint32_t *chain,
                       RecordingBlock *block) {
    Reader reader = {file->at, file->count, *place, false};
    if (bytes_left(&reader) < BLOCK_HEADER) return BLOCK_TRUNCATED;
    block->kind = (BlockKind)read_whole(&reader, 1);
    block->size = (size_t)read_whole(&reader, 3);
    if (read_whole(&reader, 2) != header_check(file->at + *place))
        return classify_bad_bytes(file, reader.at);
    block->start = reader.at;
    if (bytes_left(&reader) < block->size + BLOCK_CHECKSUM) return BLOCK_TRUNCATED;
    reader.at += block->size;
    uint32_t checksum = checksum_of(file->at + *place, block->size, *chain);
    if (read_whole(&reader, BLOCK_CHECKSUM) != checksum)
        return block->kind == BLOCK_END ? BLOCK_DAMAGED : classify_bad_bytes(file, reader.at);
    *place = reader.at;
    *chain = checksum;
    return BLOCK_OK;
}
