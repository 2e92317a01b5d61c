#include "base/bytes.h"

#include "base/error.h"

enum { HEAD = 12, TAIL = 4 }; /* bytes */

/* Half a byte at a time, so that the table is small enough to write out. */
static uint32_t crc_by_table(uint32_t crc, Reader *reader) {
    static const uint32_t table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac,
                                       0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
                                       0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                       0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    while (reader->at < reader->size) {
        crc ^= reader->bytes[reader->at++];
        crc = table[crc & 15] ^ crc >> 4;
        crc = table[crc & 15] ^ crc >> 4;
    }
    return crc;
}

/* x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the CRC's polynomial, and so is its 8th power.
 * So the first byte can be eliminated by XORing it into the bytes that are 145, 183, 211 and 300
 * further on, which needs no table (Sam Russell's Chorba, 2024). */
enum { SPAN = 300, BLOCK = 4096, STEP = 16 };

/* XORs into STEP bytes the earlier, eliminated bytes that land on them. */
static inline void carry(unsigned char *to, const unsigned char *taken, const unsigned char *from) {
    unsigned char sum[STEP];
    for (int i = 0; i < STEP; i++)
        sum[i] = from[i] ^ taken[i - 145] ^ taken[i - 183] ^ taken[i - 211] ^ taken[i - SPAN];
    memcpy(to, sum, STEP);
}

uint32_t lp_crc32(const void *bytes, size_t size) {
    Reader reader = {bytes, size, 0, false};
    if (size < SPAN + STEP) return ~crc_by_table(UINT32_MAX, &reader);
    /* The window holds the last SPAN eliminated bytes, followed by the present block. It is seeded
     * with the CRC's initial value. */
    unsigned char window[SPAN + BLOCK], *block = window + SPAN, rest[SPAN + 2 * STEP] = {0};
    memset(window, 0, SPAN);
    memset(window, 0xff, 4);
    for (size_t left = (size - SPAN) / STEP * STEP, count; left > 0; left -= count) {
        count = left < BLOCK ? left : BLOCK;
        const unsigned char *from = read_bytes(&reader, count);
        for (size_t i = 0; i < count; i += STEP) carry(block + i, block + i, from + i);
        memmove(window, window + count, SPAN);
    }
    size_t count = bytes_left(&reader);
    memcpy(rest, read_bytes(&reader, count), count);
    memset(block, 0, sizeof rest);
    for (size_t i = 0; i < count; i += STEP) carry(rest + i, block + i, rest + i);
    return ~crc_by_table(0, &(Reader){rest, count, 0, false});
}

uint64_t lp_digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    Reader reader = {bytes, size, 0, false};
    while (bytes_left(&reader) >= 8) digest = digest_whole(digest, read_whole(&reader, 8));
    if (bytes_left(&reader) > 0)
        digest = digest_whole(digest, read_whole(&reader, bytes_left(&reader)));
    return digest_whole(digest, size);
}

void lp_seal_begin(Writer *writer, const Format *format) {
    write_bytes(writer, format->magic, sizeof format->magic);
    write_whole(writer, format->version, 4);
}

void lp_seal_end(Writer *writer) {
    bool fits = writer->size + TAIL <= writer->capacity;
    write_whole(writer, fits ? lp_crc32(writer->bytes, writer->size) : 0, TAIL);
}

uint32_t lp_seal_open(Reader *reader, const void *bytes, size_t size, const Format *format,
                      lope_error *error) {
    if (!bytes || size < HEAD + TAIL || memcmp(bytes, format->magic, sizeof format->magic) != 0)
        return lp_fail(error, LOPE_ERROR_FILE, "these bytes are not a saved %s", format->name);
    Reader tail = {bytes, size, size - TAIL, false};
    if (read_whole(&tail, TAIL) != lp_crc32(bytes, size - TAIL)) {
        return lp_fail(error, LOPE_ERROR_FILE,
                       "the %s is cut short or damaged: its checksum is wrong", format->name);
    }
    *reader = (Reader){bytes, size - TAIL, sizeof format->magic, false};
    uint32_t version = (uint32_t)read_whole(reader, 4);
    if (version >= 1 && version <= format->version) return version;
    return lp_fail(error, LOPE_ERROR_FILE, "the %s has format %lu, but this Lope reads up to %lu",
                   format->name, (unsigned long)version, (unsigned long)format->version);
}
